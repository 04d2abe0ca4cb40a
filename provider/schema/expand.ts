import {dig, put, UNKNOWN, type Json, type JsonObject} from '../support/json.ts';
import {isState, type State, type Value} from '../terraform/value.ts';
import type {Common, Leaves, Traits} from './field.ts';
import {isNested, type Shape} from './shape.ts';
import {hasUnknownLength, isPrimitive, itemsOf} from './state.ts';

/** State to model. What is null is left out, and so is what is unknown. */
export const expand = (shape: Shape, state: State): JsonObject => expandBlock(shape, state, false);

/** For comparing a plan with what was: unknown values stay, and so do the local arguments that cause a write. */
export const expandPlanned = (shape: Shape, state: State): JsonObject => expandBlock(shape, state, true);

function expandBlock(shape: Shape, state: State, planned: boolean): JsonObject {
  const object: JsonObject = {};
  for (const member of shape.members) {
    if (member.readOnly || (member.local && !(planned && member.triggersWrite))) continue;
    const value = expandField(member, state[member.name], planned);
    if (value === undefined) continue;
    if (!isNested(member) || !member.wrapper) object[member.api] = value;
    else
      for (const {api} of member.shape.wire)
        if (value === UNKNOWN || dig(value, api) !== undefined) object[api] = dig(value, api) ?? UNKNOWN;
  }
  for (const member of shape.wire) if (member.onlyWhen && !applies(shape, member, object)) delete object[member.api];
  return object;
}

/** Whether the field's siblings allow it. A sibling that is not set counts as what the server fills, if that is known. */
export function applies({wire}: Shape, {onlyWhen}: Pick<Common, 'onlyWhen'>, siblings: JsonObject): boolean {
  if (!onlyWhen) return true;
  const sibling =
    siblings[onlyWhen.sibling] ?? wire.find(({api}) => api === onlyWhen.sibling)?.serverFills?.(siblings, {});
  return typeof sibling !== 'string' || onlyWhen.values.includes(sibling);
}

/** Modules pass "" and 0 to mean unset. */
export const meansUnset = (traits: Leaves, value: Value | undefined): boolean =>
  value == null || (traits.kind === 'scalar' && !traits.sendsZero && (value === '' || value === 0));

export function expandField(traits: Traits, value: Value | undefined, planned = false): Json | undefined {
  if (value == null) return undefined;
  if (planned && hasUnknownLength(value)) return UNKNOWN;
  if (isNested(traits)) {
    const items = itemsOf(value).map((item) => expandBlock(traits.shape, item, planned));
    return traits.kind === 'block' || !items.length ? items[0] : items;
  }
  const {scalar} = traits;
  if (traits.kind === 'scalar')
    return isPrimitive(value) && !meansUnset(traits, value) ? scalar.toApi(value) : undefined;
  if (Array.isArray(value)) {
    // A null element goes as "", as the incumbent sends it: in `api_groups` that is the core group.
    const items = value.map((item) => (item === null && scalar.type === 'string' ? '' : item)).filter(isPrimitive);
    return items.length ? items.map((item) => scalar.toApi(item)) : undefined;
  }
  let map: JsonObject | undefined;
  for (const [key, item] of Object.entries(isState(value) ? value : {})) {
    if (isPrimitive(item) && key !== traits.stateOnlyKey) put((map ??= {}), key, scalar.toApi(item));
    else if (planned && item === UNKNOWN) put((map ??= {}), key, item);
  }
  return map;
}
