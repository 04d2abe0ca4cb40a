// The object after a change of a patch, and the record of that change. All of it is pure.
import {contentOf} from '../../../objects/content.ts';
import {factsAt, type FieldFacts} from '../../../objects/field-facts.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {indexOfItem, type KeyedPath} from '../../../objects/path.ts';
import {digest} from '../../../support/digest.ts';
import {dig, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {listKeysAt, type PatchEdit, type PatchTarget} from './edits.ts';
import {
  foundAt,
  holdersOf,
  isItem,
  isWithin,
  overlaps,
  samePlace,
  withValueAtKeys,
} from '../../../objects/keyed-path.ts';
import {isMadeByPatch, ownersOf} from './owners.ts';
import {isIntact, isSatisfied, type FieldsRecord, type PatchedField} from './record.ts';

export interface FieldsChange {
  edits: PatchEdit[];
  /** The patch as the plan saw it in the object. What the plan did not change is not written. */
  planned?: JsonObject;
  /** Puts back what was there in the fields that are given up. */
  restore: boolean;
  /** Fields that are given up and stay as they are. */
  spared?: KeyedPath[];
  /** The declaration's, for a built-in kind. */
  fieldFacts?: readonly FieldFacts[];
}

export interface Revised {
  object: JsonObject;
  record: FieldsRecord;
  /** The fields that are to be written, and those that are given up. */
  taken: PatchedField[];
  released: PatchedField[];
}

const isSameField = (a: PatchEdit, b: PatchEdit) => samePlace(a.at, b.at) && a.onlyExists === b.onlyExists;

export const releasedBy = (edits: readonly PatchEdit[], {fields}: FieldsRecord): PatchedField[] =>
  fields.filter((field) => !edits.some((edit) => isSameField(edit, field)));

export function revise(live: KubeObject, change: FieldsChange, record: FieldsRecord): Revised {
  const {edits, planned, restore, spared = [], fieldFacts} = change;
  const released = releasedBy(edits, record).filter(({at}) => !spared.some((other) => isWithin(at, other)));
  const needed = [...edits.map(({at}) => at), ...spared];
  const kept = [...spared, ...record.fields.filter((field) => !released.includes(field)).map(({at}) => at)];
  const isNeeded = (place: KeyedPath) =>
    kept.some((at) => overlaps(at, place)) ||
    edits.some(({at, onlyExists}) => isWithin(at, place) && (onlyExists || at.length > place.length));
  // What an edit overwrites anyway is undone even without `restore`, or the patch's own value would pass for the earlier one.
  const isUndone = (place: KeyedPath) =>
    restore || edits.some(({at, onlyExists}) => !onlyExists && isWithin(place, at));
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
      if (isNew && !made.some((other) => samePlace(other, holder))) made.push(holder);
    }
    if (!isSatisfied(edit, object)) object = objectOf(withValueAtKeys(object, edit.at, edit.value));
    const {was, index, owners} = known && isIntact(known, base) ? known : displacedBy(edit, base, live);
    const field = {...edit, was, index, owners, wrote: digest(foundAt(object, edit.at))};
    taken.push(field);
    return field;
  });
  for (const {at} of [...taken, ...released]) object = withoutOlderName(object, at, fieldFacts);
  const filled = record.filled.filter(({at}) => foundAt(base, at) !== undefined);
  return {object, record: {...record, uid: live.metadata.uid, fields, filled, made}, taken, released};
}

/** The server would restore a field that goes from its older name. */
function withoutOlderName(object: JsonObject, at: KeyedPath, fields: FieldsChange['fieldFacts']): JsonObject {
  const olderName = factsAt(fields, at)?.aliasedAs;
  return olderName && !foundAt(object, at)
    ? objectOf(withValueAtKeys(object, at.with(-1, olderName), undefined))
    : object;
}

function displacedBy({at, onlyExists}: PatchEdit, base: JsonObject, live: KubeObject): Partial<PatchedField> {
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
  isNeeded: (at: KeyedPath) => boolean,
): JsonObject {
  let object: JsonObject = live;
  for (const field of released.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
    // An item that its owner has removed is not made again.
    const hasHolder = holdersOf(field.at).every((holder) => !isItem(holder) || foundAt(live, holder) !== undefined);
    if (!field.onlyExists && hasHolder && isIntact(field, live))
      object = objectOf(withValueAtKeys(object, field.at, field.was, field.index));
  }
  // The server fills again whatever still applies.
  const leftovers = [...record.filled, ...record.made.map((at) => ({at, wrote: undefined}))];
  for (const {at, wrote} of leftovers.toSorted((a, b) => b.at.length - a.at.length)) {
    const found = foundAt(object, at);
    const isLeftOver = wrote ? digest(found) === wrote : holdsNothing(found, at);
    if (isLeftOver && !isNeeded(at)) object = objectOf(withValueAtKeys(object, at, undefined));
  }
  return object;
}

function holdsNothing(json: Json | undefined, at: KeyedPath): boolean {
  const step = at.at(-1);
  if (Array.isArray(json)) return !json.length;
  if (!isObject(json)) return isItem(at);
  return Object.keys(json).every((name) => typeof step === 'object' && dig(step.item, name) !== undefined);
}

/** The items that the patch added and that stay, since someone else has written into them. */
export const sharedItems = ({object, released}: Revised, {made}: FieldsRecord): KeyedPath[] =>
  made.filter(
    (item) => isItem(item) && foundAt(object, item) !== undefined && released.some(({at}) => isWithin(at, item)),
  );

/** The outermost places that `json` has and `other` lacks. */
export function placesOnlyIn(
  json: Json | undefined,
  other: Json | undefined,
  target: PatchTarget,
  at: KeyedPath = [],
): KeyedPath[] {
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
export function recordOfAnswer(
  {object, record, taken}: Revised,
  stored: KubeObject,
  target: PatchTarget,
): FieldsRecord {
  const digestAt = (at: KeyedPath) => digest(foundAt(stored, at));
  const added = (record.fields.length ? placesOnlyIn(contentOf(stored), contentOf(object), target) : []).filter(
    (at) => !record.fields.some((field) => !field.onlyExists && isWithin(at, field.at)),
  );
  return {
    ...record,
    fields: record.fields.map((field) => (taken.includes(field) ? {...field, wrote: digestAt(field.at)} : field)),
    filled: [...record.filled, ...added.map((at) => ({at, wrote: digestAt(at)}))],
  };
}
