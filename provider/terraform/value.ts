import {ExactNumber, own, UNKNOWN} from '../support/json.ts';

/** A Terraform type, in the notation that the protocol carries as JSON. */
export type Type =
  | 'string'
  | 'number'
  | 'bool'
  | 'dynamic'
  | readonly ['list' | 'set' | 'map', Type]
  | readonly ['object', Readonly<Record<string, Type>>]
  | readonly ['tuple', readonly Type[]];

export {ExactNumber, UNKNOWN};

/** The value of a `dynamic` attribute, which travels with its type. */
export class Dynamic {
  constructor(
    readonly type: Type,
    readonly value: Value,
  ) {}
}

export type Value = null | boolean | number | string | typeof UNKNOWN | ExactNumber | Dynamic | Value[] | State;

/** An object or a map: a whole resource, or one block of it. */
export interface State {
  [name: string]: Value | undefined;
}

/** Steps from a resource to a value in it: names, list indexes and map keys. */
export type Path = readonly (string | number | {key: string})[];

export const isState = (value: Value | undefined): value is State =>
  typeof value === 'object' &&
  value !== null &&
  value !== UNKNOWN &&
  !Array.isArray(value) &&
  !(value instanceof ExactNumber) &&
  !(value instanceof Dynamic);

export function hasUnknown(value: Value | undefined): boolean {
  if (value === UNKNOWN) return true;
  if (value instanceof Dynamic) return hasUnknown(value.value);
  if (Array.isArray(value)) return value.some(hasUnknown);
  if (isState(value)) for (const name in value) if (hasUnknown(value[name])) return true;
  return false;
}

/** Deep equality, in which a missing attribute is null and an unknown equals nothing. */
export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (a === UNKNOWN || b === UNKNOWN) return false;
  if (a == null || b == null) return a == null && b == null;
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  if (a instanceof ExactNumber) return b instanceof ExactNumber && a.text === b.text;
  if (a instanceof Dynamic) return b instanceof Dynamic && sameValue(a.value, b.value);
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameValue(item, b[i]));
  if (!isState(a) || !isState(b)) return false;
  for (const name in a) if (!sameValue(a[name], own(b, name))) return false;
  for (const name in b) if (b[name] != null && !Object.hasOwn(a, name)) return false;
  return true;
}

/** Reads a number without loss. */
export function parseNumber(text: string): number | ExactNumber {
  const number = Number(text);
  return String(number) === text ? number : new ExactNumber(text);
}

export const formatPath = (path: Path): string =>
  path
    .map((step, i) => {
      if (typeof step === 'string') return i ? `.${step}` : step;
      return `[${typeof step === 'number' ? step : JSON.stringify(step.key)}]`;
    })
    .join('');
