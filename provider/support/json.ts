/** A number that a double would round, such as a 64-bit integer. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

class Unknown {
  private readonly unknown = true;
}

/** A value that only apply will reveal. It occurs in what is planned, never in what is sent or read. */
export const UNKNOWN = new Unknown();

export type Json = null | boolean | number | string | ExactNumber | Unknown | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  value !== UNKNOWN &&
  !(value instanceof ExactNumber);

/** Text, a number or a boolean. */
export const isScalar = (json: Json | undefined): json is string | number | boolean | ExactNumber =>
  json instanceof ExactNumber || (json !== undefined && typeof json !== 'object');

export const containsUnknown = (json: Json | undefined): boolean =>
  json === UNKNOWN || ((Array.isArray(json) || isObject(json)) && Object.values(json).some(containsUnknown));

export function isEmptyObject(object: JsonObject): boolean {
  for (const _key in object) return false;
  return true;
}

export const omit = (object: JsonObject, keys: readonly string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

export function cloneJson<T extends Json | undefined>(json: T): T {
  if (Array.isArray(json)) return json.map(cloneJson) as T;
  return isObject(json)
    ? (Object.fromEntries(Object.entries(json).map(([key, item]) => [key, cloneJson(item)])) as T)
    : json;
}

/** The value as an object, or an empty one when it is anything else. */
export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** The value as an array, or an empty one when it is anything else. */
export const arrayOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** Reads a key that a user chose, which may be `constructor` or `__proto__`. */
export const own = <T>(object: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** Writes a key that a user chose: plain assignment to `__proto__` would lose the value. */
export function put<T>(object: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, {value, enumerable: true, writable: true, configurable: true});
}

export function dig(value: Json | undefined, ...path: readonly (string | number)[]): Json | undefined {
  let current = value;
  for (const step of path) {
    current = typeof step === 'number' ? arrayOf(current)[step] : isObject(current) ? own(current, step) : undefined;
  }
  return current;
}

/** The scalar there as text, unless it is empty, absent or unknown. */
export function textIn(json: Json | undefined, ...path: readonly string[]): string | undefined {
  const value = dig(json, ...path);
  return isScalar(value) && value !== '' ? String(value) : undefined;
}

/** Deep equality that ignores key order and keys set to undefined. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (a instanceof ExactNumber) return b instanceof ExactNumber && a.text === b.text;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!sameJson(a[key], own(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && own(a, key) === undefined) return false;
  return true;
}

/** JSON text with sorted keys, so that equal values have equal text. */
export function canonicalJson(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return value instanceof ExactNumber ? value.text : JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)
    .join(',')}}`;
}

/** The keys at every depth. */
export const keysIn = (json: Json | undefined): string[] =>
  Array.isArray(json)
    ? json.flatMap(keysIn)
    : Object.entries(objectOf(json)).flatMap(([key, it]) => [key, ...keysIn(it)]);
