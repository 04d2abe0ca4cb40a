// Finds what an update added to an object when its run was killed before it saved state. No manifest in state names those
// fields, so without this a plan that takes the edit back would be empty.
import {contentOf, holdsEntries} from '../../objects/content.ts';
import {extract, hasChildren, listKeysIn, stepsNaming, type FieldSet} from '../../objects/field-set.ts';
import {pairByKey} from '../../objects/list-items.ts';
import {appliedEntry, managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {formatApiPath, type FieldPath} from '../../objects/path.ts';
import {sensitivePaths, withoutSensitive} from '../../objects/sensitive.ts';
import {digest} from '../../support/digest.ts';
import {arrayOf, dig, isObject, objectOf, own, type Json, type JsonObject} from '../../support/json.ts';
import type {ApplyOptions} from './options.ts';

/** What our manager owned after the last write that reached state. */
export interface SavedOwnership {
  /** A digest of its entry in the managed fields. */
  entry: string;
  /** Hashes of the paths that it owned beyond the manifest, such as the defaults in a list that is owned whole. */
  beyond: readonly string[];
}

interface Place {
  path: FieldPath;
  ours: FieldSet;
  others: FieldSet[];
}

/** The items of a list share their hashes, which keeps the record short. */
const hashOf = (path: FieldPath) => digest(path.filter((step) => typeof step === 'string') as Json, 4);

const entryDigest = (live: KubeObject, manager: string) => {
  const entry = appliedEntry(live, manager);
  return entry && digest([entry.time ?? null, entry.fieldsV1 ?? null], 6);
};

export function savedOwnership(manifest: JsonObject, live: KubeObject, manager: string): SavedOwnership | undefined {
  const entry = entryDigest(live, manager);
  if (!entry) return undefined;
  const beyond = new Set<string>();
  withOwned(manifest, contentOf(live), rootOf(live, manager), (path) => Boolean(beyond.add(hashOf(path))));
  return {entry, beyond: [...beyond]};
}

/** The manifest with what our manager has added since `saved`, which is the very same one if there is nothing. */
export function withUnsavedAdditions(
  manifest: JsonObject,
  live: KubeObject,
  options: ApplyOptions,
  saved: SavedOwnership,
): JsonObject {
  const entry = entryDigest(live, options.manager);
  if (!entry || entry === saved.entry) return manifest;
  const shown = withoutSensitive(contentOf(live), sensitivePaths(options.sensitivePaths, live), manifest);
  const isNew = (path: FieldPath) => !saved.beyond.includes(hashOf(path));
  return objectOf(withOwned(manifest, shown, rootOf(live, options.manager), isNew));
}

function rootOf(live: KubeObject, manager: string): Place {
  const entry = appliedEntry(live, manager);
  const others = managedFieldsOf(live).flatMap((other) => (other === entry ? [] : [other.fieldsV1 ?? {}]));
  return {path: [], ours: entry?.fieldsV1 ?? {}, others};
}

/** Undefined if our manager does not own that part. Inside a value that is owned whole, it owns every part. */
function below({path, ours, others}: Place, key: string | number, step: string | undefined): Place | undefined {
  if (!hasChildren(ours)) return {path: [...path, key], ours: {}, others: []};
  const fields = step && own(ours, step);
  if (!step || !isObject(fields)) return undefined;
  return {path: [...path, key], ours: fields, others: others.map((other) => own(other, step)).filter(isObject)};
}

/** Partial resources write here under the same manager, and their entries look no different. */
const isOpenToPartials = (path: FieldPath) => holdsEntries(path) || formatApiPath(path) === 'spec.taints';

type Takes = (path: FieldPath) => boolean;

/** `written` with each part of `live` that it lacks, that only our manager owns, and that `takes` agrees to. */
function withOwned(written: Json | undefined, live: Json | undefined, place: Place, takes: Takes): Json | undefined {
  const isWhole = !hasChildren(place.ours);
  if (live == null || isOpenToPartials(place.path) || (isWhole && place.others.length)) return written;
  if (written == null && isWhole) return takes(place.path) ? live : written;
  if (isObject(live) && (written == null || isObject(written))) return withOwnedFields(written, live, place, takes);
  if (Array.isArray(live) && (written == null || Array.isArray(written)))
    return withOwnedItems(written, live, place, takes);
  return written;
}

function withOwnedFields(written: Json | undefined, live: JsonObject, place: Place, takes: Takes): Json | undefined {
  const added = Object.keys(live).flatMap((key) => {
    const [was, at] = [dig(written, key), below(place, key, `f:${key}`)];
    const is = at ? withOwned(was, live[key], at, takes) : was;
    return is === was ? [] : [[key, is] as const];
  });
  return added.length ? {...objectOf(written), ...Object.fromEntries(added)} : written;
}

function withOwnedItems(written: Json | undefined, live: Json[], place: Place, takes: Takes): Json | undefined {
  const [items, keys] = [arrayOf(written), listKeysIn(place.ours)];
  // Another length in a list that is owned whole is an edit of the list, and shows as one.
  if (!keys && items.length !== live.length) return written;
  const at = (i: number) => below(place, i, stepsNaming(place.ours, live[i] ?? null)[0]);
  const positions = keys ? pairByKey(keys, items, live) : [...items.keys()];
  const merged = items.map((item, i) => {
    const position = positions[i] ?? -1;
    const [match, inner] = [live[position], at(position)];
    if (!isObject(item) || !isObject(match) || !inner) return item;
    // A partial resource repeats an item's whole key, with the part that the manifest left to its default.
    const isNoKey: Takes = (path) => !keys?.includes(String(path[inner.path.length])) && takes(path);
    return withOwned(item, match, inner, isNoKey) ?? item;
  });
  const paired = new Set(positions);
  for (const [i, item] of live.entries()) {
    const inner = paired.has(i) || item === null ? undefined : at(i);
    if (inner && !inner.others.length && takes(inner.path)) merged.splice(i, 0, extract(item, inner.ours));
  }
  return merged.length === items.length && merged.every((item, i) => item === items[i]) ? written : merged;
}
