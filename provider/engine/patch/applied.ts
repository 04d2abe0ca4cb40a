// Server-side apply removes what a manager owned and leaves out, so every write starts from all that the manager owns.
import {namesItem} from '../../objects/field-set.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../kube/index.ts';
import {isObject, objectOf, own, put, type Json, type JsonObject} from '../../schema/index.ts';

export const appliedEntry = ({metadata}: KubeObject, manager: string): ManagedFieldsEntry | undefined =>
  metadata.managedFields?.find(
    (entry) => entry.manager === manager && entry.operation === 'Apply' && !entry.subresource,
  );

/** The field sets of everyone but this applier. */
export function othersFields(object: KubeObject, manager: string): JsonObject[] {
  const ours = appliedEntry(object, manager);
  return (object.metadata.managedFields ?? []).flatMap((entry) => (entry === ours ? [] : [objectOf(entry.fieldsV1)]));
}

/** Those of the field sets that reach one step further, from there on. */
export const below = (sets: readonly JsonObject[], step: string): JsonObject[] =>
  sets.map((fields) => own(fields, step)).filter(isObject);

/** The part of an object that a manager has applied, with today's values. */
export function appliedBy(object: KubeObject, manager: string): JsonObject {
  const fields = appliedEntry(object, manager)?.fieldsV1 ?? {};
  return hasChildren(fields) ? objectOf(extract(object, fields, othersFields(object, manager))) : {};
}

const hasChildren = (fields: JsonObject) => Object.keys(fields).some((step) => step !== '.');

function extract(value: Json, fields: JsonObject, others: JsonObject[]): Json {
  if (typeof value !== 'object' || value === null) return value;
  // A bare mark is either an atomic value or a collection that was applied empty, which others may have filled since.
  if (!Object.keys(fields).length && !others.some(hasChildren)) return structuredClone(value);
  if (Array.isArray(value)) return value.flatMap((item) => extractItem(item, fields, others));
  const part: JsonObject = {};
  for (const [step, inner] of Object.entries(fields)) {
    const member = step.startsWith('f:') ? own(value, step.slice(2)) : undefined;
    if (member !== undefined) put(part, step.slice(2), extract(member, objectOf(inner), below(others, step)));
  }
  return part;
}

function extractItem(item: Json, fields: JsonObject, others: JsonObject[]): Json[] {
  const step = Object.keys(fields).find((candidate) => namesItem(candidate, item));
  if (step === undefined) return [];
  if (step.startsWith('v:')) return [item];
  const key = JSON.parse(step.slice(2)) as JsonObject;
  return [{...key, ...objectOf(extract(item, objectOf(fields[step]), below(others, step)))}];
}
