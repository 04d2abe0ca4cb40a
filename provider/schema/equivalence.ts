// When two API values mean the same, judged on declared fields only.
import {arrayOf, canonicalJson, isObject, objectOf, put, type Json, type JsonObject} from '../support/json.ts';
import type {Leaves, Traits} from './field.ts';
import {isNested, type Shape} from './shape.ts';

const canonical = ({scalar}: Leaves, json: Json): Json => scalar.canonical?.(json) ?? json;

export const sameElement = (traits: Leaves, a: Json | undefined, b: Json | undefined): boolean =>
  a === b || (a != null && b != null && canonical(traits, a) === canonical(traits, b));

/** One spelling for each meaning, and undefined for whatever means "not set". */
export function normalize(traits: Traits, json: Json | undefined, skipComputed = false): Json | undefined {
  if (json == null) return undefined;
  if (isNested(traits)) {
    const normal = (item: Json) => normalizeObject(traits.shape, objectOf(item), skipComputed);
    if (traits.kind === 'blocks') return collection(arrayOf(json).map(normal), traits.nesting === 'set');
    const object = normal(json);
    return traits.emptyIsAbsent && !Object.keys(object).length ? undefined : object;
  }
  if (traits.kind === 'scalar') return normalizeScalar(traits, json);
  if (traits.kind !== 'map') {
    const items = arrayOf(json).map((item) => canonical(traits, item));
    return collection(items, traits.kind === 'set');
  }
  const map: JsonObject = {};
  for (const [key, value] of Object.entries(objectOf(json))) if (value != null) put(map, key, canonical(traits, value));
  return Object.keys(map).length ? map : undefined;
}

function normalizeScalar(traits: Leaves, json: Json): Json | undefined {
  const value = canonical(traits, json);
  const {equalsUnset, sendsZero, scalar} = traits;
  if (equalsUnset !== undefined && value === canonical(traits, scalar.toApi(equalsUnset))) return undefined;
  const isZero = json === false || json === '' || (json === 0 && scalar.type === 'number');
  return isZero && !sendsZero ? undefined : value;
}

function collection(items: Json[], unordered: boolean): Json[] | undefined {
  if (!items.length) return undefined;
  return unordered ? [...new Set(items.map(canonicalJson))].sort() : items;
}

export function normalizeObject(shape: Shape, json: JsonObject, skipComputed = false): JsonObject {
  const object: JsonObject = {};
  for (const member of shape.wire) {
    if (member.readOnly || (skipComputed && member.computed)) continue;
    const value = normalize(member, json[member.api], skipComputed);
    if (value !== undefined) object[member.api] = value;
  }
  return object;
}

export function equivalent(traits: Traits, a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  const [first, second] = [normalize(traits, a), normalize(traits, b)];
  return typeof first === 'object' ? canonicalJson(first) === canonicalJson(second) : first === second;
}

/** Whether `whole` has everything that `part` has. Both are normalized. */
export function covers(whole: Json | undefined, part: Json | undefined): boolean {
  if (Array.isArray(part)) {
    return Array.isArray(whole) && whole.length === part.length && part.every((item, i) => covers(whole[i], item));
  }
  if (!isObject(part)) return whole === part;
  return isObject(whole) && Object.keys(part).every((key) => covers(whole[key], part[key]));
}
