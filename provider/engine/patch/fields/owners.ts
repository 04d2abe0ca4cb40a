// A patch in an object's managed fields: whose fields it takes, and giving them back. All of it is pure.
import {isNote} from '../../../objects/added-metadata.ts';
import {isLeaf, stepsNaming, subtract, union, type FieldSet} from '../../../objects/field-set.ts';
import {managedFieldsOf, storableManagedFields} from '../../../objects/managers.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../../objects/object.ts';
import {Ownership} from '../../../objects/ownership.ts';
import type {KeyedPath} from '../../../objects/path.ts';
import {dig, isObject, objectOf, omit, own, sameJson, type Json} from '../../../support/json.ts';
import {givenBack} from '../earlier/owners.ts';
import type {PatchEdit} from './edits.ts';
import {foundAt, holdersOf, isItem, overlaps} from '../../../objects/keyed-path.ts';
import {isIntact, isPatchManager, managerOf, type FieldsRecord, type PatchedField} from './record.ts';

/** The part of a set that is at a place, or that holds it as one value; `withHolders` adds the claims to what holds it. */
function fieldsAlong(fields: FieldSet, [step, ...rest]: KeyedPath, withHolders = false): FieldSet | undefined {
  if (step === undefined) return fields;
  const name = typeof step === 'string' ? `f:${step}` : (stepsNaming(fields, step.item)[0] ?? '');
  const below = own(fields, name);
  const inner = isObject(below) && (isLeaf(below) ? below : fieldsAlong(below, rest, withHolders));
  return inner ? {...(withHolders && '.' in fields && {'.': {}}), [name]: inner} : undefined;
}

/** Its note is none of a patch's fields, and nor is a map of annotations that it has only for that. */
function withoutNoteClaims(fields: FieldSet): FieldSet {
  const metadata = objectOf(fields['f:metadata']);
  const steps = Object.keys(objectOf(metadata['f:annotations'])).filter((step) => step !== '.');
  if (!steps.length || !steps.every((step) => isNote(step.slice('f:'.length)))) return fields;
  const rest = omit(metadata, ['f:annotations']);
  return isLeaf(rest) ? omit(fields, ['f:metadata']) : {...fields, 'f:metadata': rest};
}

const patchEntriesIn = (live: KubeObject) =>
  managedFieldsOf(live)
    .filter(({manager}) => isPatchManager(manager))
    .map((entry) => ({...entry, fieldsV1: withoutNoteClaims(entry.fieldsV1 ?? {})}));

/** The entries of those who own a place, patches aside, cut down to that place. */
export const ownersOf = (live: KubeObject, at: KeyedPath): ManagedFieldsEntry[] =>
  managedFieldsOf(live).flatMap((entry) => {
    const fieldsV1 = !isPatchManager(entry.manager) && fieldsAlong(entry.fieldsV1 ?? {}, at, true);
    return fieldsV1 ? [{...omit(entry, ['time']), fieldsV1}] : [];
  });

/** The patch managers that own this very place, or a part of it. */
export const patchesAt = (live: KubeObject, at: KeyedPath): string[] =>
  patchEntriesIn(live)
    .filter((entry) => Ownership.of({metadata: {managedFields: [entry]}}).at(at).isExplicit)
    .map(({manager = ''}) => manager);

export const heldByOtherPatches = <T extends PatchEdit>(
  edits: readonly T[],
  live: KubeObject,
  keys: readonly string[],
): T[] =>
  edits.filter(
    ({at, onlyExists}) => !onlyExists && patchesAt(live, at).some((other) => !keys.map(managerOf).includes(other)),
  );

/** Whether a patch brought this object, list or item about. The last patch to leave it then removes it. */
export const isMadeByPatch = (live: KubeObject, at: KeyedPath): boolean =>
  patchEntriesIn(live).some(({fieldsV1}) => {
    const inner = at.reduce<Json | undefined>(
      (fields) => (isObject(fields) ? Object.values(fields)[0] : undefined),
      fieldsAlong(fieldsV1, at),
    );
    return dig(inner, '.') !== undefined;
  });

export interface OwnershipChange {
  /** The object before the write, the keys that the patch has had, its new record, and the fields that were given up. */
  live: KubeObject;
  keys: readonly string[];
  record: FieldsRecord;
  released: readonly PatchedField[];
}

/** The managed fields in which the patch owns only what it sets; undefined if the object has them. */
export function settledOwners(stored: KubeObject, change: OwnershipChange): ManagedFieldsEntry[] | undefined {
  const {live, keys, record} = change;
  const [all, manager] = [managedFieldsOf(stored), managerOf(record.key)];
  const isOurs = (entry: ManagedFieldsEntry) => keys.some((key) => entry.manager === managerOf(key));
  const isFree = ({at}: {at: KeyedPath}) => !record.fields.some((field) => !field.onlyExists && overlaps(field.at, at));
  const released = change.released.filter(isFree);

  const returned = released
    .filter((field) => isIntact(field, live) && foundAt(stored, field.at) !== undefined)
    .flatMap(({at, owners = []}) => [...owners, ...ownersOf(live, at)]);
  const theirs = all.filter((entry) => !isOurs(entry));
  const others = givenBack(theirs, returned);

  const mine = all.filter(isOurs);
  // A patch that brought an item back owns its key too.
  const items = released.flatMap(({at}) => holdersOf(at).filter(isItem)).map((at) => ({at}));
  const fieldsV1 = [...released, ...[...items, ...record.filled].filter(isFree)].reduce(
    (fields, {at}) => subtract(fields, fieldsAlong(fields, at) ?? {}),
    mine.map((entry) => entry.fieldsV1 ?? {}).reduce(union, {}),
  );
  const ours = record.fields.length && mine.length ? [{...mine.at(-1), manager, fieldsV1}] : [];
  const isSettled = sameJson([...others, ...ours], [...theirs, ...mine]);
  return isSettled || !all.length ? undefined : storableManagedFields([...others, ...ours]);
}
