// Server-side apply removes a field only if our manager alone owned it. This arranges `managedFields` so that it does.
import {isKubectl} from '../../objects/ownership.ts';
import {dig, objectOf, sameJson, type JsonObject} from '../../support/json.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../kube/index.ts';
import {builtInKind, isSecret} from '../../objects/built-in.ts';
import {droppedBetween, fieldAt, isLeaf, namedBy, subtract, union, type FieldSet} from '../../objects/field-set.ts';

export interface Handover {
  manager: string;
  /** Managers whose place ours takes. */
  predecessors: readonly string[];
  before: JsonObject;
  after: JsonObject;
}

/** The name that an object is created under, or that a typed resource writes under. */
export const isProvisional = (manager: string): boolean => /^bowline(-\w{12})?$/.test(manager);

/** The server's name for whoever wrote an object that had no managed fields. */
const UNRECORDED = 'before-first-apply';
const POD_SPECS = ['spec.template.spec', 'spec.jobTemplate.spec.template.spec'].map((path) => path.split('.'));

/** Fields that the server derived from one that changes, and would keep or stumble over. */
export function derivedFields({before, after}: Pick<Handover, 'before' | 'after'>, live: JsonObject): string[][] {
  if (!builtInKind(after)) return [];
  const stale: string[][] = [];
  for (const strategy of ['strategy', 'updateStrategy']) {
    const type = dig(after, 'spec', strategy, 'type') ?? 'RollingUpdate';
    if (type !== 'RollingUpdate') stale.push(['spec', strategy, 'rollingUpdate']);
  }
  for (const spec of POD_SPECS) {
    const account = (object: JsonObject) =>
      dig(object, ...spec, 'serviceAccountName') ?? dig(object, ...spec, 'serviceAccount');
    if (account(before) && !account(after)) stale.push([...spec, 'serviceAccount'], [...spec, 'serviceAccountName']);
  }
  // Nobody owns a key that was written as `stringData`.
  if (isSecret(after)) stale.push(...Object.keys(objectOf(before.data)).map((key) => ['data', key]));
  return stale.filter((path) => dig(live, ...path) != null && dig(after, ...path) === undefined);
}

/** The managed fields that the object should have before the next apply; undefined if it has them. */
export function handedOver(live: KubeObject, handover: Handover): ManagedFieldsEntry[] | undefined {
  const {manager, predecessors, before, after} = handover;
  const entries = live.metadata.managedFields ?? [];
  const current = entries.find(
    (entry) => entry.manager === manager && entry.operation === 'Apply' && !entry.subresource,
  );
  const others: ManagedFieldsEntry[] = [];
  let ours: FieldSet = derivedFields(handover, live).map(fieldAt).reduce(union, {});
  for (const entry of entries) {
    const {manager: name = '', fieldsV1: fields = {}} = entry;
    const isReplaced = name === manager || name === UNRECORDED || isProvisional(name) || predecessors.includes(name);
    if (isReplaced && !entry.subresource) {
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
  const arranged = [{time: new Date().toISOString().replace(/\.\d+/, ''), ...mine}, ...others];
  const unchanged =
    sameJson(ours, current?.fieldsV1 ?? {}) &&
    sameJson(
      others,
      entries.filter((entry) => entry !== current),
    );
  if (unchanged) return undefined;
  const kept = arranged.filter(({fieldsV1 = {}}) => !isLeaf(fieldsV1));
  // The server reads an empty list as "leave them", and one empty entry as "clear them".
  return kept.length ? kept : [{}];
}
