// The three-way merge for an edit that server-side apply cannot express. All of it is pure.
import {areNamed, pairByKey} from '../../objects/list-items.ts';
import {holdsEntries} from '../../objects/content.ts';
import {appliedEntry} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {Ownership} from '../../objects/ownership.ts';
import {withValue, type FieldPath, type IndexedPath} from '../../objects/path.ts';
import {includes} from '../../objects/spelling.ts';
import {
  arrayOf,
  dig,
  isEmptyObject,
  isObject,
  objectOf,
  own,
  put,
  sameJson,
  type Json,
  type JsonObject,
} from '../../support/json.ts';

/**
 * Server-side apply turns an object into null when it drops the last key that we own in it. The API's own kinds take
 * that for unset, which is right only if the object has left the manifest.
 */
export function wouldLeaveNull(before: Json | undefined, after: Json | undefined, isCustom: boolean): boolean {
  if (Array.isArray(before) && Array.isArray(after)) {
    const positions = areNamed(before, after) ? pairByKey(['name'], before, after) : [...before.keys()];
    return before.some(
      (item, i) => isObject(after[positions[i] ?? -1]) && wouldLeaveNull(item, after[positions[i] ?? -1], isCustom),
    );
  }
  if (!isObject(before)) return false;
  // Nobody owns a custom object's map that an earlier merge emptied, so an apply would not even remove that one.
  if (!isObject(after)) return isCustom && after === undefined;
  if (isEmptyObject(before)) return false;
  return (
    isEmptyObject(after) || Object.keys(before).some((key) => wouldLeaveNull(before[key], own(after, key), isCustom))
  );
}

/** Nobody owns an empty set or keyed list, so server-side apply never removes one, yet removes an object that holds nothing else. */
export const holdsEmptyList = (json: Json | undefined): boolean =>
  Array.isArray(json)
    ? !json.length || json.some(holdsEmptyList)
    : isObject(json) && Object.values(json).some(holdsEmptyList);

/** Admission adds to these at creation only, as it does a claim's protection. */
const isSharedList = (path: FieldPath) => /^metadata\.(finalizers|ownerReferences)$/.test(path.join('.'));

/** Server-side apply removes a map or list with its last owned entry, and so the entries in it that nobody owns. */
export function wouldDropEntries(
  before: Json | undefined,
  after: Json | undefined,
  live: Json | undefined,
  path: FieldPath = [],
): boolean {
  if (sameJson(before, after)) return false;
  const names = (json: Json | undefined) =>
    Array.isArray(json) ? json.map((item) => dig(item, 'name') ?? item) : Object.keys(objectOf(json));
  if (holdsEntries(path) || isSharedList(path)) {
    if (before === undefined || names(after).length) return false;
    const named = new Set(names(before));
    return names(live).some((name) => !named.has(name));
  }
  if (!Array.isArray(before))
    return Object.entries(objectOf(before)).some(([key, was]) =>
      wouldDropEntries(was, dig(after, key), dig(live, key), [...path, key]),
    );
  const [planned, found] = [after, live].map((list) => pairByKey(['name'], before, arrayOf(list)));
  return before.some((was, i) => {
    const is = dig(after, planned?.[i] ?? -1);
    return isObject(is) && wouldDropEntries(was, is, dig(live, found?.[i] ?? -1), [...path, i]);
  });
}

interface Owners {
  all: Ownership;
  others: Ownership;
}

const below = ({all, others}: Owners, key: string): Owners => ({all: all.field(key), others: others.field(key)});

export interface MergeOptions {
  manager: string;
  /** A part that leaves the manifest goes whole, with what others have put in it. */
  force?: boolean;
  derived?: readonly FieldPath[];
  /** For a list whose keys no manager has recorded: as `KindSchema.listKeysAt`, or null without a schema. */
  listKeysAt?(path: IndexedPath): JsonObject | undefined | null;
}

/** The live object with an edit, as an apply would leave it. Its managed fields must have been handed over. */
export function mergeManifest(
  before: JsonObject,
  after: JsonObject,
  live: KubeObject,
  {manager, force = false, derived = [], listKeysAt}: MergeOptions,
): KubeObject {
  function merge(was: Json | undefined, is: Json, now: Json | undefined, owners: Owners, path: IndexedPath): Json {
    if (sameJson(was, is) && includes(now, is, path)) return now ?? is;
    if (Array.isArray(is) && Array.isArray(now)) return mergeItems(arrayOf(was), is, now, owners, path);
    const isReplacedWhole = owners.all.isAtomic && !isEmptyObject(objectOf(was));
    if (!isObject(is) || !isObject(now) || isReplacedWhole) return is;
    const merged = {...now};
    for (const [key, value] of Object.entries(objectOf(was)))
      if (own(is, key) === undefined)
        put(merged, key, remainder(value, own(now, key), below(owners, key), [...path, key]));
    for (const [key, value] of Object.entries(is))
      if (value !== undefined)
        put(merged, key, merge(dig(was, key), value, own(now, key), below(owners, key), [...path, key]));
    return merged;
  }

  /** What stays of a value that has left the manifest. */
  function remainder(
    was: Json | undefined,
    now: Json | undefined,
    owners: Owners,
    path: IndexedPath,
  ): Json | undefined {
    // What admission adds to labels and annotations has no owner.
    const goesWhole = path[0] !== 'metadata' && (force || !(owners.others.owners.length || holdsEntries(path)));
    if (goesWhole && (isObject(was) || Array.isArray(was))) return undefined;
    if ((owners.all.isAtomic && !holdsEntries(path)) || !(isObject(was) || Array.isArray(was)))
      return owners.others.owners.length ? now : undefined;
    const rest = merge(was, Array.isArray(was) ? [] : {}, now, owners, path);
    return Object.keys(rest ?? {}).some((key) => dig(rest, Array.isArray(rest) ? Number(key) : key) !== undefined)
      ? rest
      : undefined;
  }

  /** Ours follow the manifest's order, and others' items hold their places among them. */
  function mergeItems(was: Json[], is: Json[], now: Json[], {all, others}: Owners, path: IndexedPath): Json[] {
    const keys = all.listKeys ?? (all.isAtomic ? undefined : unrecordedKeys(path, [was, is, now]));
    if (!keys) return is;
    const positions = pairByKey(keys, is, now);
    // Only the live item tells that a key which was left to its default is the one that is now spelled out.
    const earlier = new Map(pairByKey(keys, was, now).map((position, i) => [position, was[i]]));
    const merged = is.map((item, i) => {
      const found = now[positions[i] ?? -1] ?? null;
      return merge(earlier.get(positions[i] ?? -1), item, found, {all: all.item(found), others: others.item(found)}, [
        ...path,
        i,
      ]);
    });
    const ours = new Set(positions);
    for (const [position, item] of now.entries())
      if (!ours.has(position) && (!earlier.has(position) || others.item(item).isExplicit))
        merged.splice(position, 0, item);
    return merged;
  }

  function unrecordedKeys(path: IndexedPath, lists: Json[][]): string[] | undefined {
    // A definition's schema says nothing of metadata.
    const declared = listKeysAt && path[0] !== 'metadata' ? listKeysAt(path) : null;
    if (declared === null) return areNamed(...lists) ? ['name'] : undefined;
    return declared && Object.keys(declared);
  }

  const owners = {all: Ownership.of(live), others: Ownership.of(live, appliedEntry(live, manager))};
  const merged = merge(before, after, live, owners, []);
  return derived.reduce<Json | undefined>((json, path) => withValue(json, path, undefined), merged) as KubeObject;
}
