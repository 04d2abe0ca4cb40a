// Where custom objects and partial resources may differ from the plain model, each on purpose and with its reason.
import {managedFieldsOf} from '../../provider/objects/managers.ts';
import type {Json, JsonObject} from '../../provider/support/json.ts';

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
