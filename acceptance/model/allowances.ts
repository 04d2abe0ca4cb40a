// Every way in which the provider may differ from the plain model, each on purpose and with its reason.
import {parseQuantity} from '../../provider/objects/quantity.ts';
import {
  arrayOf,
  canonicalJson,
  dig,
  isObject,
  sameJson,
  type Json,
  type JsonObject,
} from '../../provider/support/json.ts';
import type {Mismatch} from './consistency.ts';
import {differences, fieldText, leaves, matching, parsePath, pathText, withValue, type JsonPath} from './json-paths.ts';
import {keysOf} from './repeats.ts';
import type {Edit} from './steps.ts';
import {allFields, type Field, type Subject} from './subject.ts';

export type Decision = 'in place' | 'replace' | 'refused';

/** Those of the patterns' paths that the configuration says nothing of. */
const unwritten = (patterns: string[] = [], object: JsonObject, written: JsonObject) =>
  patterns.flatMap((text) => matching(object, parsePath(text))).filter((path) => dig(written, ...path) === undefined);

/** Allocated: the server picks these anew for each object. "None" is never its pick. */
const ALLOCATED: Record<string, string[]> = {
  Service: ['spec.clusterIP', 'spec.clusterIPs', 'spec.ports.*.nodePort', 'spec.healthCheckNodePort'],
};

/** An ExternalName Service opens no node port. The server stores one that a create names, and clears it on a change of type. */
const unopenedPorts = (object: JsonObject) =>
  dig(object, 'spec', 'type') === 'ExternalName' ? matching(object, parsePath('spec.ports.*.nodePort')) : [];

export const withoutAllocated = (object: JsonObject, written: JsonObject): JsonObject =>
  [...unwritten(ALLOCATED[String(object.kind)], object, written), ...unopenedPorts(object)]
    .filter((path) => String(dig(object, ...path)) !== 'None')
    .reduce((rest, path) => withValue(rest, path, undefined), object);

const isHeadless = (object: JsonObject) => dig(object, 'spec', 'clusterIP') === 'None';

/** Derived: a headless Service keeps the families and policy that it has while they fit, so only what is configured counts. */
export function withoutDerivedFamilies(object: JsonObject, written: JsonObject): JsonObject {
  if (!isHeadless(object)) return object;
  const named = arrayOf(dig(written, 'spec', 'ipFamilies')).length;
  const families = named ? arrayOf(dig(object, 'spec', 'ipFamilies')).slice(0, named) : undefined;
  return unwritten(['spec.ipFamilyPolicy'], object, written).reduce(
    (rest, path) => withValue(rest, path, undefined),
    withValue(object, ['spec', 'ipFamilies'], families),
  );
}

const SCALED = ['spec.replicas'];

/** Kept: when the configuration is silent, the live value may stay. */
const KEPT: Record<string, string[]> = {
  // An autoscaler can take over.
  Deployment: SCALED,
  ReplicaSet: SCALED,
  // Its claims are named after their template, whose name can only stay.
  StatefulSet: [...SCALED, ...['name', 'generateName'].map((key) => `spec.volumeClaimTemplates.*.metadata.${key}`)],
  // Its own labels are copied from the template at creation only, as are a Job's.
  ReplicationController: [...SCALED, 'metadata.labels'],
  Job: ['metadata.labels'],
  // The scheduler and the binder fill these.
  Pod: ['spec.nodeName'],
  // Nor does the server let a volume lose its class of attributes.
  PersistentVolume: ['spec.claimRef', 'spec.volumeAttributesClassName'],
  // The cluster fills the first three, and a data source matters only at creation.
  PersistentVolumeClaim: ['volumeName', 'storageClassName', 'volumeMode', 'dataSource', 'dataSourceRef'].map(
    (name) => `spec.${name}`,
  ),
};

/** No controller reads these in a template, so dropping one is not worth a rollout. */
const TEMPLATE_NAMES = ['template', 'spec.template', 'spec.jobTemplate', 'spec.jobTemplate.spec.template'].flatMap(
  (template) => ['name', 'generateName'].map((key) => `${template}.metadata.${key}`),
);

/** Derived: the server picks these defaults once, from other fields, and never revises them. */
const DERIVED = [
  /imagePullPolicy$/,
  /spec\.(completions|podReplacementPolicy)$/,
  /^spec\.updateStrategy\.rollingUpdate\.max(Unavailable|Surge)$/,
  /^spec\.(ipFamilies|ipFamilyPolicy)$/,
];

/** What the configuration says now, and what it said before the step. */
export interface Written {
  written: JsonObject;
  earlier: JsonObject;
}

const isCopiedLabel = (path: JsonPath, {kind}: JsonObject) =>
  KEPT[String(kind)]?.includes('metadata.labels') === true && pathText(path).startsWith('metadata.labels.');

