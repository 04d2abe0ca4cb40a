// The values that a patch took over, which go back when it gives the entries up. All of it is pure.
import * as z from 'zod/mini';
import {droppedBetween, subtract} from '../../objects/field-set.ts';
import {appliedEntry, managedFieldsOf, storableManagedFields} from '../../objects/managers.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../objects/object.ts';
import {appliedBy, Ownership} from '../../objects/ownership.ts';
import {entryPath, formatApiPath} from '../../objects/path.ts';
import {digest} from '../../support/digest.ts';
import {cloneJson, isObject, objectOf, omit, own, type Json, type JsonObject} from '../../support/json.ts';
import {lazy} from '../../support/lazy.ts';
import {parts} from '../../terraform/stored.ts';
import {givenBack} from './earlier/owners.ts';
import {
  allIn,
  asFoundIn,
  byKey,
  entriesWhere,
  isKeyedList,
  keysAt,
  leavingEntries,
  replaceEntries,
  withEntries,
  type Entries,
  type EntriesChange,
} from './entries.ts';

export const displacedSchema = lazy(() => {
  const {json, text} = parts();
  return z.object({
    value: json,
    /** Whose it was, if anybody's. */
    owner: z.optional(z.object({manager: text, operation: text})),
    /** A digest of the value that the patch wrote. Another manager's newer one stays. */
    wrote: z.string(),
  });
});

export type Displaced = z.infer<ReturnType<typeof displacedSchema>>;

/** By the path of the entry. */
export type PatchRecord = Readonly<Record<string, Displaced>>;

export const locationOf = ({path}: Entries, key: string) => formatApiPath(entryPath(path, key));

/** Each entry with what the object has for it. */
export const eachIn = (live: KubeObject, places: readonly Entries[]) =>
  places.flatMap((place) => {
    const all = allIn(live, place);
    return [...byKey(place).keys()].map((key) => ({
      place,
      key,
      location: locationOf(place, key),
      value: all.get(key) ?? null,
    }));
  });

/** The entry of the managed fields that holds an entry's value, as against the name of a list item. */
function ownerOf(
  live: KubeObject,
  place: Entries,
  key: string,
  value: Json,
  except?: ManagedFieldsEntry,
): ManagedFieldsEntry | undefined {
  const paths = Array.isArray(place.entries)
    ? Object.keys(omit(objectOf(value), ['name'])).map((field) => [{key}, field])
    : [[key]];
  return managedFieldsOf(live).find((entry) => {
    const ownership = Ownership.of({metadata: {managedFields: [entry]}});
    // A manager that has lost all its keys of a map still owns the map, which looks like owning every key.
    return entry !== except && paths.some((path) => ownership.at([...place.path, ...path]).isExplicit);
  });
}

/** Whether these managers own all of an entry's value. One that lost a variable's source still owns the bare `valueFrom`. */
function ownsValue(ownership: Ownership, place: Entries, key: string, value: Json): boolean {
  const paths = Array.isArray(place.entries)
    ? Object.entries(omit(objectOf(value), ['name'])).flatMap(([field, part]) =>
        isObject(part) ? Object.keys(part).map((inner) => [{key}, field, inner]) : [[{key}, field]],
      )
    : [[key]];
  return paths.length > 0 && paths.every((path) => ownership.at([...place.path, ...path]).isExplicit);
}

/** Whether an entry holds a value of the patch's own, and no other manager has written that value since. */
function holdsOurs(live: KubeObject, place: Entries, key: string, value: Json, manager: string, known: Displaced) {
  const ours = appliedEntry(live, manager);
  if (ownsValue(Ownership.of(live, ours), place, key, value)) return false;
  if (digest(value) === known.wrote) return true;
  // An update that was killed left a value that the record lacks. Where a manifest shares our manager, it may be that one's.
  const mayBeOthers = place.atomic || known.owner?.manager === manager || ownerOf(live, place, key, value, ours);
  return !mayBeOthers && ownerOf(live, place, key, value) !== undefined;
}

/** A variable without a value has nothing to own but its name. */
const isBareItemOf = (applied: JsonObject, place: Entries, key: string, value: Json) =>
  isKeyedList(place) && Object.keys(objectOf(value)).length === 1 && allIn(applied, place).has(key);

