// A record that cannot go into state waits in an annotation: from a write to the end of its wait, and when a successor
// is already in state. It is encrypted with the patch's digest.
import {isSameObject} from '../../../objects/managers.ts';
import {withMetadata, type KubeObject} from '../../../objects/object.ts';
import type {Json, JsonObject} from '../../../support/json.ts';
import {seal, unseal} from '../sealed.ts';
import {emptyRecord, isPatchManager, managerOf, type FieldsRecord} from './record.ts';

const PREFIX = 'bowline/';

export const noteName = (key: string): string => PREFIX + managerOf(key);

const LINK = '-link';

/** Undefined if it is too long. */
export const noteOf = (record: FieldsRecord, key = record.key) => seal(record as unknown as Json, key);

/** A killed update leaves the `earlier` patch in state, so a link leads from that one's key to this one's. */
export const recordNotes = (record: FieldsRecord, earlier = record.key): JsonObject => ({
  [noteName(record.key)]: noteOf(record) ?? null,
  [noteName(record.key) + LINK]:
    (earlier !== record.key && noteOf({...emptyRecord(record.key), uid: record.uid}, earlier)) || null,
});

export const noNotes = (key: string): JsonObject => ({[noteName(key)]: null, [noteName(key) + LINK]: null});

export const hasNote = ({metadata}: KubeObject, manager: string): boolean =>
  metadata.annotations?.[PREFIX + manager] !== undefined;

/** Undefined if there is none, or it was damaged or copied from another object. */
export const notedRecord = (live: KubeObject, key: string): FieldsRecord | undefined =>
  opened(live, noteName(key), key);

/** The record of an update of this patch that never reached state. */
export function killedUpdateOf(live: KubeObject, key: string): FieldsRecord | undefined {
  const [link] = Object.keys(live.metadata.annotations ?? {})
    .filter((name) => name.startsWith(PREFIX) && name.endsWith(LINK))
    .flatMap((name) => opened(live, name, key) ?? []);
  return link && notedRecord(live, link.key);
}

function opened({metadata}: KubeObject, name: string, key: string): FieldsRecord | undefined {
  const record = unseal(metadata.annotations?.[name], key) as FieldsRecord | undefined;
  return record?.uid === metadata.uid ? record : undefined;
}

export function withNotes(object: JsonObject, notes: JsonObject): KubeObject {
  const annotations = {...(object as KubeObject).metadata.annotations};
  for (const [name, note] of Object.entries(notes)) if (typeof note === 'string') annotations[name] = note;
  return withMetadata(object, {annotations});
}

/** The object as patches judge it. */
export function withoutNotes(live: KubeObject): KubeObject {
  const all = Object.entries(live.metadata.annotations ?? {});
  const kept = all.filter(([name]) => !(name.startsWith(PREFIX) && isPatchManager(name.slice(PREFIX.length))));
  if (kept.length === all.length) return live;
  return withMetadata(live, {annotations: kept.length ? Object.fromEntries(kept) : undefined});
}

/** The record that holds for this object. One on the object is newer than one in state. */
export function currentRecord(live: KubeObject, key: string, stored: FieldsRecord | undefined): FieldsRecord {
  const noted =
    (stored && killedUpdateOf(live, stored.key)) ?? notedRecord(live, key) ?? (stored && notedRecord(live, stored.key));
  return noted ?? (stored && isSameObject(live, stored.uid) ? stored : emptyRecord(key));
}
