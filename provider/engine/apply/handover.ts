// Server-side apply removes a field only if our manager alone owned it. This arranges `managedFields` so that it does.
import type {KubeObject} from '../../kube/index.ts';
import {droppedBetween, fieldAt, namedBy, subtract, union, type FieldSet} from '../../objects/field-set.ts';
import {
  appliedEntry,
  isKubectl,
  isNonceEntry,
  isProvisional,
  nonceEntry,
  storableManagedFields,
  UNRECORDED_MANAGER,
} from '../../objects/managers.ts';
import type {ManagedFieldsEntry} from '../../objects/object.ts';
import {dig, sameJson, type JsonObject} from '../../support/json.ts';

export interface Handover {
  manager: string;
  /** Managers whose place ours takes. */
  predecessors: readonly string[];
  before: JsonObject;
  after: JsonObject;
  /** From `derivedFields`. */
  derived?: readonly string[][];
  /** A create's nonce, which is to stay on record. */
  nonce?: string;
  /** Versions that are no longer served. An entry in one of them is taken to be in the object's own. */
  lostVersions?: readonly string[];
}

/** A writer may have an entry in a lost version and in the one that takes its place. The server would keep only one. */
function withoutRepeats(entries: ManagedFieldsEntry[]): ManagedFieldsEntry[] {
  const joined = new Map<string, ManagedFieldsEntry>();
  for (const entry of entries) {
    const key = JSON.stringify([entry.manager, entry.operation, entry.apiVersion, entry.subresource]);
    const earlier = joined.get(key);
    joined.set(key, earlier ? {...entry, fieldsV1: union(earlier.fieldsV1 ?? {}, entry.fieldsV1 ?? {})} : entry);
  }
  return [...joined.values()];
}

/** The managed fields that the object should have before the next apply; undefined if it has them. */
export function handedOver(live: KubeObject, handover: Handover): ManagedFieldsEntry[] | undefined {
  const {manager, predecessors, before, after, nonce, derived = [], lostVersions = []} = handover;
  const entries = live.metadata.managedFields ?? [];
  const current = appliedEntry(live, manager);
  const others: ManagedFieldsEntry[] = nonce ? [nonceEntry(nonce, live.apiVersion)] : [];
  let ours: FieldSet = derived
    .filter((path) => dig(live, ...path) != null)
    .map(fieldAt)
    .reduce(union, {});
  for (const stored of entries) {
    const entry = lostVersions.includes(stored.apiVersion ?? '') ? {...stored, apiVersion: live.apiVersion} : stored;
    const {manager: name = '', fieldsV1: fields = {}} = entry;
    const isReplaced =
      name === manager || name === UNRECORDED_MANAGER || isProvisional(name) || predecessors.includes(name);
    if (isNonceEntry(entry)) others.push(entry);
    else if (isReplaced && !entry.subresource) {
      // What no manifest named is let go of, and so stays in the object.
      ours = union(ours, union(namedBy(fields, before), namedBy(fields, after)));
    } else if (entry.operation === 'Update' && !entry.subresource) {
      const dropped = droppedBetween(fields, before, after);
      const taken = isKubectl(name) ? dropped : subtract(dropped, subtract(dropped, current?.fieldsV1 ?? {}));
      ours = union(ours, taken);
      others.push({...entry, fieldsV1: subtract(fields, taken)});
    } else others.push(entry);
  }
  const mine = {
    ...current,
    manager,
    operation: 'Apply',
    apiVersion: live.apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: ours,
  };
  const arranged = [{time: new Date().toISOString().replace(/\.\d+/, ''), ...mine}, ...withoutRepeats(others)];
  const unchanged =
    !lostVersions.length &&
    sameJson(ours, current?.fieldsV1 ?? {}) &&
    sameJson(
      others,
      entries.filter((entry) => entry !== current),
    );
  return unchanged ? undefined : storableManagedFields(arranged);
}