/** The record after a write that made `stored` of `live`. */
export function recordDisplaced(
  {before, after}: EntriesChange,
  live: KubeObject,
  stored: KubeObject,
  manager: string,
  earlier: PatchRecord,
): PatchRecord {
  const record: Record<string, Displaced> = {};
  const [ours, applied] = [appliedEntry(live, manager), appliedBy(live, manager)];
  for (const place of after) {
    const [had, was, is] = [keysAt(before, place), allIn(live, place), allIn(stored, place)];
    for (const key of byKey(place).keys()) {
      const [location, value, wrote] = [locationOf(place, key), was.get(key), digest(is.get(key))];
      if (value === undefined) continue;
      const known = own(earlier, location);
      const other = place.atomic ? undefined : ownerOf(live, place, key, value, ours);
      const owner = place.atomic ? undefined : (other ?? ownerOf(live, place, key, value));
      // A value that is shared with its owner stays by itself. One that nobody owns would go with the patch.
      const isTakenOver =
        digest(value) === wrote
          ? !had.has(key) && !owner && !isBareItemOf(applied, place, key, value)
          : !had.has(key) || other || known;
      if (known && holdsOurs(live, place, key, value, manager, known)) record[location] = {...known, wrote};
      else if (isTakenOver)
        record[location] = {value, wrote, owner: owner && {manager: owner.manager, operation: owner.operation}};
    }
  }
  return record;
}

/** The part of a record that is about these entries. */
export function recordAbout(places: readonly Entries[], record: PatchRecord): PatchRecord {
  const locations = places.flatMap((place) => [...byKey(place).keys()].map((key) => locationOf(place, key)));
  return Object.fromEntries(Object.entries(record).filter(([location]) => locations.includes(location)));
}

/**
 * The items of an atomic list that are given up and were taken over. They hold the earlier value again or someone's newer
 * one, and no owner would keep either in the list.
 */
export const atomicItemsToKeep = (change: EntriesChange, record: PatchRecord): Entries[] =>
  leavingEntries(change).map((place) =>
    entriesWhere(place, (key) => place.atomic && own(record, locationOf(place, key))),
  );

export interface Restored extends Entries, Pick<Displaced, 'owner'> {}

/** For each entry that is given up and still holds what the patch wrote, the value to put back. */
export function entriesToRestore(
  change: EntriesChange,
  live: KubeObject,
  manager: string,
  record: PatchRecord,
): Restored[] {
  return leavingEntries(change).flatMap((place) =>
    [...byKey(asFoundIn(live, place))].flatMap(([key, found]) => {
      const displaced = own(record, locationOf(place, key));
      if (!displaced) return [];
      const isOurs = holdsOurs(live, place, key, found, manager, displaced);
      // An attempt that was cut short may have put the value back already.
      if (!isOurs && digest(found) !== digest(displaced.value)) return [];
      return [{...withEntries(place, [[key, displaced.value]]), owner: displaced.owner}];
    }),
  );
}

/** The list items that are given up and hold another's newer value. The server would remove them with our claim to their name. */
export function itemsEditedByOthers(change: EntriesChange, live: KubeObject, manager: string): Restored[] {
  const ours = appliedEntry(live, manager);
  const others = Ownership.of(live, ours);
  return leavingEntries(change)
    .filter(isKeyedList)
    .flatMap((place) =>
      [...byKey(asFoundIn(live, place))].flatMap(([key, item]) => {
        const owner = ownerOf(live, place, key, item, ours);
        if (!owner || others.at([...place.path, {key}, 'name']).isExplicit) return [];
        return [{...withEntries(place, [[key, item]]), owner: {manager: owner.manager, operation: owner.operation}}];
      }),
    );
}

/** The managed fields in which restored entries have passed from our manager to their earlier owners. */
export function returnedToOwners(
  live: KubeObject,
  restored: readonly Restored[],
  manager: string,
): ManagedFieldsEntry[] {
  const entries = cloneJson(managedFieldsOf(live));
  const ours = appliedEntry({metadata: {managedFields: entries}}, manager) ?? {};
  const applied = appliedBy(live, manager);
  const owners: ManagedFieldsEntry[] = [];
  for (const place of restored) {
    const without = replaceEntries(applied, {before: [place], after: []}, Ownership.of({}));
    const fields = droppedBetween(ours.fieldsV1 ?? {}, applied, without);
    ours.fieldsV1 = subtract(ours.fieldsV1 ?? {}, fields);
    if (place.owner)
      owners.push({...place.owner, apiVersion: live.apiVersion, fieldsType: 'FieldsV1', fieldsV1: fields});
  }
  return storableManagedFields(givenBack(entries, owners));
}
