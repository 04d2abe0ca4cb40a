import {arrayOf, isObject, objectOf, own, put, type Json, type JsonObject} from '../support/json.ts';
import {hasUnknown, isState, UNKNOWN, type State, type Value} from '../terraform/value.ts';
import {align} from './align.ts';
import {equivalent, sameElement} from './equivalence.ts';
import {applies, expandField} from './expand.ts';
import type {Leaves, Nested} from './field.ts';
import {isNested, type ShapeMember, type Shape} from './shape.ts';
import {isPrimitive, itemsOf, toBlockValue, ZEROES} from './state.ts';

/** An earlier state and its expansion. Where the meaning is unchanged, its spelling and its zero values are kept. */
export interface Earlier<S = State, J = JsonObject> {
  state: S;
  json: J;
  /** A plan, whose unknown values must all be replaced. */
  planned?: boolean;
}

/** API object to state. An absent field is null, or with `zeroes` the empty value of its type. */
export function flatten(shape: Shape, json: JsonObject, earlier?: Earlier, zeroes = false): State {
  if (earlier?.json === json && !earlier.planned) return earlier.state;
  const state: State = {};
  for (const member of shape.members) state[member.name] = flattenMember(shape, member, json, earlier, zeroes);
  return state;
}

function flattenMember(
  shape: Shape,
  member: ShapeMember,
  json: JsonObject,
  earlier: Earlier | undefined,
  zeroes: boolean,
): Value {
  const before = earlier?.state[member.name] ?? null;
  if (member.local) return before === UNKNOWN ? null : before;
  const wraps = isNested(member) && member.wrapper;
  const value = wraps ? json : json[member.api];
  if (value == null && !applies(shape, member, json)) {
    if (earlier && isNested(member) && before !== UNKNOWN)
      return earlier.json[member.api] ? [] : withoutUnknown(before);
    if (earlier && !hasUnknown(before)) return before;
    if (member.default !== undefined) return member.default;
  }
  if (!isNested(member)) return flattenLeaves(member, value, earlier && before, zeroes || member.readOnly === true);
  if (member.readOnly) return flattenBlocks(member, value, undefined, true);
  const inner: Earlier<Value, Json | undefined> | undefined = earlier && {
    ...earlier,
    state: before,
    json: wraps ? earlier.json : earlier.json[member.api],
  };
  return flattenBlocks(member, value, inner, zeroes);
}

/** For a block that is not sent, so that the server fills nothing in it. */
function withoutUnknown(value: Value | undefined): Value {
  if (!hasUnknown(value)) return value ?? null;
  if (Array.isArray(value)) return value.map(withoutUnknown);
  return isState(value)
    ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutUnknown(item)]))
    : null;
}

function flattenLeaves(traits: Leaves, json: Json | undefined, before: Value | undefined, zeroes: boolean): Value {
  const {kind, scalar} = traits;
  if (before !== undefined && !hasUnknown(before) && !traits.readOnly) {
    if (equivalent(traits, expandField(traits, before), json)) return before;
  }
  if (kind === 'map') return flattenMap(traits, objectOf(json), isState(before) ? before : {}) ?? (zeroes ? {} : null);
  if (kind !== 'scalar') {
    const items = arrayOf(json).map((item) => scalar.fromApi(item));
    return items.length || zeroes ? (kind === 'set' ? [...new Set(items)] : items) : null;
  }
  if (json != null) return scalar.fromApi(json);
  return zeroes || (traits.computed && !traits.sendsZero) ? ZEROES[scalar.type] : null;
}

function flattenMap(traits: Leaves, json: JsonObject, before: State): State | undefined {
  const map: State = {};
  for (const [key, value] of Object.entries(json)) {
    if (value == null) continue;
    const spelled = own(before, key);
    const same = isPrimitive(spelled) && sameElement(traits, traits.scalar.toApi(spelled), value);
    put(map, key, same ? spelled : traits.scalar.fromApi(value));
  }
  const {stateOnlyKey} = traits;
  if (stateOnlyKey && isPrimitive(before[stateOnlyKey])) map[stateOnlyKey] = before[stateOnlyKey];
  return Object.keys(map).length ? map : undefined;
}

function flattenBlocks(
  traits: Nested,
  json: Json | undefined,
  earlier: Earlier<Value, Json | undefined> | undefined,
  zeroes: boolean,
): Value {
  const objects = (value: Json | undefined) => (traits.kind === 'block' ? [value] : arrayOf(value)).filter(isObject);
  if (earlier && earlier.json === json && !(earlier.planned && hasUnknown(earlier.state))) return earlier.state;
  const items = objects(json);
  const [states, jsons] = [itemsOf(earlier?.state), objects(earlier?.json)];
  const sources = traits.kind === 'block' ? [0] : align(traits, items, jsons);
  const flat = items.map((item, i) => {
    const [state, source] = [states[sources[i] ?? -1], jsons[sources[i] ?? -1]];
    return flatten(traits.shape, item, state && source && {state, json: source, planned: earlier?.planned}, zeroes);
  });
  return toBlockValue(traits, flat);
}
