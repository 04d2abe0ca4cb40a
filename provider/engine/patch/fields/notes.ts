// A patch's record as a note on the object. One copy opens with the patch's digest, for a create that is repeated. The
// other is a link to it that opens with a key from state, for an update that never got there.
import {schemaPath} from '../../../objects/keyed-path.ts';
import {isSameObject} from '../../../objects/managers.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {overlap} from '../../../objects/path.ts';
import {LAST_APPLIED_PATH} from '../../../objects/sensitive.ts';
import type {Json} from '../../../support/json.ts';
import {fits} from '../../../terraform/stored.ts';
import {noteNames, readNote, wouldExpose, type Copy, type Notes} from '../earlier/notes.ts';
import {emptyRecord, fieldsRecordSchema, managerOf, withFieldsOf, type FieldsRecord} from './record.ts';

export const noteName = (key: string): string => `bowline/${managerOf(key)}`;

/** Version 0.2.0 kept a link in an annotation of its own. */
export const noNotes = (key: string): Notes => ({[noteName(key)]: [], [`${noteName(key)}-link`]: []});

const copyOf = (record: FieldsRecord, key: string): Copy => ({
  key,
  content: {...record, linkKey: undefined} as unknown as Json,
});

const linkKeyOf = ({linkKey, key}: FieldsRecord) => linkKey ?? key;

const linksTo = (record: FieldsRecord, stored: FieldsRecord | undefined): Copy[] =>
  stored && stored.key !== record.key ? [copyOf(record, linkKeyOf(stored))] : [];

/** `stored` is the record in state. */
export const recordNotes = (record: FieldsRecord, stored: FieldsRecord | undefined): Notes => ({
  [noteName(record.key)]: [
    copyOf(record, record.key),
    ...linksTo({...emptyRecord(record.key), uid: record.uid}, stored),
  ],
});

/** What stays once the write is over. On a Secret, that is nothing which opens with a key that can be guessed. */
export function lastingNotes(record: FieldsRecord, stored: FieldsRecord | undefined, live: KubeObject): Notes {
  const isExposed = record.fields.some(({at, was, value}) => {
    const isData = at[0] === 'data';
    return was && (isData || overlap(schemaPath(at), LAST_APPLIED_PATH)) && wouldExpose(live, isData && value);
  });
  // The state of 0.2.0 has no random key, so its link would open with the patch that came before.
  const linked = wouldExpose(live, stored?.linkKey) ? undefined : stored;
  return isExposed ? {[noteName(record.key)]: linksTo(record, linked)} : recordNotes(record, linked);
}

/** Undefined if there is none, or it was damaged or copied from another object. */
export const notedRecord = (live: KubeObject, key: string): FieldsRecord | undefined =>
  opened(live, noteName(key), key);

/** The record of an update that followed the one in state, and was never saved. */
export function unsavedUpdateOf(live: KubeObject, stored: FieldsRecord): FieldsRecord | undefined {
  const link = noteNames(live)
    .map((name) => opened(live, name, linkKeyOf(stored)))
    .find((record) => record && record.key !== stored.key);
  return link && (link.fields.length ? link : notedRecord(live, link.key));
}

function opened(live: KubeObject, name: string, key: string): FieldsRecord | undefined {
  const record: unknown = readNote(live, name, key);
  return fits(fieldsRecordSchema(), record) && record.uid === live.metadata.uid ? record : undefined;
}

/** The record that holds for this object. One on the object is newer than one in state, and an equal patch's adds to it. */
export function currentRecord(live: KubeObject, key: string, stored: FieldsRecord | undefined): FieldsRecord {
  const ours =
    stored &&
    (unsavedUpdateOf(live, stored) ??
      notedRecord(live, stored.key) ??
      (isSameObject(live, stored.uid) ? stored : undefined));
  const equal = ours?.key === key ? undefined : notedRecord(live, key);
  return ours && equal ? withFieldsOf(ours, equal, live) : (ours ?? equal ?? emptyRecord(key));
}
