// Paths into an object.
import {dig, isObject, own, textIn, type Json} from '../support/json.ts';

/** A field or map key, a list index, or the key of a map entry or list item. */
export type Step = string | number | {readonly key: string};
export type FieldPath = readonly Step[];

/** The step `[*]`, which stands for every item of a list. */
export const EVERY = -1;

const STEP = /\.([^\s.[\]"]+)|\[\s*(?:(\d+)|(\*)|("(?:[^"\\\n]|\\["\\])*"))\s*\]/y;

/** Reads a path as users write it: `spec.ports[0].name` or `metadata.labels["example.com/tier"]`. Undefined if it is none. */
export function parsePath(text: string): FieldPath | undefined {
  const source = `.${text.trim()}`;
  const path: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < source.length;) {
    const match = STEP.exec(source);
    if (!match) return undefined;
    const [, name, index, every, quoted = ''] = match;
    path.push(name ?? (every ? EVERY : index ? Number(index) : quoted.slice(1, -1).replace(/\\(.)/g, '$1')));
  }
  return path;
}

export const parsePaths = (texts: readonly string[]): FieldPath[] =>
  texts.map(parsePath).filter((path) => path !== undefined);

/** Reads a path as the server writes it in a refusal, with keys in brackets and no quotes. */
export const parseApiPath = (text: string): FieldPath =>
  [...text.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g)].map(
    ([, index, key = '', name]) => name ?? (index ? Number(index) : {key}),
  );

/** Writes a path as the server does, such as `spec.containers[app].image`. Private state holds paths in this form. */
export function formatApiPath(path: FieldPath): string {
  let text = '';
  for (const step of path) text += typeof step === 'string' ? (text ? `.${step}` : step) : `[${stepText(step)}]`;
  return text;
}

/** For paths that `formatApiPath` wrote. */
export const isAtOrBelow = (path: string, ancestor: string): boolean =>
  path.startsWith(ancestor) && (path.length === ancestor.length || '.['.includes(path.charAt(ancestor.length)));

export const stepText = (step: Step): string => (typeof step === 'object' ? step.key : String(step));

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

const sameStep = (a: Step, b: Step) =>
  stepText(a) === stepText(b) || (a === EVERY && typeof b === 'number') || (b === EVERY && typeof a === 'number');

/** Whether one path leads into the other, or they are the same. */
export const overlap = (a: FieldPath, b: FieldPath): boolean => a.every((step, i) => sameStep(step, b[i] ?? step));

export const overlapsAny = (path: FieldPath, others: readonly FieldPath[]): boolean =>
  others.some((other) => overlap(other, path));

/** In a list, a key stands for the item of that name. */
export function stepInto(json: Json | undefined, step: Step): Json | undefined {
  if (typeof step === 'object' && Array.isArray(json)) return json.find((item) => textIn(item, 'name') === step.key);
  return dig(json, typeof step === 'object' ? step.key : step);
}

export const follow = (json: Json | undefined, path: FieldPath): Json | undefined => path.reduce(stepInto, json);

/** Every value that a user's path names. A list's index may be spelled `.0`. */
export function valuesAt(json: Json | undefined, [step, ...rest]: FieldPath): Json[] {
  if (json == null) return [];
  if (step === undefined) return [json];
  if (Array.isArray(json)) return json.flatMap((item, i) => (sameStep(step, i) ? valuesAt(item, rest) : []));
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
