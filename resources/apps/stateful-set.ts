import type * as k8s from '@kubernetes/client-node';
import type {FieldEdit, Immutability, Prohibition} from '../../provider/objects/field-facts.ts';
import {sameContent} from '../../provider/objects/spelling.ts';
import {claimTemplatesOf, grownClaimTemplates, sizeOf, withSizeOf} from '../../provider/objects/storage.ts';
import {
  amend,
  arrayOf,
  block,
  blockAt,
  blocks,
  containsUnknown,
  dig,
  Field,
  int,
  namespaced,
  objectOf,
  omit,
  oneOf,
  resource,
  rules,
  sameJson,
  sameValue,
  shape,
  string,
  UNKNOWN,
  valueAt,
  within,
  type KindOptions,
  type State,
} from '../../provider/schema/index.ts';
import {claimSpec} from '../shared/claim-spec.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate, workloadState} from '../shared/pod/template.ts';
import {checkSelectsOwnPods} from '../shared/selector-matching.ts';
import {awaitsRollout, maxUnavailable, minReadySeconds, podSelector, replicas} from '../shared/workload.ts';

const rollingUpdate = shape<k8s.V1RollingUpdateStatefulSetStrategy>({
  partition: int('Only pods from this ordinal up are updated.', rules.nonNegative).default(0),
  maxUnavailable: maxUnavailable.serverDefault().bowlineOnly(),
});

const updateStrategy = shape<k8s.V1StatefulSetUpdateStrategy>({
  type: oneOf(
    'Whether the controller replaces old pods, or waits for them to be deleted.',
    'RollingUpdate',
    'OnDelete',
  ).default('RollingUpdate'),
  rollingUpdate: block('Which pods a rolling update reaches.', rollingUpdate)
    .unbounded()
    .serverDefault()
    .onlyWhen('type', 'RollingUpdate'),
});

const retentionPolicy = (doc: string) => oneOf(doc, 'Retain', 'Delete').default('Retain');

const retention = shape<k8s.V1StatefulSetPersistentVolumeClaimRetentionPolicy>({
  whenDeleted: retentionPolicy('What happens to the claims when the set is deleted.'),
  whenScaled: retentionPolicy('What happens to the claims of pods that a scale-down removes.'),
});

const ordinals = shape<k8s.V1StatefulSetOrdinals>({start: int("The first pod's number.", rules.nonNegative)});

/** In a template these name no object of their own. */
const inherited = (field: Field) => field.with({immutable: undefined});

const claimTemplate = shape<Pick<k8s.V1PersistentVolumeClaim, 'metadata' | 'spec'>>({
  metadata: within({
    name: inherited,
    generateName: inherited,
    namespace: (field) => inherited(field).equalsUnset('default'),
    ownerReferences: undefined,
  })(namespacedMetadata()),
  spec: block(
    'What each claim asks for.',
    amend(claimSpec, {
      storageClassName: (field) => field.keepLiveWhenUnset(false).legacyComputed(),
      resources: within({requests: (field) => field.immutable({test: changeOfRequests})}),
    }),
  ).required(),
});

function claimTemplateProhibition(what: string): Prohibition {
  return {
    summary: 'This change of a claim template cannot take effect',
    detail:
      `The configuration ${what}. Kubernetes cannot change that in a StatefulSet that exists, nor in its claims. ` +
      'Rename the set to start afresh, or delete it with "kubectl delete statefulset --cascade=orphan" and apply again, ' +
      'which keeps its pods and claims as they are.',
  };
}

/** What is said of a change that is found anywhere in the templates. */
function changeOfTemplates({before, after}: FieldEdit): Prohibition {
  const [was, is] = [arrayOf(before).map(objectOf), arrayOf(after).map(objectOf)];
  if (was.length !== is.length) return claimTemplateProhibition('adds or removes a claim template');
  const changed = was.find((template, i) => !sameJson(withSizeOf(template, is[i]), is[i]));
  return claimTemplateProhibition(
    `changes more than the size of the claim template "${dig(changed ?? was[0], 'metadata', 'name')}"`,
  );
}

function changeOfRequests({after, live, object}: FieldEdit): Immutability {
  const [was, is] = [claimTemplatesOf(object.live), claimTemplatesOf(object.after)];
  const shrunk = was.find((template, i) => !containsUnknown(is[i]) && sizeOf(is[i]) < sizeOf(template));
  if (shrunk) return claimTemplateProhibition(`shrinks the claim template "${dig(shrunk, 'metadata', 'name')}"`);
  const [from, to] = [live, after].map((requests) => omit(objectOf(requests), ['storage']));
  return (
    !sameContent(from, to, ['requests']) && claimTemplateProhibition('changes more than the size of a claim template')
  );
}

const claimTemplates = blocks(
  'Claims of which each pod gets its own. Only a size can change, and only upwards: the claims are then resized.',
  claimTemplate,
)
  .named('volume_claim_template')
  .immutable({test: changeOfTemplates});

const spec = shape<k8s.V1StatefulSetSpec>(
  {
    replicas,
    selector: podSelector.required(),
    template: podTemplate,
    serviceName: string('The headless Service that gives the pods their DNS names.').immutable(),
    volumeClaimTemplates: claimTemplates,
    persistentVolumeClaimRetentionPolicy: block('When the claims are deleted.', retention).unbounded().legacyComputed(),
    podManagementPolicy: oneOf('Whether pods start and stop in order or at once.', 'OrderedReady', 'Parallel')
      .serverDefault('OrderedReady')
      .immutable(),
    // Left out of state unless configured, as the incumbent leaves it.
    updateStrategy: block('How pods are replaced.', updateStrategy).unbounded().emptyIsAbsent(),
    // The incumbent creates a set with 0 here, where the server would pick 10.
    revisionHistoryLimit: int('How many old revisions are kept for a rollback.', rules.nonNegative)
      .default(0)
      .sendsZero()
      .serverDefault(10)
      .immutable({
        when: 'on a cluster that refuses the change, as those before Kubernetes 1.31 do',
        // The dry run of a resize says nothing about it.
        test: ({object}) => !grownClaimTemplates(object.live, object.after).length && 'unsure',
      }),
    minReadySeconds,
    ordinals: block('How the pods are numbered.', ordinals).emptyIsAbsent().bowlineOnly(),
  },
  {check: checkSelectsOwnPods},
);

/** A larger size re-creates the set around its pods. */
const planNewUid: KindOptions['adjustPlan'] = (planned, {prior}) => {
  const templates = (state: State | null) => valueAt(state, 'spec', 'volume_claim_template');
  if (!prior || sameValue(templates(prior), templates(planned))) return planned;
  return {...planned, metadata: [{...blockAt(planned, 'metadata'), uid: UNKNOWN}]};
};

export default resource<k8s.V1StatefulSet>({
  doc: 'A StatefulSet: pods with stable names and storage of their own.',
  api: namespaced('apps/v1', 'StatefulSet', 'statefulsets'),
  ...workloadState,
  ...awaitsRollout,
  timeouts: {create: 10, update: 10, delete: 10, read: 10},
  fields: {
    metadata: namespacedMetadata(),
    spec: block('The pods, their storage and how they are replaced.', spec).required(),
  },
  adjustPlan: planNewUid,
});
