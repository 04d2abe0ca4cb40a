// Paths into an object, as `computed_fields`, `sensitive_fields` and `wait.fields` spell them.
import {isObject, own, type Json} from '../support/json.ts';

export type FieldPath = readonly (string | number)[];

/** The step `[*]`, which stands for every item of a list. */
export const EVERY = -1;

const STEP = /\.([^\s.[\]"]+)|\[\s*(?:(\d+)|(\*)|("(?:[^"\\\n]|\\["\\])*"))\s*\]/y;

/** Reads `spec.ports[0].name` or `metadata.labels["example.com/tier"]`; undefined if the text is no path. */
export function parsePath(text: string): FieldPath | undefined {
  const source = `.${text.trim()}`;
  const path: (string | number)[] = [];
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

const sameStep = (a: string | number, b: string | number) =>
  String(a) === String(b) || (a === EVERY && typeof b === 'number') || (b === EVERY && typeof a === 'number');

/** Whether one path leads into the other, or they are the same. */
export const overlap = (a: FieldPath, b: FieldPath): boolean => a.every((step, i) => sameStep(step, b[i] ?? step));

/** Every value that a path names. A list's index may be spelled `.0`. */
export function valuesAt(json: Json | undefined, [step, ...rest]: FieldPath): Json[] {
  if (json == null) return [];
  if (step === undefined) return [json];
  if (Array.isArray(json)) return json.flatMap((item, i) => (sameStep(step, i) ? valuesAt(item, rest) : []));
  return isObject(json) ? valuesAt(own(json, String(step)), rest) : [];
}

/** A copy with another value at a path that exists. Removing a list's item leaves null, so that no other moves. */
export function withValue(
  json: Json | undefined,
  [step, ...rest]: FieldPath,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  if (Array.isArray(json)) return json.map((item, i) => (i === step ? (withValue(item, rest, value) ?? null) : item));
  if (!isObject(json) || (rest.length && own(json, String(step)) == null)) return json;
  const changed = {...json, [step]: withValue(own(json, String(step)), rest, value)};
  return Object.fromEntries(Object.entries(changed).filter(([, item]) => item !== undefined));
}
