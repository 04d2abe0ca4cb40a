// The places in an object where partial resources keep their entries. All of it is pure.
import {arrayOf, dig, isObject, objectOf, put, type Json, type JsonObject} from '../../schema/index.ts';
import {below} from './applied.ts';

/** A field, or the item of that name in a list. */
export type Step = string | {name: string};

/** A map, or a list of named items, and the entries that one resource has in it. */
export interface Slot {
  /** The argument that holds the entries, by its name in the model. */
  field: string;
  path: readonly Step[];
  entries: JsonObject | JsonObject[];
}

const nameOf = (item: Json | undefined) => String(dig(item, 'name'));

export const keysOf = (entries: Json | undefined): string[] =>
  Array.isArray(entries) ? entries.map(nameOf) : Object.keys(objectOf(entries));

const stepInto = (value: Json | undefined, step: Step) =>
  typeof step === 'string' ? dig(value, step) : arrayOf(value).find((item) => nameOf(item) === step.name);

export const follow = (object: Json | undefined, path: readonly Step[]) => path.reduce(stepInto, object);

/** The slot with the entries that an object has under the same keys. */
export function asFoundIn(object: JsonObject, slot: Slot): Slot {
  const [keys, found] = [new Set(keysOf(slot.entries)), follow(object, slot.path)];
  const entries = Array.isArray(slot.entries)
    ? arrayOf(found)
        .filter(isObject)
        .filter((item) => keys.has(nameOf(item)))
    : Object.fromEntries(Object.entries(objectOf(found)).filter(([key]) => keys.has(key)));
  return {...slot, entries};
}

/**
 * Changes what a manager applies: the entries of `before` go and those of `after` come. The rest stays, since it belongs
 * to other resources that share the manager.
 */
export function exchange(applied: JsonObject, before: readonly Slot[], after: readonly Slot[], others: JsonObject[]) {
  const next = structuredClone(applied);
  for (const slot of after) if (keysOf(slot.entries).length) add(next, slot);
  for (const {path, entries} of before) {
    const kept = after.filter((slot) => JSON.stringify(slot.path) === JSON.stringify(path));
    const staying = new Set(kept.flatMap((slot) => keysOf(slot.entries)));
    const gone = keysOf(entries).filter((key) => !staying.has(key));
    for (const key of gone) drop(follow(next, path), Array.isArray(entries) ? {name: key} : key);
    releaseEmpty(next, path, others);
  }
  return next;
}

function add(object: JsonObject, {path, entries}: Slot): void {
  const holder = path.reduce<Json>((parent, step, i) => {
    const found = stepInto(parent, step);
    if (found != null) return found;
    const isList = i === path.length - 1 ? Array.isArray(entries) : typeof path[i + 1] !== 'string';
    const made = typeof step === 'string' ? (isList ? [] : {}) : {...step};
    if (typeof step === 'string') objectOf(parent)[step] = made;
    else arrayOf(parent).push(made);
    return made;
  }, object);
  if (Array.isArray(entries)) return addInOrder(arrayOf(holder), entries);
  for (const [key, value] of Object.entries(entries)) put(objectOf(holder), key, value);
}

/** Ours follow the configured order, in the places that they hold now, so that other items do not move. */
function addInOrder(list: Json[], items: readonly JsonObject[]): void {
  const [ours, waiting] = [new Set(items.map(nameOf)), [...items]];
  list.forEach((item, i) => {
    if (ours.has(nameOf(item))) list[i] = waiting.shift() ?? item;
  });
  list.push(...waiting);
}

function drop(parent: Json | undefined, step: Step): void {
  if (typeof step === 'string') return void delete objectOf(parent)[step];
  const index = arrayOf(parent).findIndex((item) => nameOf(item) === step.name);
  if (index >= 0) arrayOf(parent).splice(index, 1);
}

/** Lets go of what only led to our entries, unless nobody else holds it: the server would then remove it whole. */
function releaseEmpty(parent: Json | undefined, [step, ...rest]: readonly Step[], others: JsonObject[]): void {
  const child = step && stepInto(parent, step);
  if (!step || !child) return;
  const holders = below(others, typeof step === 'string' ? `f:${step}` : `k:${JSON.stringify(step)}`);
  releaseEmpty(child, rest, holders);
  if (holders.length && Object.keys(child).length === (typeof step === 'string' ? 0 : 1)) drop(parent, step);
}
