// What the name of a field manager says about who wrote, and which of an object's managers are its authors.
import {
  arrayOf,
  dig,
  isEmptyObject,
  isObject,
  objectOf,
  omit,
  sameJson,
  type Json,
  type JsonObject,
} from '../support/json.ts';
import type {ManagedFieldsEntry} from './object.ts';
import type {FieldPath} from './path.ts';

/** The incumbent's name for server-side apply, under which adopted fields are already owned. */
export const DEFAULT_MANAGER = 'Terraform';

/** The server's name for whoever wrote an object that had no managed fields. */
export const UNRECORDED_MANAGER = 'before-first-apply';

export const isKubectl = (manager: string): boolean => manager.startsWith('kubectl');

/** This provider, or another for Terraform. */
export const isTerraform = (manager: string): boolean =>
  /^(bowline|HashiCorp$|Terraform$|terraform-provider-)/.test(manager);

/** One that writes what a person has asked for, as against those that set a new cluster up. */
export const isDeploymentTool = (manager: string): boolean =>
  isKubectl(manager) || isTerraform(manager) || /^(helm|argocd|kustomize-controller|kubernetes_patch-)/.test(manager);

/** The name that this provider creates an object under, or that a typed resource writes under. */
export const isProvisional = (manager: string): boolean => /^bowline(-\w{12})?$/.test(manager);

/** The name of a write that states no other, such as the update of a typed resource. */
export const UPDATING_MANAGER = 'bowline';

/** When a typed resource last changed the object, on the server's clock. Empty if none has. */
export const lastUpdateOf = (object: JsonObject): string =>
  managedFieldsOf(object)
    .flatMap(({manager, subresource, time}) => (manager === UPDATING_MANAGER && !subresource ? [time ?? ''] : []))
    .sort()
    .at(-1) ?? '';

/** The manager of one create. No other object can have it, so it tells whether that create took place. */
export const nonceManager = (nonce: string): string => `bowline-${nonce}`;

const NAME_ONLY = {'f:metadata': {'f:name': {}}};

/** Keeps a create's manager on record once its fields are handed over. Nobody contests the name, since it cannot change. */
export const nonceEntry = (nonce: string, apiVersion: string | undefined): ManagedFieldsEntry => ({
  manager: nonceManager(nonce),
  operation: 'Update',
  apiVersion,
  fieldsType: 'FieldsV1',
  fieldsV1: NAME_ONLY,
});

export const isNonceEntry = ({manager = '', fieldsV1}: ManagedFieldsEntry): boolean =>
  isProvisional(manager) && sameJson(fieldsV1, NAME_ONLY);

export const hasNonce = (object: JsonObject, nonce: string): boolean =>
  managedFieldsOf(object).some(({manager}) => manager === nonceManager(nonce));

/** The nonce under which an object is made anew to take the place of the one with this uid. */
export const successorNonce = (uid: string): string => uid.replaceAll('-', '').slice(0, 12);

/** Whether this is the object with that uid, or one that this provider re-created from it. */
export const isSameObject = (live: JsonObject, uid: string | undefined): boolean =>
  !uid || dig(live, 'metadata', 'uid') === uid || hasNonce(live, successorNonce(uid));

export const isControlPlane = (manager: string): boolean =>
  /^(kube-(apiserver|controller-manager|scheduler)|kubelet|api-priority-and-fairness-config-producer)/.test(manager);

/** AKS adds its own exemptions to every webhook's namespace selector, and does so again after each write. */
export const isAksExemption = (path: FieldPath, managers: readonly string[]): boolean =>
  path[0] === 'webhooks' && path[2] === 'namespaceSelector' && managers.includes('admissionsenforcer');

const createsWithKubectl = (manager: string) => /^kubectl(-create|-client-side-apply|-run|-expose)?$/.test(manager);

export const managedFieldsOf = (object: JsonObject): ManagedFieldsEntry[] =>
  arrayOf(dig(object, 'metadata', 'managedFields')).filter(isObject);

/** Managed fields to write. The server reads an empty list as "leave them", and one empty entry as "clear them". */
export function storableManagedFields(entries: ManagedFieldsEntry[]): ManagedFieldsEntry[] {
  const kept = entries.filter(({fieldsV1 = {}}) => !isEmptyObject(fieldsV1));
  return kept.length ? kept : [{}];
}

/** The entry that holds what a manager has applied to the object itself. */
export const appliedEntry = (object: JsonObject, manager: string): ManagedFieldsEntry | undefined =>
  managedFieldsOf(object).find(
    (entry) => entry.manager === manager && entry.operation === 'Apply' && !entry.subresource,
  );

/** Those who wrote the object, as against controllers that added to it: people's tools, and whoever else evidently made it. */
export function authorsOf(object: JsonObject): ManagedFieldsEntry[] {
  const entries = managedFieldsOf(object).filter(({subresource}) => !subresource);
  const tools = entries.filter(({manager = ''}) => isKubectl(manager) || isTerraform(manager));
  if (tools.some(({manager = ''}) => isTerraform(manager) || createsWithKubectl(manager))) return tools;
  const [main] = entries
    .filter(({manager = ''}) => !isControlPlane(manager))
    .toSorted((a, b) => sizeOfEntry(b) - sizeOfEntry(a));
  return main && !tools.includes(main) ? [main, ...tools] : tools;
}

/** Whether nobody has changed an object that the cluster made. One that began without fields has no managers on record. */
export function isUntouched(object: JsonObject): boolean {
  if (managedFieldsOf(object).length) return !authorsOf(object).length;
  const {labels, annotations} = objectOf(object.metadata);
  return !labels && !annotations && isEmptyObject(omit(object, ['apiVersion', 'kind', 'metadata']));
}

/** Controllers write much metadata, so that only breaks a tie. */
function sizeOfEntry({fieldsV1 = {}}: ManagedFieldsEntry): number {
  const size = (fields: Json | undefined) => JSON.stringify(fields ?? {}).length;
  return size(omit(fieldsV1, ['f:metadata', 'f:status'])) + size(fieldsV1['f:metadata']) / 1e6;
}

/** Owned by a controller, or written by nobody but the control plane. */
export function isManagedByCluster(object: JsonObject): boolean {
  if (arrayOf(dig(object, 'metadata', 'ownerReferences')).some((owner) => dig(owner, 'controller'))) return true;
  const writers = managedFieldsOf(object).filter(({subresource}) => subresource !== 'status');
  return writers.length > 0 && writers.every(({manager = ''}) => isControlPlane(manager));
}
