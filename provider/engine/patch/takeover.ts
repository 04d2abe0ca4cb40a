// An apply removes only what its manager alone owns. These find what a patch must first make its own. All of it is pure.
import {droppedBetween, isLeaf, subtract, union, type FieldSet} from '../../objects/field-set.ts';
import {appliedEntry, managedFieldsOf, storableManagedFields} from '../../objects/managers.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../objects/object.ts';
import {Ownership} from '../../objects/ownership.ts';
import {own} from '../../support/json.ts';
import {locationOf, type PatchRecord} from './displaced.ts';
import {asFoundIn, byKey, replaceEntries, withEntries, type Entries} from './entries.ts';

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
      return withEntries(
        place,
        [...byKey(asFoundIn(live, place))].filter(([key]) => isUnowned(key) && isOurs(key)),
      );
    });
  return places.filter((place) => byKey(place).size);
}

/**
 * The managed fields in which our manager owns what others have in our list items and we lack, such as the `valueFrom`
 * of a variable that gets a `value`. Undefined if there is nothing of the sort.
 */
export function withOtherArmsTaken(
  wanted: readonly Entries[],
  live: KubeObject,
  manager: string,
): ManagedFieldsEntry[] | undefined {
  const lists = wanted.filter(({entries, atomic}) => Array.isArray(entries) && !atomic);
  const replaced = replaceEntries(live, {before: [], after: lists}, Ownership.of({}));
  const ours = appliedEntry(live, manager);
  let taken: FieldSet = {};
  const others = managedFieldsOf(live)
    .filter((entry) => entry !== ours)
    .map((entry) => {
      const fields = droppedBetween(entry.fieldsV1 ?? {}, live, replaced);
      taken = union(taken, fields);
      return {...entry, fieldsV1: subtract(entry.fieldsV1 ?? {}, fields)};
    });
  if (isLeaf(taken)) return undefined;
  const mine = {manager, operation: 'Apply', apiVersion: live.apiVersion, fieldsType: 'FieldsV1', ...ours};
  return storableManagedFields([{...mine, fieldsV1: union(ours?.fieldsV1 ?? {}, taken)}, ...others]);
}
