// Sets of fields, in the notation of `managedFields`: `f:NAME` is a field, `k:{…}` and `v:…` are list items, and `.` is
// the place itself.
import {parseExactly} from '../support/exact-json.ts';
import {
  canonicalJson,
  cloneJson,
  dig,
  isEmptyObject,
  isObject,
  objectOf,
  own,
  sameJson,
  type Json,
  type JsonObject,
} from '../support/json.ts';

export type FieldSet = JsonObject;

/** A set that ends here. The value at this place is owned as a whole, or was written empty. */
export const isLeaf: (fields: FieldSet) => boolean = isEmptyObject;

export const hasChildren = (fields: FieldSet): boolean => Object.keys(fields).some((step) => step !== '.');

const stepsOf = (fields: FieldSet) => Object.entries(fields).map(([step, below]) => [step, objectOf(below)] as const);

interface ItemIndex {
  /** The fields that tell the items apart. A list of scalars has none. */
  keyNames: string[];
  steps: Map<string, {step: string; key: Json}>;
}

const itemIndexes = new WeakMap<FieldSet, ItemIndex>();

function itemIndexOf(fields: FieldSet): ItemIndex {
  let index = itemIndexes.get(fields);
  if (!index) {
    const items = Object.keys(fields)
      .filter((step) => /^[kv]:/.test(step))
      .map((step) => ({step, key: parseExactly(step.slice(2))}));
    const keyNames = new Set(items.flatMap(({step, key}) => (step.startsWith('k') ? Object.keys(objectOf(key)) : [])));
    index = {keyNames: [...keyNames], steps: new Map(items.map((item) => [canonicalJson(item.key), item]))};
    itemIndexes.set(fields, index);
  }
  return index;
}

/** The fields by which a set tells a list's items apart: none for a set of scalars, undefined if it names no item. */
export function listKeysIn(fields: FieldSet): string[] | undefined {
  const {keyNames, steps} = itemIndexOf(fields);
  return steps.size ? keyNames : undefined;
}

/** The steps that name a list item. There can be several if it lacks a key field, whose default only the server knows. */
export function stepsNaming(fields: FieldSet, item: Json): string[] {
  const {keyNames, steps} = itemIndexOf(fields);
  const given = keyNames.filter((name) => dig(item, name) !== undefined);
  if (given.length === keyNames.length) {
    const key = keyNames.length ? Object.fromEntries(keyNames.map((name) => [name, dig(item, name)])) : item;
    const found = steps.get(canonicalJson(key));
    return found ? [found.step] : [];
  }
  if (!isObject(item)) return [];
  return [...steps.values()]
    .filter(({key}) => given.every((name) => sameJson(item[name], dig(key, name))))
    .map(({step}) => step);
}

/** The parts of a value that a set names, each with its step. */
function partsOf(json: Json | undefined, fields: FieldSet): [string, Json][] {
  if (Array.isArray(json))
    return json.flatMap((item) => stepsNaming(fields, item).map((step): [string, Json] => [step, item]));
  return Object.entries(objectOf(json)).flatMap(([name, part]): [string, Json][] =>
    part !== undefined && `f:${name}` in fields ? [[`f:${name}`, part]] : [],
  );
}

export const fieldAt = ([step, ...rest]: readonly string[]): FieldSet =>
  step === undefined ? {} : {[`f:${step}`]: fieldAt(rest)};

export function union(a: FieldSet, b: FieldSet): FieldSet {
  const all = {...a};
  for (const [step, below] of stepsOf(b)) {
    const ours = objectOf(a[step]);
    // A leaf stands for the place itself, which beside children is spelled ".".
    const place: FieldSet = step in a && isLeaf(ours) !== isLeaf(below) ? {'.': {}} : {};
    all[step] = {...place, ...union(ours, below)};
  }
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

/** The fields of a set that an object names: what applying that object would own. */
export function namedBy(fields: FieldSet, json: Json | undefined, isItem = false): FieldSet {
  const named: FieldSet = isItem && '.' in fields ? {'.': {}} : {};
  for (const [step, part] of partsOf(json, fields)) {
    const below = objectOf(fields[step]);
    const inner = namedBy(below, part, step.startsWith('k:'));
    const isWhole = isLeaf(below) || (isObject(part) && isEmptyObject(part));
    if (isWhole || !isLeaf(inner)) named[step] = union(objectOf(named[step]), inner);
  }
  return named;
}

/**
 * The fields of a set that one object names and the next does not, with all that lies below them. With `wholeMaps`, a
 * dropped map goes with the claim to the map itself.
 */
export function droppedBetween(
  fields: FieldSet,
  before: Json | undefined,
  after: Json | undefined,
  wholeMaps = false,
): FieldSet {
  const dropped: FieldSet = {};
  const staying = new Map(partsOf(after, fields).toReversed());
  for (const [step, was] of partsOf(before, fields).toReversed()) {
    const [below, is] = [objectOf(fields[step]), staying.get(step)];
    // Of a map that others also write to, only the keys that were named go.
    const isWhole = is === undefined && (wholeMaps || isLeaf(below) || !step.startsWith('f:'));
    const inner = isWhole ? below : droppedBetween(below, was, is, wholeMaps);
    if (isWhole || !isLeaf(inner)) dropped[step] = inner;
  }
  return dropped;
}

/** A copy of the part of a value that a set covers. `others` are the sets of the other managers. */
export function extract(json: Json, fields: FieldSet, others: readonly FieldSet[] = []): Json {
  if (!Array.isArray(json) && !isObject(json)) return json;
  // A collection that was applied empty looks like one that is owned whole, until someone else fills it.
  if (isLeaf(fields) && !others.some(hasChildren)) return cloneJson(json);
  const below = (part: Json, step: string) =>
    extract(part, objectOf(fields[step]), others.map((other) => own(other, step)).filter(isObject));
  if (Array.isArray(json)) {
    return json.flatMap((item) =>
      stepsNaming(fields, item)
        .slice(0, 1)
        .map((step) => {
          if (step.startsWith('v:')) return item;
          const [key, part] = [objectOf(parseExactly(step.slice(2))), objectOf(below(item, step))];
          // A key field that was left to its default stays out, but an item needs some key.
          return Object.keys(key).some((name) => name in part) ? part : {...key, ...part};
        }),
    );
  }
  // A template's metadata is never owned whole: it was written empty, and the server filled it.
  const isEmptyMetadata = (step: string) =>
    step === 'f:metadata' && isObject(json.spec) && isLeaf(objectOf(fields[step]));
  return Object.fromEntries(
    partsOf(json, fields).map(([step, part]) => [step.slice(2), isEmptyMetadata(step) ? {} : below(part, step)]),
  );
}
