// Reading blocks out of a state or configuration that may hold unknown values.
import {isState, UNKNOWN, type State, type Value} from '../terraform/value.ts';
import type {Nested} from './field.ts';
import type {Primitive} from './scalars.ts';
import {isNested, type Shape} from './shape.ts';

export const isPrimitive = (value: unknown): value is Primitive =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';

/** The known blocks in a value, however they are nested. */
export function itemsOf(value: Value | undefined): State[] {
  if (Array.isArray(value)) return value.every(isState) ? value : value.filter(isState);
  return isState(value) ? [value] : [];
}

/** Whether it is still open how many blocks there are. */
export const hasUnknownLength = (value: Value | undefined): boolean =>
  value === UNKNOWN || (Array.isArray(value) && value.includes(UNKNOWN));

/** The value that holds these blocks. */
export function toBlockValue(traits: Nested, items: State[]): Value {
  if (traits.nesting === 'single') return items[0] ?? null;
  return traits.attribute && !items.length ? null : items;
}

/** Follows names through the first block at each level. An unknown on the way makes the answer unknown. */
export function valueAt(state: State | null | undefined, ...names: string[]): Value {
  let value: Value = state ?? null;
  for (const name of names) {
    if (hasUnknownLength(value)) return UNKNOWN;
    value = itemsOf(value)[0]?.[name] ?? null;
  }
  return value;
}

export const blockAt = (state: State | null | undefined, ...names: string[]): State | undefined =>
  itemsOf(valueAt(state, ...names))[0];

/** The text there, unless it is empty, null or unknown. */
export function textAt(state: State | null | undefined, ...names: string[]): string | undefined {
  const value = valueAt(state, ...names);
  return typeof value === 'string' && value ? value : undefined;
}

export const textsOf = (value: Value | undefined): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];

export const textMapOf = (value: Value | undefined): Record<string, string> =>
  Object.fromEntries(
    Object.entries(isState(value) ? value : {}).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string',
    ),
  );

/** Null, or the empty value of its type. */
export function isBlank(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isState(value) ? Object.keys(value).length === 0 : !value;
}

/** A block in which nothing is set. */
export function emptyState(shape: Shape): State {
  return Object.fromEntries(
    shape.members.map((member) => [member.name, isNested(member) ? toBlockValue(member, []) : null]),
  );
}

export const ZEROES = {string: '', number: 0, bool: false};