export function keptPaths(live: JsonObject, fresh: JsonObject, {written, earlier}: Written): JsonPath[] {
  const neverWritten = (path: JsonPath) => [written, earlier].every((object) => dig(object, ...path) === undefined);
  const isDerived = (path: JsonPath) =>
    (isCopiedLabel(path, live) || DERIVED.some((field) => field.test(fieldText(path)))) &&
    dig(live, ...path) !== undefined;
  // Such a Service has no families to keep.
  const changed = dig(fresh, 'spec', 'type') === 'ExternalName' ? [] : differences(live, fresh);
  // The server goes from two addresses to one only when it is told to, so dropping the policy changes nothing.
  const isDroppedPolicy = (path: JsonPath) =>
    pathText(path) === 'spec.ipFamilyPolicy' && dig(written, ...path) === undefined;
  // The policy that stays decides whether the server adds a second family.
  const followsPolicy = (path: JsonPath) =>
    path[1] === 'ipFamilies' &&
    dig(written, 'spec', 'ipFamilies') !== undefined &&
    changed.some(isDroppedPolicy) &&
    sameJson(dig(live, 'spec', 'ipFamilies'), dig(written, 'spec', 'ipFamilies'));
  const derived = changed.filter(
    (path) => followsPolicy(path) || (isDerived(path) && (neverWritten(path) || isDroppedPolicy(path))),
  );
  return [...unwritten([...TEMPLATE_NAMES, ...(KEPT[String(live.kind)] ?? [])], live, written), ...derived];
}

/** Not copied: the server gives the template's labels only to an object that has none, and another manager's label counts. */
export const isNotCopied = (path: JsonPath, live: JsonObject, written: JsonObject): boolean =>
  isCopiedLabel(path, live) &&
  dig(written, 'spec', 'template', ...path) !== undefined &&
  dig(written, 'metadata', 'labels') === undefined &&
  dig(live, 'metadata', 'labels') !== undefined &&
  dig(live, ...path) === undefined;

/** Set order: another order of a set is no change, so this gives `object` the order of `like`. */
export function inOrderOf(subject: Subject, object: JsonObject, like: JsonObject): JsonObject {
  const sorted = (list: Json | undefined) => arrayOf(list).map(canonicalJson).sort();
  return differences(object, like).reduce((result, path) => {
    const list = path.slice(0, path.findLastIndex((step) => typeof step === 'number') + 1).slice(0, -1);
    const isReordered = list.length > 0 && sameJson(sorted(dig(object, ...list)), sorted(dig(like, ...list)));
    // A toleration that is added to a pod goes behind those that admission gave it.
    const isSet = () =>
      list.at(-1) === 'tolerations' || allFields(subject).some(({api, unordered}) => unordered && api === list.at(-1));
    return isReordered && isSet() ? withValue(result, list, dig(like, ...list)) : result;
  }, object);
}

/** Implicit default: a value or an empty block that means the same as no value is never added to an existing object, nor need it be removed. */
export function isImplicit(subject: Subject, path: JsonPath, a: JsonObject, b: JsonObject): boolean {
  const [one, other] = [dig(a, ...path), dig(b, ...path)];
  // Only a create sends the incumbent's zero for these. Once the argument is dropped, the server's own default applies.
  if (
    /stabilizationWindowSeconds$|^spec\.revisionHistoryLimit$/.test(pathText(path)) &&
    other === 0 &&
    (one ?? 10) === 10
  )
    return true;
  if (one !== undefined && other !== undefined) return false;
  const present = one ?? other;
  // These count from zero with or without their block.
  if (/^spec\.(ordinals|updateStrategy\.rollingUpdate)$/.test(pathText(path)))
    return leaves(present).every((leaf) => !dig(present, ...leaf));
  return allFields(subject).some(
    ({api, absentMeans, emptyIsAbsent}) =>
      api === path.at(-1) && (emptyIsAbsent ? !leaves(present).length : absentMeans === present),
  );
}

/** Lingering: after an import, what the server or a controller may have filled stays until an apply records what is configured. */
export function mayLinger({fields}: Subject, values: JsonObject, edits: readonly Edit[]): boolean {
  const holdsComputed = (field: Field, value: Json | undefined): boolean =>
    value !== undefined &&
    (field.computed ||
      !value ||
      [value].flat().some((item) => field.fields().some((inner) => holdsComputed(inner, dig(item, inner.name)))));
  return edits.some(({path}) => {
    if (path.includes('finalizers') || path.includes('owner_references')) return true;
    let field: Field | undefined;
    for (const step of path) field = (field?.fields() ?? fields).find(({name}) => name === step) ?? field;
    return field !== undefined && holdsComputed(field, dig(values, ...path));
  });
}

/** Lingering too: with no record, an item of these that was edited cannot be told from another writer's, so the old one stays. */
export const isSharedList = (path: JsonPath): boolean =>
  /^metadata\.(finalizers|ownerReferences)\b/.test(pathText(path));

/** Restated: a manifest may name a part of a block that the server filled. The rest stays, though a create would lack it. */
export const restatesFilled = (live: JsonObject, {written, earlier}: Written): boolean =>
  !sameJson(earlier, written) &&
  differences(earlier, written).every(
    (path) =>
      dig(earlier, ...path) === undefined &&
      [written, live].every((object) => isObject(dig(object, ...path))) &&
      leaves(dig(written, ...path)).every((leaf) => dig(live, ...path, ...leaf) === dig(written, ...path, ...leaf)),
  );

