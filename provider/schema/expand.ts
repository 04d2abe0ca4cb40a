import {put, type Json, type JsonObject} from '../support/json.ts';
import {isState, type State, type Value} from '../terraform/value.ts';
import type {Common, Leaves, Traits} from './field.ts';
import {isNested, type Shape} from './shape.ts';
import {isPrimitive, itemsOf} from './state.ts';

/** State to API object. What is null or unknown is left out. */
export function expand(shape: Shape, state: State): JsonObject {
  const object: JsonObject = {};
  for (const member of shape.members) {
    if (member.local || member.readOnly) continue;
    const value = expandField(member, state[member.name]);
    if (value === undefined) continue;
    if (isNested(member) && member.wrapper) Object.assign(object, value);
    else object[member.api] = value;
  }
  for (const member of shape.wire) if (member.onlyWhen && !applies(member, object)) delete object[member.api];
  return object;
}

/** Whether the field's siblings allow it. A sibling that is not set is left to the server. */
export function applies({onlyWhen}: Common, siblings: JsonObject): boolean {
  const sibling = onlyWhen && siblings[onlyWhen.sibling];
  return !onlyWhen || typeof sibling !== 'string' || onlyWhen.values.includes(sibling);
}

/** Modules pass "" and 0 to mean unset. */
export const meansUnset = (traits: Leaves, value: Value | undefined): boolean =>
  value == null || (traits.kind === 'scalar' && !traits.zero && (value === '' || value === 0));

export function expandField(traits: Traits, value: Value | undefined): Json | undefined {
  if (value == null) return undefined;
  if (isNested(traits)) {
    const items = itemsOf(value).map((item) => expand(traits.shape, item));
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
    if (isPrimitive(item) && key !== traits.withheld) put((map ??= {}), key, scalar.toApi(item));
  }
  return map;
}
