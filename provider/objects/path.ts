// Paths into an object.
import {arrayOf, dig, isObject, objectOf, own, textIn, type Json} from '../support/json.ts';
import {pairByKey} from './list-items.ts';

/** A list item by the object of its key fields, or in a set by its value. */
export type ItemStep = {item: Json};

/** A field or map key, a list index, the key of a map entry or the name of a list item, or an item by all its keys. */
export type PathStep = string | number | {readonly key: string} | ItemStep;
export type FieldPath = readonly PathStep[];

/** A path that names list items by position, as Helm's values and a schema do. */
export type IndexedPath = readonly (string | number)[];
/** A path that names list items by their keys, and so outlasts a change of order. Records store these. */
export type KeyedPath = (string | ItemStep)[];

/** The step `[*]`, which stands for every item of a list. */
export const EVERY = -1;

const STEP = /\.([^\s.[\]"]+)|\[\s*(?:(\d+)|(\*)|"((?:[^"\\\n]|\\["\\])*)")\s*\]|\[([^\]"]+|\w+=[^\]]+)\]/y;

/**
 * Reads a path as users, plans and the server write it: `spec.ports[0].name`, `spec.containers[web].image` or
 * `metadata.labels["example.com/tier"]`. Undefined if it is none.
 */
export function parsePath(text: string): IndexedPath | undefined {
  const source = `.${text.trim()}`;
  const path: (string | number)[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < source.length;) {
    const match = STEP.exec(source);
    if (!match) return undefined;
    const [, name, index, every, quoted = '', bare] = match;
    path.push(name ?? bare ?? (every ? EVERY : index ? Number(index) : quoted.replace(/\\(.)/g, '$1')));
  }
  return path;
}

export const parsePaths = (texts: readonly string[]): FieldPath[] =>
  texts.map(parsePath).filter((path) => path !== undefined);

/** The field that the server names in a refusal. In a conflict, it starts with a dot. */
export const refusedPath = (field = ''): FieldPath => parsePath(field.replace(/^\./, '')) ?? [];

/** Writes a path as the server does, such as `spec.containers[app].image`. Private state holds paths in this form. */
export function formatApiPath(path: FieldPath): string {
  let text = '';
  for (const step of path) text += typeof step === 'string' ? (text ? `.${step}` : step) : `[${stepText(step)}]`;
  return text;
}

/** For paths that `formatApiPath` wrote. */
export const isAtOrBelow = (path: string, ancestor: string): boolean =>
  path.startsWith(ancestor) && (path.length === ancestor.length || '.['.includes(path.charAt(ancestor.length)));

export function stepText(step: PathStep): string {
  if (typeof step !== 'object') return String(step);
  if ('key' in step) return step.key;
  return isObject(step.item) ? Object.values(step.item).join('/') : String(step.item);
}

export const indexOfItem = (list: Json | undefined, item: Json): number | undefined =>
  pairByKey(Object.keys(objectOf(item)), [item], arrayOf(list))[0];

/** The path to an entry. Working out an item's key can cost a digest, and most paths are never read, so it is put off. */
export const entryPath = (path: FieldPath, key: string | (() => string | undefined)): FieldPath => [
  ...path,
  typeof key === 'string' ? {key} : new DeferredKey(key),
];

class DeferredKey {
  constructor(private readonly compute: () => string | undefined) {}

  get key(): string {
    return String(this.compute());
  }
}

const sameStep = (a: PathStep, b: PathStep) =>
  stepText(a) === stepText(b) || (a === EVERY && typeof b === 'number') || (b === EVERY && typeof a === 'number');

export const namesItem = (step: PathStep, item: Json, index: number): boolean =>
  sameStep(step, index) || stepText(step) === textIn(item, 'name');

/** Whether one path leads into the other, or they are the same. */
export const overlap = (a: FieldPath, b: FieldPath): boolean => a.every((step, i) => sameStep(step, b[i] ?? step));

export const overlapsAny = (path: FieldPath, others: readonly FieldPath[]): boolean =>
  others.some((other) => overlap(other, path));

/** In a list, a key stands for the item of that name. */
export function stepInto(json: Json | undefined, step: PathStep): Json | undefined {
  if (typeof step !== 'object') return dig(json, step);
  if ('item' in step) return dig(json, indexOfItem(json, step.item) ?? -1);
  return Array.isArray(json) ? json.find((item) => textIn(item, 'name') === step.key) : dig(json, step.key);
}

export const follow = (json: Json | undefined, path: FieldPath): Json | undefined => path.reduce(stepInto, json);

/** Every value that a user's path names. A list's item may be given by its name, and its index as `.0`. */
export function valuesAt(json: Json | undefined, [step, ...rest]: FieldPath): Json[] {
  if (json == null) return [];
  if (step === undefined) return [json];
  if (Array.isArray(json)) return json.flatMap((item, i) => (namesItem(step, item, i) ? valuesAt(item, rest) : []));
  return valuesAt(dig(json, stepText(step)), rest);
}

/** A copy with another value at a path that exists. Removing a list's item leaves null, so that no other moves. */
export function withValue(
  json: Json | undefined,
  [step, ...rest]: FieldPath,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  if (Array.isArray(json)) return json.map((item, i) => (i === step ? (withValue(item, rest, value) ?? null) : item));
  const key = stepText(step);
  if (!isObject(json) || (rest.length && own(json, key) == null)) return json;
  const changed = {...json, [key]: withValue(own(json, key), rest, value)};
  return Object.fromEntries(Object.entries(changed).filter(([, item]) => item !== undefined));
}

/** The value that `before` has for a path into `after`. An item with a name may have moved within its list. */
export function counterpart(
  before: Json | undefined,
  after: Json | undefined,
  [step, ...rest]: FieldPath,
): Json | undefined {
  if (step === undefined) return before;
  const next = stepInto(after, step);
  const name = typeof step === 'number' && textIn(next, 'name');
  const hasMoved = name && textIn(stepInto(before, step), 'name') !== name;
  return counterpart(stepInto(before, hasMoved ? {key: name} : step), next, rest);
}

/** Terraform's paths name an item by one key. */
export const asAttributeStep = (step: PathStep): Exclude<PathStep, ItemStep> =>
  typeof step === 'object' ? {key: stepText(step)} : step;
