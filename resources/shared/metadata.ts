import type {V1ObjectMeta, V1OwnerReference} from '@kubernetes/client-node';
import {isNote, RESTARTED_AT} from '../../provider/objects/added-metadata.ts';
import {holdsCopy} from '../../provider/objects/copies.ts';
import {
  amend,
  block,
  blocks,
  bool,
  int,
  labels,
  map,
  rules,
  scalars,
  set,
  shape,
  string,
  unsupported,
  type Json,
  type JsonObject,
} from '../../provider/schema/index.ts';

const SERVER = unsupported('The server keeps it.');

const ownerReference = shape<V1OwnerReference>({
  apiVersion: string("The owner's API version.").required(),
  kind: string("The owner's kind.").required(),
  name: string("The owner's name.").required(),
  uid: string("The owner's uid.").required(),
  controller: bool('Marks the owner as the one that manages this object.'),
  blockOwnerDeletion: bool('Makes a foreground deletion of the owner wait for this object.'),
});

/** Keys under kubernetes.io are the cluster's own, apart from two prefixes that are meant for people. */
export function isClusterKey(key: Json): boolean {
  const [prefix = '', name] = String(key).split('/');
  if (name === undefined) return key === 'deprecated.daemonset.template.generation';
  return prefix.endsWith('kubernetes.io') && prefix !== 'app.kubernetes.io' && prefix !== 'service.beta.kubernetes.io';
}

const isToolsAnnotation = (key: Json, object: JsonObject) =>
  isClusterKey(key) || isNote(String(key)) || holdsCopy(String(key), object);

const isRestartStamp = (key: Json) => key === RESTARTED_AT;

const objectMeta = shape<V1ObjectMeta>({
  name: string('The name of the object.').serverDefault().keepLiveWhenUnset(),
  generateName: string('A prefix from which a unique name is made, when `name` is not set.').keepLiveWhenUnset(),
  namespace: string('The namespace of the object.', rules.dnsLabel),
  labels: labels('Keys and values by which selectors find the object.'),
  annotations: map('Keys and values for tools and people to read.', scalars.plainText, rules.annotationKey),
  finalizers: set('Names that must be removed before a deletion completes. Those of others are left alone.')
    .foreignAdditions('keep')
    .bowlineOnly(),
  ownerReferences: blocks(
    'Objects whose deletion deletes this one. Those set by others are left alone.',
    ownerReference,
    'uid',
  )
    .foreignAdditions('keep')
    .bowlineOnly(),
  generation: int('Counts changes of the desired state.').readOnly(),
  resourceVersion: string('Changes with every write.').readOnly(),
  uid: string('Tells this object from earlier ones of the same name.').readOnly(),
  creationTimestamp: SERVER,
  deletionGracePeriodSeconds: SERVER,
  deletionTimestamp: SERVER,
  managedFields: SERVER,
  selfLink: SERVER,
});

/** Finalizers that controllers put on objects, which import leaves out. */
const isClusterFinalizer = (name: Json) =>
  isClusterKey(name) || /^(orphan|foregroundDeletion)$|k8s\.io(\/|$)/.test(String(name));

function ownMeta(nameRule: rules.Rule) {
  const isPrefix = (prefix: string) => !rules.unmet(nameRule, `${prefix.slice(0, 58)}x`);
  return amend(objectMeta, {
    name: string('The name of the object.', nameRule).serverDefault().keepLiveWhenUnset().immutable('identity'),
    generateName: string(
      'A prefix from which a unique name is made, when `name` is not set.',
      rules.textThat(isPrefix, 'the start of a valid name'),
    )
      .keepLiveWhenUnset()
      .immutable('identity'),
    namespace: (field) => field.default('default').immutable('identity'),
    labels: (field) => field.ignoreEntries(isClusterKey),
    annotations: (field) => field.ignoreEntries(isToolsAnnotation),
    finalizers: (field) => field.ignoreEntries(isClusterFinalizer),
  });
}

const DOC = "The object's name, labels and annotations.";

export const namespacedMetadata = (nameRule = rules.dnsSubdomain) => block(DOC, ownMeta(nameRule)).required();

export const clusterMetadata = (nameRule = rules.dnsSubdomain) =>
  block(DOC, amend(ownMeta(nameRule), {namespace: undefined})).required();

/** For the objects that a controller makes from a template. It names and owns them itself, so a dropped name is no change. */
export const templateMetadata = block(
  'The labels and annotations of the objects made from this template.',
  amend(objectMeta, {annotations: (field) => field.ignoreEntries(isRestartStamp), ownerReferences: undefined}),
)
  .emptyIsAbsent()
  .required();

export const labelsAndAnnotations = block(
  'The labels and annotations of the objects made from this template.',
  amend(
    objectMeta,
    Object.fromEntries(
      Object.keys(objectMeta.fields)
        .filter((api) => api !== 'labels' && api !== 'annotations')
        .map((api) => [api, undefined]),
    ),
  ),
).emptyIsAbsent();
