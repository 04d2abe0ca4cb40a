// An apply removes only what its manager alone owns. These find what a patch must first make its own. All of it is pure.
import {droppedBetween, isLeaf, subtract, union, type FieldSet} from '../../objects/field-set.ts';
import {appliedEntry, managedFieldsOf, storableManagedFields} from '../../objects/managers.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../objects/object.ts';
import {Ownership} from '../../objects/ownership.ts';
import {withoutZeros} from '../../objects/spelling.ts';
import {isObject, objectOf, own, sameJson, type Json} from '../../support/json.ts';
import {locationOf, type PatchRecord} from './displaced.ts';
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

/** The entries that are given up and that nobody owns, as after the update of a manifest that shares our manager. */
export function unownedEntries(leaving: readonly Entries[], live: KubeObject, record: PatchRecord): Entries[] {
  const ownership = Ownership.of(live);
  const places = leaving
    .filter(({atomic}) => !atomic)
    .map((place) => {
      const isUnowned = (key: string) =>
        !ownership.at([...place.path, Array.isArray(place.entries) ? {key} : key]).isExplicit;
      // What was taken over and not put back is someone's newer value.
      const isOurs = (key: string) => !own(record, locationOf(place, key));
      return entriesWhere(asFoundIn(live, place), (key) => isUnowned(key) && isOurs(key));
    });
  return places.filter((place) => byKey(place).size);
}

/** An apply removes a list with its last owned item. These are the items that nobody owns, and that would go with it. */
export function strandedItems(change: EntriesChange, live: KubeObject): Entries[] {
  const ownership = Ownership.of(live);
  return leavingEntries(change)
    .filter((place) => isKeyedList(place) && byKey(place).size && !keysAt(change.after, place).size)
    .flatMap((place) => {
      const staying = [...allIn(live, place)].filter(([key]) => !byKey(place).has(key));
      const ownersOf = (key: string) => ownership.at([...place.path, {key}]);
      // An item that is given up keeps the list too, if a second manager has it.
      const isHeld =
        staying.some(([key]) => ownersOf(key).isExplicit) ||
        [...byKey(place).keys()].some((key) => ownersOf(key).isExplicit && ownersOf(key).owners.length > 1);
      return isHeld ? [] : [withEntries(place, staying)];
    });
}

/** Our list items with the object's own spelling of a part that is owned whole, where the two differ only by a zero. */
export const inLiveSpelling = (wanted: readonly Entries[], live: KubeObject): Entries[] =>
  wanted.map((place) => {
    if (!isKeyedList(place)) return place;
    const found = allIn(live, place);
    const respelled = [...byKey(place)].map(([key, item]): [string, Json] => {
      const same = Object.entries(objectOf(found.get(key))).filter(
        ([field, value]) => isObject(value) && sameJson(withoutZeros(value), withoutZeros(own(objectOf(item), field))),
      );
      return [key, {...objectOf(item), ...Object.fromEntries(same)}];
    });
    return withEntries(place, respelled);
  });

/** For each of our list items, who owns each field that it has in the object and is to lose. */
function otherArms(place: Entries, live: KubeObject, ownership: Ownership) {
  const wanted = byKey(place);
  return [...byKey(asFoundIn(live, place))].flatMap(([key, item]) =>
    Object.keys(objectOf(item))
      .filter((field) => own(objectOf(wanted.get(key)), field) === undefined)
      .map((field) => ({key, item, field, ownership: ownership.at([...place.path, {key}, field])})),
  );
}

/** The list items, as they are now, that are to lose a field which nobody owns. */
export const withUnownedArms = (wanted: readonly Entries[], live: KubeObject): Entries[] =>
  wanted.filter(isKeyedList).flatMap((place) => {
    const arms = otherArms(place, live, Ownership.of(live)).filter(({ownership}) => !ownership.isExplicit);
    return arms.length ? [withEntries(place, new Map(arms.map(({key, item}) => [key, item])))] : [];
  });

/** A line for each field that our list items are to lose and another manager owns. The server sees no conflict in those. */
export const contestedArms = (wanted: readonly Entries[], live: KubeObject, manager: string): string[] =>
  wanted.filter(isKeyedList).flatMap((place) =>
    otherArms(place, live, Ownership.of(live, appliedEntry(live, manager)))
      .filter(({ownership}) => ownership.isExplicit)
      .map(({key, field, ownership}) => `${locationOf(place, key)}.${field}: conflict with "${ownership.owners[0]}"`),
  );

/**
 * The managed fields in which our manager owns what others have in our list items and we lack, such as the `valueFrom`
 * of a variable that gets a `value`. Undefined if there is nothing of the sort.
 */
export function withOtherArmsTaken(
  wanted: readonly Entries[],
  live: KubeObject,
  manager: string,
): ManagedFieldsEntry[] | undefined {
  const lists = wanted.filter(isKeyedList);
  const replaced = replaceEntries(live, {before: [], after: lists}, Ownership.of({}));
  const ours = appliedEntry(live, manager);
  let taken: FieldSet = {};
  const others = managedFieldsOf(live)
    .filter((entry) => entry !== ours)
    .map((entry) => {
      const fields = droppedBetween(entry.fieldsV1 ?? {}, live, replaced, true);
      taken = union(taken, fields);
      return {...entry, fieldsV1: subtract(entry.fieldsV1 ?? {}, fields)};
    });
  if (isLeaf(taken)) return undefined;
  const mine = {manager, operation: 'Apply', apiVersion: live.apiVersion, fieldsType: 'FieldsV1', ...ours};
  return storableManagedFields([{...mine, fieldsV1: union(ours?.fieldsV1 ?? {}, taken)}, ...others]);
}
