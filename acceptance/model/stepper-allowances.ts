// Where custom objects, partial resources and patches may differ from the plain model, each on purpose and with its reason.
import {managedFieldsOf} from '../../provider/objects/managers.ts';
import {arrayOf, canonicalJson, isObject, type Json, type JsonObject} from '../../provider/support/json.ts';

/** Respelled: the operator that respells a value owns it, so another value takes `force_conflicts`, and a dropped one may stay. */
export function afterRespelling(respelledFrom: string | undefined, configured: Json | undefined) {
  const changes = respelledFrom !== undefined && configured !== respelledFrom;
  return {needsForce: changes && configured !== undefined, mayStay: changes && configured === undefined};
}

/** Untracked: a write makes the server forget all managers if one names a lost version. An item that is added then shows. */
export function staysTracked(live: JsonObject, served: string[]): boolean {
  const versions = managedFieldsOf(live).map(({apiVersion = ''}) => apiVersion.replace(/.*\//, ''));
  return versions.length > 0 && versions.every((version) => served.includes(version));
}

/** Atomic list: its items have no owners, so one that is in a resource's state counts as its own, whoever edits it. */
export const countsAsOurs = (isAtomic: boolean | undefined, isInState: boolean): boolean =>
  Boolean(isAtomic) && isInState;

/** Old index: a patch puts an item that it removed back at its index, which is another place if others came or went meanwhile. */
export const mayLosePlace = (wasFirst: boolean, otherMoves: number): boolean => !wasFirst && otherMoves > 0;

/** What is compared once an item may have lost its place. */
export function withItemsSorted(json: Json | undefined, name = ''): Json | undefined {
  if (['env', 'ports'].includes(name))
    return arrayOf(json).toSorted((a, b) => canonicalJson(a).localeCompare(canonicalJson(b)));
  if (Array.isArray(json)) return json.map((item) => withItemsSorted(item) ?? null);
  if (!isObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, inner]) => [key, withItemsSorted(inner, key)]));
}
