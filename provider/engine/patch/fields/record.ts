// What a patch remembers of its writes, so that it can tell drift and put values back. All of it is pure.
import {createHash} from 'node:crypto';
import * as z from 'zod/mini';
import type {ManagedFieldsEntry} from '../../../objects/object.ts';
import type {KeyedPath} from '../../../objects/path.ts';
import {sameAmount, sameContent} from '../../../objects/spelling.ts';
import {digest} from '../../../support/digest.ts';
import {sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {lazy} from '../../../support/lazy.ts';
import {parts} from '../../../terraform/stored.ts';
import type {PatchEdit} from './edits.ts';
import {foundAt, samePlace, schemaPath} from '../../../objects/keyed-path.ts';

export type PatchedField = PatchEdit & {
  /** What was there before, if anything, with its place in a list and those who owned it. */
  was?: Json;
  index?: number;
  owners?: ManagedFieldsEntry[];
  /** A digest of what the server stored. */
  wrote: string;
};

export const fieldsRecordSchema = lazy(() => {
  const {indexedPath, json, text} = parts();
  const at = z.array(z.union([z.string(), z.object({item: json})]));
  const field: z.ZodMiniType<PatchedField> = z.object({
    at,
    source: indexedPath,
    written: json,
    onlyExists: z.optional(z.literal(true)),
    index: z.optional(z.number()),
    owners: z.optional(z.array(z.object({manager: text}))),
    wrote: z.string(),
  });
  return z.object({
    /** Of the object that was patched. */
    uid: text,
    /** A digest of the patch, from which its field manager's name derives. */
    key: z.string(),
    /** Random, new with each write and in state only. It opens the link that the next update leaves on the object. */
    linkKey: text,
    fields: z.array(field),
    /** What the server added in answer to a write, such as the defaults of a new container. */
    filled: z.array(z.object({at, wrote: z.string()})),
    /** What the server removed in answer to a write. */
    dropped: z.optional(z.array(field)),
    /** The objects, lists and items that had to be made to hold a field. */
    made: z.array(at),
  });
});

export type FieldsRecord = z.infer<ReturnType<typeof fieldsRecordSchema>>;

export const patchKey = (patch: JsonObject): string => digest(patch, 43);

export const emptyRecord = (key: string): FieldsRecord => ({key, fields: [], filled: [], made: []});

export const sameRecord = (a: FieldsRecord, b: FieldsRecord): boolean =>
  sameJson(a as unknown as Json, b as unknown as Json);

const MANAGER_PREFIX = 'kubernetes_patch-';

/** Equal patches share it. That is all by which a create can know its predecessor, or an attempt that was cut short. */
export const managerOf = (key: string): string =>
  MANAGER_PREFIX + createHash('sha256').update(key).digest('hex').slice(0, 12);

export const isPatchManager = (manager = ''): boolean => manager.startsWith(MANAGER_PREFIX);

/** Whether the object already has what an edit asks for, in whichever spelling. */
export function isSatisfied({at, value, onlyExists}: PatchEdit, live: JsonObject): boolean {
  const found = foundAt(live, at);
  if (value === undefined || found === undefined) return value === found;
  return Boolean(onlyExists) || sameContent(found, value, schemaPath(at));
}

/** Whether the field is as the patch left it. */
export const isIntact = (field: PatchedField, live: JsonObject): boolean =>
  digest(foundAt(live, field.at)) === field.wrote ||
  isSatisfied(field, live) ||
  sameAmount(foundAt(live, field.at), field.value);

/** A record with what another knows of the places that are not its fields. */
export function withSideEffectsOf(record: FieldsRecord, other: FieldsRecord): FieldsRecord {
  const adding = <T>(ours: T[], theirs: T[], at: (item: T) => KeyedPath) => [
    ...ours,
    ...theirs.filter((item) => !ours.some((known) => samePlace(at(known), at(item)))),
  ];
  return {
    ...record,
    made: adding(record.made, other.made, (at) => at),
    filled: adding(record.filled, other.filled, ({at}) => at),
    ...(other.dropped && {dropped: adding(record.dropped ?? [], other.dropped, ({at}) => at)}),
  };
}

/** A record with the fields that are as another write left them, and so with the values that that one overwrote. */
export function withFieldsOf(record: FieldsRecord, other: FieldsRecord, live: JsonObject): FieldsRecord {
  const intact = other.fields.filter((field) => isIntact(field, live));
  if (!intact.length) return record;
  const rest = record.fields.filter(({at}) => !intact.some((field) => samePlace(field.at, at)));
  return withSideEffectsOf({...record, fields: [...intact, ...rest]}, other);
}
