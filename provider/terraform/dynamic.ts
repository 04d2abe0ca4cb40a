// Between JSON and the values of `dynamic` attributes, which carry their own types.
import {kubernetesNumber} from '../support/exact-json.ts';
import {isObject, own, put, sameJson, type Json, type JsonObject} from '../support/json.ts';
import {MAX_DEPTH} from '../support/limits.ts';
import {Problem} from './diagnostics.ts';
import {Dynamic, ExactNumber, isState, parseNumber, UNKNOWN, type State, type Type, type Value} from './value.ts';

export const NULL_DYNAMIC = new Dynamic('dynamic', null);
export const UNKNOWN_DYNAMIC = new Dynamic('dynamic', UNKNOWN);

export function toJson(value: Value | undefined, depth = 0): Json {
  if (value == null) return null;
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return kubernetesNumber(String(value));
  if (typeof value !== 'object') return value;
  if (value instanceof Dynamic) return toJson(value.value, depth);
  if (value instanceof ExactNumber) return kubernetesNumber(value.text);
  if (value === UNKNOWN) return UNKNOWN;
  if (depth >= MAX_DEPTH) throw new Problem('Invalid manifest', `manifest is more than ${MAX_DEPTH} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
  const json: JsonObject = {};
  for (const [key, item] of Object.entries(value as State)) put(json, key, toJson(item, depth + 1));
  return json;
}

/** Gives JSON its types. Where it fits `like`, it takes that value's types and keeps the attributes that it has unset. */
export function toDynamic(json: Json | undefined, like?: Dynamic, isUnset = isNull): Dynamic {
  if (json == null && like && isUnset(like.value)) return like;
  // A null in a manifest keeps the type of what it replaces, so that a map stays a map.
  if (json == null) return like && isUnset === isNull ? new Dynamic(like.type, null) : NULL_DYNAMIC;
  if (json === UNKNOWN) return UNKNOWN_DYNAMIC;
  if (Array.isArray(json)) {
    const earlier = itemsIn(like);
    const items = json.map((item, i) => toDynamic(item, earlier?.[i], isUnset));
    return collection(tupleOf(items), items, like);
  }
  if (isObject(json)) {
    const earlier = membersOf(like);
    const members = new Map(Object.keys(json).map((key) => [key, toDynamic(json[key], earlier?.get(key), isUnset)]));
    for (const [key, member] of earlier ?? []) if (!members.has(key) && isUnset(member.value)) members.set(key, member);
    return collection(objectFrom(members), [...members.values()], like);
  }
  if (json instanceof ExactNumber) return new Dynamic('number', parseNumber(json.text));
  // The incumbent holds an int-or-string as text.
  if (like?.type === 'string' && typeof json === 'number') return new Dynamic('string', String(json));
  return new Dynamic(typeof json === 'boolean' ? 'bool' : typeof json === 'number' ? 'number' : 'string', json);
}

/** Null, or an object of nothing but nulls: the two ways in which the incumbent holds an unset field. */
export function isAllNull(value: Value | undefined): boolean {
  if (value instanceof Dynamic) return isAllNull(value.value);
  return value == null || (isState(value) && Object.values(value).every(isAllNull));
}

const isNull = (value: Value | undefined): boolean => value == null;

function collection(loose: Dynamic, parts: Dynamic[], like: Dynamic | undefined): Dynamic {
  const type = like?.type;
  if (!type || typeof type === 'string' || type[0] === 'object' || type[0] === 'tuple') return loose;
  const sameFamily = (type[0] === 'map') === isState(loose.value);
  const uniform = parts.every((part) => sameJson(part.type as Json, type[1] as Json));
  return sameFamily && uniform ? new Dynamic(type, loose.value) : loose;
}

const typed = (type: Type | undefined, value: Value | undefined) =>
  value instanceof Dynamic ? value : new Dynamic(type ?? 'dynamic', value ?? null);

export function membersOf(whole: Dynamic | undefined): Map<string, Dynamic> | undefined {
  if (!whole || typeof whole.type === 'string' || !isState(whole.value)) return undefined;
  const {type, value} = whole;
  const typeAt = (key: string) => (type[0] === 'object' ? own(type[1], key) : (type[1] as Type));
  return new Map(Object.keys(value).map((key) => [key, typed(typeAt(key), value[key])]));
}

export function itemsIn(whole: Dynamic | undefined): Dynamic[] | undefined {
  if (!whole || typeof whole.type === 'string' || !Array.isArray(whole.value)) return undefined;
  const {type, value} = whole;
  return value.map((item, i) => typed(type[0] === 'tuple' ? type[1][i] : (type[1] as Type), item));
}

export function objectFrom(members: Iterable<readonly [string, Dynamic]>): Dynamic {
  const [types, values]: [Record<string, Type>, State] = [{}, {}];
  for (const [key, {type, value}] of members) {
    put(types, key, type);
    put(values, key, value);
  }
  return new Dynamic(['object', types], values);
}

export const tupleOf = (items: readonly Dynamic[]): Dynamic =>
  new Dynamic(
    ['tuple', items.map(({type}) => type)],
    items.map(({value}) => value),
  );

export const asDynamic = (value: Value | undefined): Dynamic | undefined =>
  value instanceof Dynamic ? value : undefined;
