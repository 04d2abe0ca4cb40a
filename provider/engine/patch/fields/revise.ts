// The object after a change of a patch, and the record of that change. All of it is pure.
import {builtInKind} from '../../../objects/built-in.ts';
import {contentOf} from '../../../objects/content.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {digest} from '../../../support/digest.ts';
import {dig, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {listKeysAt, type Edit, type Target} from './edits.ts';
import {
  foundAt,
  holdersOf,
  indexOfItem,
  isItem,
  isWithin,
  overlaps,
  sameLocation,
  withValueAt,
  type Location,
} from './location.ts';
import {isMadeByPatch, ownersOf} from './owners.ts';
import {isIntact, isSatisfied, type FieldsRecord, type PatchedField} from './record.ts';

export interface FieldsChange {
  edits: Edit[];
  /** The patch as the plan saw it in the object. What the plan did not change is not written. */
  planned?: JsonObject;
  /** Puts back what was there in the fields that are given up. */
  restore: boolean;
  /** Fields that are given up and stay as they are. */
  spared?: Location[];
}

export interface Revision {
  object: JsonObject;
  record: FieldsRecord;
  /** The fields that are to be written, and those that are given up. */
  taken: PatchedField[];
  released: PatchedField[];
}

const isSameField = (a: Edit, b: Edit) => sameLocation(a.at, b.at) && a.onlyExists === b.onlyExists;

export const releasedBy = (edits: readonly Edit[], {fields}: FieldsRecord): PatchedField[] =>
  fields.filter((field) => !edits.some((edit) => isSameField(edit, field)));

export function revise(live: KubeObject, change: FieldsChange, record: FieldsRecord): Revision {
  const {edits, planned, restore, spared = []} = change;
  const released = releasedBy(edits, record).filter(({at}) => !spared.some((other) => isWithin(at, other)));
  const needed = [...edits.map(({at}) => at), ...spared];
  const kept = [...spared, ...record.fields.filter((field) => !released.includes(field)).map(({at}) => at)];
  const isNeeded = (place: Location) =>
    kept.some((at) => overlaps(at, place)) ||
    edits.some(({at, onlyExists}) => isWithin(at, place) && (onlyExists || at.length > place.length));
  // What an edit overwrites anyway is undone even without `restore`, or the patch's own value would pass for the earlier one.
  const isUndone = (place: Location) => restore || edits.some(({at, onlyExists}) => !onlyExists && isWithin(place, at));
  const undoing = released.filter(({at}) => isUndone(at));
  const base = undoing.length ? undone(live, undoing, record, (at) => isNeeded(at) || !isUndone(at)) : live;

  let object = base;
  const made = record.made.filter((holder) => needed.some((at) => isWithin(at, holder)));
  const taken: PatchedField[] = [];
  const fields = edits.map((edit): PatchedField => {
    const known = record.fields.find((field) => isSameField(field, edit));
    const isUnplanned = known && planned && sameJson(dig(planned, ...known.source) ?? null, edit.written);
    if (isUnplanned && (isIntact(known, base) || !isSatisfied(edit, base))) return {...known, source: edit.source};

    const holders = edit.value === undefined ? [] : [...holdersOf(edit.at), ...(edit.onlyExists ? [edit.at] : [])];
    for (const holder of holders) {
      const isNew = foundAt(base, holder) === undefined || isMadeByPatch(live, holder);
      if (isNew && !made.some((other) => sameLocation(other, holder))) made.push(holder);
    }
    if (!isSatisfied(edit, object)) object = objectOf(withValueAt(object, edit.at, edit.value));
    const {was, index, owners} = known && isIntact(known, base) ? known : displacedBy(edit, base, live);
    const field = {...edit, was, index, owners, wrote: digest(foundAt(object, edit.at))};
    taken.push(field);
    return field;
  });
  if (builtInKind(live)) object = [...taken, ...released].reduce(withoutOlderName, object);
  const filled = record.filled.filter(({at}) => foundAt(base, at) !== undefined);
  return {object, record: {...record, uid: live.metadata.uid, fields, filled, made}, taken, released};
}

/** The server would restore a pod's account from the field's older name. */
function withoutOlderName(object: JsonObject, {at}: Edit): JsonObject {
  if (at.at(-1) !== 'serviceAccountName' || at.at(-2) !== 'spec' || foundAt(object, at)) return object;
  return objectOf(withValueAt(object, at.with(-1, 'serviceAccount'), undefined));
}

function displacedBy({at, onlyExists}: Edit, base: JsonObject, live: KubeObject): Partial<PatchedField> {
  const [was, step] = [foundAt(base, at), at.at(-1)];
  if (was === undefined || onlyExists) return {};
  const index = typeof step === 'object' ? indexOfItem(foundAt(base, at.slice(0, -1)), step.item) : undefined;
  return {was, index, owners: ownersOf(live, at)};
}

/** The object with the earlier values back, and without what was there only for their sake. */
function undone(
  live: KubeObject,
  released: PatchedField[],
  record: FieldsRecord,
  isNeeded: (at: Location) => boolean,
): JsonObject {
  let object: JsonObject = live;
  for (const field of released.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
    // An item that its owner has removed is not made again.
    const hasHolder = holdersOf(field.at).every((holder) => !isItem(holder) || foundAt(live, holder) !== undefined);
    if (!field.onlyExists && hasHolder && isIntact(field, live))
      object = objectOf(withValueAt(object, field.at, field.was, field.index));
  }
  // The server fills again whatever still applies.
  const leftovers = [...record.filled, ...record.made.map((at) => ({at, wrote: undefined}))];
  for (const {at, wrote} of leftovers.toSorted((a, b) => b.at.length - a.at.length)) {
    const found = foundAt(object, at);
    const isLeftOver = wrote ? digest(found) === wrote : holdsNothing(found, at);
    if (isLeftOver && !isNeeded(at)) object = objectOf(withValueAt(object, at, undefined));
  }
  return object;
}

function holdsNothing(json: Json | undefined, at: Location): boolean {
  const step = at.at(-1);
  if (Array.isArray(json)) return !json.length;
  if (!isObject(json)) return isItem(at);
  return Object.keys(json).every((name) => typeof step === 'object' && dig(step.item, name) !== undefined);
}

/** The items that the patch added and that stay, since someone else has written into them. */
export const sharedItems = ({object, released}: Revision, {made}: FieldsRecord): Location[] =>
  made.filter(
    (item) => isItem(item) && foundAt(object, item) !== undefined && released.some(({at}) => isWithin(at, item)),
  );

/** The outermost places that `json` has and `other` lacks. */
export function placesOnlyIn(
  json: Json | undefined,
  other: Json | undefined,
  target: Target,
  at: Location = [],
): Location[] {
  if (json == null || sameJson(json, other)) return [];
  if (other == null) return [at];
  if (isObject(json))
    return Object.keys(json).flatMap((name) =>
      placesOnlyIn(json[name], own(objectOf(other), name), target, [...at, name]),
    );
  const keys = Array.isArray(json) ? Object.keys(listKeysAt(at, target) ?? {}) : [];
  if (!keys.length || !Array.isArray(json)) return [];
  return json.flatMap((item) => {
    const step = {item: Object.fromEntries(keys.map((name) => [name, dig(item, name)]))};
    return placesOnlyIn(item, foundAt(other, [step]), target, [...at, step]);
  });
}

/** The record once the server has answered a revision with `stored`. */
export function recordOfAnswer({object, record, taken}: Revision, stored: KubeObject, target: Target): FieldsRecord {
  const digestAt = (at: Location) => digest(foundAt(stored, at));
  const added = (record.fields.length ? placesOnlyIn(contentOf(stored), contentOf(object), target) : []).filter(
    (at) => !record.fields.some((field) => !field.onlyExists && isWithin(at, field.at)),
  );
  return {
    ...record,
    fields: record.fields.map((field) => (taken.includes(field) ? {...field, wrote: digestAt(field.at)} : field)),
    filled: [...record.filled, ...added.map((at) => ({at, wrote: digestAt(at)}))],
  };
}
