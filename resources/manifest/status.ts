// The `status` attribute. It stays as the last wait saw it, so that what refers to it has no diff when a controller writes.
import {withoutSensitive} from '../../provider/objects/sensitive.ts';
import {itemsOf} from '../../provider/schema/state.ts';
import {objectOf, type JsonObject} from '../../provider/support/json.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, sameValue, UNKNOWN, type State, type Value} from '../../provider/terraform/value.ts';
import {hiddenPathsOf, readinessCheckOf} from './state.ts';

const hasWait = ({wait, wait_for}: State) => hasUnknown(wait) || itemsOf(wait).length > 0 || wait_for != null;

export const statusOf = (live: JsonObject, state: State): Value =>
  toDynamic(objectOf(withoutSensitive(live, hiddenPathsOf(state, live)).status));

/** `prior` is given if the object is not going to be written. */
export function plannedStatus(config: State, prior?: State): Value {
  if (!hasWait(config)) return null;
  const isKept = ['wait', 'wait_for', 'sensitive_fields'].every((name) => sameValue(prior?.[name], config[name]));
  return isKept && toJson(prior?.status) !== null ? (prior?.status ?? null) : UNKNOWN;
}

/** State from another release or provider has none, and gets it once its wait holds. So does one whose wait ran out. */
export function refreshedStatus(state: State, live: JsonObject, wasUnfinished = false): Value {
  const isWanted = hasWait(state) && (wasUnfinished || toJson(state.status) === null);
  return isWanted && readinessCheckOf(state, live)?.(live).ready !== false
    ? statusOf(live, state)
    : (state.status ?? null);
}