/** The server refuses a reference to a controller beside the one that lingers. */
export const isSecondController = (error: string): boolean => /Only one reference can have Controller/.test(error);

/** Scaled: a manifest that names another count than the autoscaler's needs `force_conflicts`. */
export const contestsCount = (manager: string, error: string): boolean =>
  error.includes(`spec.replicas is owned by "${manager}"`);

const SIZE = 'resources.requests.storage';

/** Exceptions: the decisions that stand for a change, whatever the server says of it. */
export function exceptionFor(live: JsonObject, wanted: JsonObject, refusal?: string): Decision[] | undefined {
  const changed = differences(live, wanted);
  const below = (prefix: string) => changed.filter((path) => fieldText(path).startsWith(prefix));
  const size = (object: JsonObject, path: JsonPath) => parseQuantity(String(dig(object, ...path))) ?? 0n;
  const grows = (path: JsonPath) => fieldText(path).endsWith(SIZE) && size(wanted, path) > size(live, path);
  switch (live.kind) {
    // Their controllers never update a pod, so the server accepts a change that would not take effect.
    case 'ReplicationController':
    case 'ReplicaSet':
      return below('spec.template.spec').length ? ['replace'] : undefined;
    // A headless Service can have any families, though the server refuses some ways of asking for them.
    case 'Service':
      return isHeadless(live) && isHeadless(wanted) && refusal?.includes('spec.ipFamil') ? ['in place'] : undefined;
    // A claim template may only grow, for which the set is re-created around its pods.
    case 'StatefulSet': {
      const templates = below('spec.volumeClaimTemplates');
      return templates.length ? [templates.every(grows) ? 'in place' : 'refused'] : undefined;
    }
    // A claim is not deleted for a change that it could take once it is bound.
    case 'PersistentVolumeClaim': {
      const needsVolume = (path: JsonPath) => grows(path) || path.at(-1) === 'volumeAttributesClassName';
      return refusal && below('spec').every(needsVolume) ? ['in place', 'refused'] : undefined;
    }
    // Nor is a volume deleted for a feature that is switched off, which some servers overlook in a create.
    case 'PersistentVolume':
      return refusal && /^spec\.volumeAttributesClassName: .*feature gate is disabled$/.test(refusal)
        ? ['in place', 'refused']
        : undefined;
    // A replacement would delete every object of the kind. Only the server knows which versions are still stored.
    case 'CustomResourceDefinition':
      if (!refusal) return undefined;
      return changed.some((path) => /^spec\.(group|scope|names)/.test(pathText(path)))
        ? ['refused']
        : ['in place', 'refused'];
    default:
      return undefined;
  }
}

/** Unsure: where the answer rests on the object's status or the server's version, a plan without the server deletes nothing. */
export function onlyServerKnows(live: JsonObject, wanted: JsonObject): boolean {
  const unsure = {
    // A claim that names a volume may or may not be bound to it.
    PersistentVolumeClaim: dig(live, 'spec', 'volumeName') ? /^spec\.resources\.requests\.storage$/ : undefined,
    StatefulSet: /^spec\.revisionHistoryLimit$/,
    Pod: dig(live, 'spec', 'schedulingGates') ? /^spec\.affinity\b/ : undefined,
  }[String(live.kind)];
  return differences(live, wanted).some((path) => unsure?.test(fieldText(path)));
}

/** An unknown never replaces these. If it turns out to need that, Terraform stops the apply. */
export const holdsData = ({api}: Subject): boolean =>
  ['PersistentVolumeClaim', 'PersistentVolume', 'Namespace', 'CustomResourceDefinition', 'StatefulSet'].includes(
    api.kind,
  );

/** Legacy plan: status is planned unchanged, and a block that is not configured cannot be planned. */
export const isUnplannable = ({path, planned, actual}: Mismatch): boolean =>
  path[0] === 'status' || (Array.isArray(planned) && !planned.length && arrayOf(actual as Json).some(isObject));

/** Missing keys: server-side apply cannot address a list item that has no key, so none is drawn. */
export const lacksKey = (field: Field, value: Json | undefined): boolean => keysOf(field, value).includes('');

/** Repeated names: the server stores a definition that uses one name twice and never serves it, so none is drawn. */
export function repeatsName(values: JsonObject): boolean {
  const [spec] = [values.spec].flat();
  const [names] = [dig(spec, 'names')].flat();
  const all = [dig(names, 'plural'), dig(names, 'singular'), ...arrayOf(dig(names, 'short_names'))].filter(Boolean);
  return new Set(all).size < all.length;
}

/** Untracked: an object without managed fields shows every addition, so others add only to one that has them. */
export const tracksManagers = (live: JsonObject): boolean => arrayOf(dig(live, 'metadata', 'managedFields')).length > 0;

/** Sole writer: an import takes the only manager on record for the object's author, and plans away what the configuration lacks. */
export const isWrittenOnlyBy = (manager: string, live: JsonObject): boolean =>
  tracksManagers(live) &&
  arrayOf(dig(live, 'metadata', 'managedFields')).every((entry) => dig(entry, 'manager') === manager);
