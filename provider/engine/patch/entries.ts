// The places in an object where a patch keeps its entries. All of it is pure.
import {Ownership} from '../../objects/ownership.ts';
import {follow, formatApiPath, stepInto, stepText, type FieldPath, type PathStep} from '../../objects/path.ts';
import {arrayOf, cloneJson, dig, isObject, objectOf, put, type Json, type JsonObject} from '../../support/json.ts';

/** A map or a list, and the entries that one patch has in it. */
export interface Entries {
  path: FieldPath;
  /** A list's items are told apart by `name`, unless it is `atomic`. */
  entries: JsonObject | JsonObject[];
  /** For a list that the API owns as one value, so that the server judges no conflict between its items. */
  atomic?: {noun: string; keyOf(item: JsonObject): string; same(a: JsonObject, b: JsonObject): boolean};
}

export interface EntriesChange {
  before: readonly Entries[];
  after: readonly Entries[];
}

const nameOf = (item: Json | undefined) => String(dig(item, 'name'));

/** The values by key. */
export function byKey({entries, atomic}: Pick<Entries, 'entries' | 'atomic'>): Map<string, Json> {
  if (!Array.isArray(entries)) return new Map(Object.entries(entries).map(([key, value = null]) => [key, value]));
  return new Map(entries.map((item) => [(atomic?.keyOf ?? nameOf)(item), item]));
}

/** All that an object has in that place. */
export function allIn(object: JsonObject, place: Entries): Map<string, Json> {
  const found = follow(object, place.path);
  return byKey({...place, entries: Array.isArray(place.entries) ? arrayOf(found).filter(isObject) : objectOf(found)});
}

export const withEntries = <T extends Entries>(place: T, values: Iterable<readonly [string, Json]>): T => ({
  ...place,
  entries: Array.isArray(place.entries) ? [...values].map(([, item]) => objectOf(item)) : Object.fromEntries(values),
});

export const entriesWhere = (place: Entries, test: (key: string, value: Json) => unknown): Entries =>
  withEntries(
    place,
    [...byKey(place)].filter(([key, value]) => test(key, value)),
  );

/** The entries that an object has under the same keys. Only the order of an atomic list's items means nothing. */
export function asFoundIn<T extends Entries>(object: JsonObject, place: T): T {
  const [ours, found] = [byKey(place), allIn(object, place)];
  const keys = place.atomic
    ? [...ours.keys()].filter((key) => found.has(key))
    : [...found.keys()].filter((key) => ours.has(key));
  return withEntries(
    place,
    keys.map((key) => [key, found.get(key) ?? null]),
  );
}

export const keysAt = (places: readonly Entries[], {path}: Entries): Set<string> =>
  new Set(
    places.flatMap((place) => (formatApiPath(place.path) === formatApiPath(path) ? [...byKey(place).keys()] : [])),
  );

/** The entries of `before` that `after` lacks. */
export const leavingEntries = ({before, after}: EntriesChange): Entries[] =>
  before.map((place) => {
    const staying = keysAt(after, place);
    return entriesWhere(place, (key) => !staying.has(key));
  });

/**
 * Changes what a manager applies: the entries of `before` go and those of `after` come. The rest stays, since it belongs
 * to other patches that share the manager. `others` is the ownership of everyone else.
 */
export function replaceEntries(applied: JsonObject, change: EntriesChange, others: Ownership): JsonObject {
  const next = cloneJson(applied);
  for (const place of change.after) if (byKey(place).size) addEntries(next, place);
  for (const place of leavingEntries(change)) {
    for (const key of byKey(place).keys()) dropEntry(follow(next, place.path), {key});
    releaseEmpty(next, place.path, others);
  }
  return next;
}

function addEntries(object: JsonObject, {path, entries}: Entries): void {
  const holder = path.reduce<Json>((parent, step, i) => {
    const found = stepInto(parent, step);
    if (found != null) return found;
    const isList = i === path.length - 1 ? Array.isArray(entries) : typeof path[i + 1] !== 'string';
    const made = typeof step === 'string' ? (isList ? [] : {}) : {name: stepText(step)};
    if (typeof step === 'string') objectOf(parent)[step] = made;
    else arrayOf(parent).push(made);
    return made;
  }, object);
  if (Array.isArray(entries)) return addInOrder(arrayOf(holder), entries);
  for (const [key, value] of Object.entries(entries)) put(objectOf(holder), key, value);
}

/** Ours follow the configured order, in the places that they hold now, so that other items do not move. */
function addInOrder(list: Json[], items: readonly JsonObject[]): void {
  const [ours, unplaced] = [new Set(items.map(nameOf)), [...items]];
  list.forEach((item, i) => {
    if (ours.has(nameOf(item))) list[i] = unplaced.shift() ?? item;
  });
  list.push(...unplaced);
}

function dropEntry(parent: Json | undefined, step: PathStep): void {
  if (!Array.isArray(parent)) return void delete objectOf(parent)[stepText(step)];
  const index = parent.findIndex((item) => nameOf(item) === stepText(step));
  if (index >= 0) parent.splice(index, 1);
}

/** Lets go of the maps and items that only led to our entries. One that nobody else owns is kept, or the server would remove it whole. */
function releaseEmpty(parent: Json | undefined, [step, ...rest]: FieldPath, others: Ownership): void {
  const child = step && stepInto(parent, step);
  if (!step || !child) return;
  const holders = others.at([step]);
  releaseEmpty(child, rest, holders);
  if (holders.isExplicit && Object.keys(child).length === (typeof step === 'string' ? 0 : 1)) dropEntry(parent, step);
}

export const isKeyedList = ({entries, atomic}: Entries) => Array.isArray(entries) && !atomic;
