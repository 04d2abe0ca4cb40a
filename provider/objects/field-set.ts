// Sets of fields, in the notation of `managedFields`.
import {arrayOf, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../support/json.ts';

export type FieldSet = JsonObject;

export const isLeaf = (fields: FieldSet): boolean => Object.keys(fields).length === 0;

/** Whether a step of a field set, `k:{…}` or `v:…`, names this list item. */
export function namesItem(step: string, item: Json | undefined): boolean {
  if (step.startsWith('v:')) return sameJson(JSON.parse(step.slice(2)) as Json, item);
  if (!step.startsWith('k:') || !isObject(item)) return false;
  // A key field that the item lacks has its default, which only the server knows.
  const key = Object.entries(JSON.parse(step.slice(2)) as JsonObject);
  return key.every(([name, value]) => item[name] === undefined || sameJson(item[name], value));
}

const stepsOf = (fields: FieldSet) => Object.entries(fields).map(([step, below]) => [step, objectOf(below)] as const);

export const fieldAt = ([step, ...rest]: readonly string[]): FieldSet =>
  step === undefined ? {} : {[`f:${step}`]: fieldAt(rest)};

export function union(a: FieldSet, b: FieldSet): FieldSet {
  const all = {...a};
  for (const [step, below] of stepsOf(b)) all[step] = union(objectOf(a[step]), below);
  return all;
}

export function subtract(from: FieldSet, taken: FieldSet): FieldSet {
  const left: FieldSet = {};
  for (const [step, below] of stepsOf(from)) {
    const rest = step in taken ? subtract(below, objectOf(taken[step])) : below;
    if (!(step in taken) || !isLeaf(rest)) left[step] = rest;
  }
  return left;
}

function partsAt(json: Json | undefined, step: string): Json[] {
  if (!step.startsWith('f:')) return arrayOf(json).filter((item) => namesItem(step, item));
  const part = own(objectOf(json), step.slice(2));
  return part === undefined ? [] : [part];
}

/** The fields of a set that an object names: what applying that object would own. */
export function namedBy(fields: FieldSet, json: Json | undefined, isItem = false): FieldSet {
  const named: FieldSet = isItem && '.' in fields ? {'.': {}} : {};
  for (const [step, below] of stepsOf(fields)) {
    for (const part of partsAt(json, step)) {
      const inner = namedBy(below, part, step.startsWith('k:'));
      const isWhole = isLeaf(below) || (isObject(part) && isLeaf(part) && '.' in below);
      if (isWhole || !isLeaf(inner)) named[step] = union(objectOf(named[step]), inner);
    }
  }
  return named;
}

/** The fields of a set that one object names and the next does not, with all that lies below them. */
export function droppedBetween(fields: FieldSet, before: Json | undefined, after: Json | undefined): FieldSet {
  const dropped: FieldSet = {};
  for (const [step, below] of stepsOf(fields)) {
    const [[was], [is]] = [partsAt(before, step), partsAt(after, step)];
    if (was === undefined) continue;
    // Of a map that others also write to, only the keys that were named go.
    const isWhole = is === undefined && (isLeaf(below) || !step.startsWith('f:'));
    const inner = isWhole ? below : droppedBetween(below, was, is);
    if (isWhole || !isLeaf(inner)) dropped[step] = inner;
  }
  return dropped;
}

/** The part of an object that a set covers. */
export function extract(json: Json, fields: FieldSet): Json {
  if (isLeaf(fields) || typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) {
    return json.flatMap((item) => {
      const found = stepsOf(fields).find(([step]) => namesItem(step, item));
      return found ? [extract(item, found[1])] : [];
    });
  }
  const covered = Object.entries(json).filter(([key]) => `f:${key}` in fields);
  return Object.fromEntries(
    covered.map(([key, value = null]) => {
      const below = objectOf(fields[`f:${key}`]);
      // A template's metadata is never owned whole: it was written empty, and the server filled it.
      return [
        key,
        key === 'metadata' && isObject(value) && isLeaf(below) && isObject(json.spec) ? {} : extract(value, below),
      ];
    }),
  );
}
