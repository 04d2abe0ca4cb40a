// The fields of Kubernetes' own kinds that the server refuses to change.
import {arrayOf, dig, objectOf, own, type Json, type JsonObject} from '../../provider/support/json.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {equivalent, includes} from '../../provider/engine/apply/differences.ts';
import {PENDING} from '../../provider/terraform/dynamic.ts';
import {overlap, type FieldPath} from '../../provider/objects/path.ts';
import {omit} from '../../provider/objects/content.ts';

/** After a `?` the server fills the field or keeps it, so leaving it out is no change. */
const FIXED: Readonly<Record<string, string>> = {
  CSIDriver: 'spec.attachRequired? spec.volumeLifecycleModes?',
  ClusterRoleBinding: 'roleRef.kind roleRef.name',
  DaemonSet: 'spec.selector',
  Deployment: 'spec.selector',
  EndpointSlice: 'addressType',
  IngressClass: 'spec.controller',
  Job: 'spec.selector? spec.template spec.completionMode? spec.podFailurePolicy spec.backoffLimitPerIndex spec.successPolicy spec.managedBy',
  PersistentVolume: 'spec.volumeMode? spec.csi.driver spec.csi.volumeHandle spec.hostPath spec.local spec.nfs',
  PersistentVolumeClaim:
    'spec.accessModes spec.storageClassName? spec.volumeMode? spec.volumeName? spec.selector spec.dataSource? spec.dataSourceRef?',
  PriorityClass: 'value preemptionPolicy?',
  ReplicaSet: 'spec.selector',
  ResourceQuota: 'spec.scopes',
  RoleBinding: 'roleRef.kind roleRef.name',
  RuntimeClass: 'handler',
  Secret: 'type?',
  Service: 'spec.clusterIP? spec.healthCheckNodePort? spec.loadBalancerClass?',
  StatefulSet: 'spec.selector spec.serviceName spec.podManagementPolicy? spec.volumeClaimTemplates',
  StorageClass: 'provisioner parameters reclaimPolicy? volumeBindingMode?',
  VolumeAttributesClass: 'driverName parameters',
};

/** These can be set once, on an object that does not have them yet. */
const SET_ONCE = /^(clusterIP|healthCheckNodePort|loadBalancerClass|storageClassName|volumeName)$/;
const POD_UPDATABLE = ['activeDeadlineSeconds', 'schedulingGates', 'terminationGracePeriodSeconds', 'tolerations'];

export interface Edit {
  before: JsonObject;
  after: JsonObject;
  /** The object as state has it, without the hidden paths. */
  live: JsonObject;
  hidden: readonly FieldPath[];
  /** `before` was read from the cluster: what it has more may be a default, and it lacks what is hidden. */
  imported: boolean;
}

function fixedFields({before, after, live}: Edit): string[] {
  const kind = builtInKind(after);
  const fields = own(FIXED, kind)?.split(' ') ?? [];
  if (kind === 'Pod') {
    const keys = Object.keys({...objectOf(before.spec), ...objectOf(after.spec)});
    return keys.filter((key) => !POD_UPDATABLE.includes(key)).map((key) => `spec.${key}`);
  }
  if (kind === 'Job' && dig(live, 'spec', 'completionMode') !== 'Indexed') return [...fields, 'spec.completions?'];
  if (['ConfigMap', 'Secret'].includes(kind) && live.immutable === true)
    return [...fields, 'data', 'binaryData', 'immutable'];
  return fields;
}

/** The part of a field that is fixed: a Pod's images are not, nor is where a suspended Job will run. */
function fixedPart(object: JsonObject, path: string[], {after, live}: Edit): Json | undefined {
  let value: Json | undefined = object;
  for (const step of path) value = value === PENDING ? value : dig(value, step);
  if (value == null || value === PENDING) return value;
  if (after.kind === 'Pod' && /^(initC|c)ontainers$/.test(path[1] ?? ''))
    return arrayOf(value).map((container) => omit(objectOf(container), ['image']));
  if (path[1] === 'template' && dig(live, 'spec', 'suspend') === true && dig(value, 'spec') !== PENDING)
    return omit(objectOf(dig(value, 'spec')), ['affinity', 'nodeSelector', 'schedulingGates', 'tolerations']);
  return value;
}

/** Without the empty values that the server drops, so that adding or removing one replaces nothing. */
function substance(json: Json | undefined): Json | undefined {
  if (typeof json !== 'object' || json === null) return json === '' || json === null ? undefined : json;
  if (Array.isArray(json)) return json.length ? json.map((item) => substance(item) ?? null) : undefined;
  const entries = Object.entries(json).map(([key, value]) => [key, substance(value)] as const);
  const kept = entries.filter(([, value]) => value !== undefined);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

/** The immutable fields that an edit changes. */
export function immutableChanges(edit: Edit): string[][] {
  return fixedFields(edit).flatMap((field) => {
    const path = field.replace('?', '').split('.');
    const [was, is, live] = [edit.before, edit.after, edit.live].map((object) =>
      substance(fixedPart(object, path, edit)),
    );
    if (equivalent(was, is, path)) return [];
    if (edit.imported && edit.hidden.some((other) => overlap(other, path))) return [];
    if (live === undefined && SET_ONCE.test(path.at(-1) ?? '')) return [];
    // An unknown section is taken to leave these as they are, since a wrong guess would destroy the object.
    if (path.length > 1 && edit.after[path[0] ?? ''] === PENDING) return [];
    const isRemoval = !includes(is, was, path) && !field.endsWith('?') && (!edit.imported || path[1] === 'selector');
    return isRemoval || !includes(live, is, path) ? [path] : [];
  });
}
