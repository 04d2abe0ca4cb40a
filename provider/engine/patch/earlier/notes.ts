// The values that a patch or a partial resource overwrote stay on the object for as long as it holds their fields, each
// in an encrypted annotation. State has them too, but a run may end before state is saved, and Terraform hands no private
// state to the delete of a tainted resource.
import {ApiError, isRefusal} from '../../../kube/index.ts';
import {isNote} from '../../../objects/added-metadata.ts';
import {isSecret} from '../../../objects/built-in.ts';
import {withMetadata, type KubeObject} from '../../../objects/object.ts';
import {isEmptyObject, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {describeRef, type ObjectRef} from '../../../objects/reference.ts';
import type {Session} from '../../session/session.ts';
import {seal, unseal} from './sealed.ts';

/** A note has a copy for each way in which a later run may come to it, under a key that such a run can know. */
export interface Copy {
  key: string;
  content: Json;
}

/** By the annotation's name. A note without copies is removed. */
export type Notes = Record<string, Copy[]>;

export type Annotations = Record<string, string | null>;

/** All annotations of an object may have 256 kB, and its owner needs some of that. */
const ROOM = 100_000;

const notesOn = ({metadata}: KubeObject) => Object.entries(metadata.annotations ?? {}).filter(([name]) => isNote(name));

const copiesIn = ({metadata}: KubeObject, name: string) => metadata.annotations?.[name]?.split('.') ?? [];

export const noteNames = (live: KubeObject): string[] => notesOn(live).map(([name]) => name);

/** Undefined if there is no such note, or it is damaged or has no copy under this key. */
export const readNote = (live: KubeObject, name: string, key: string): Json | undefined =>
  copiesIn(live, name)
    .map((copy) => unseal(copy, key))
    .find(Boolean);

/** Anyone can guess a key that is made of no value, and so could read what a Secret held from its metadata. */
export const wouldExpose = (object: JsonObject, written: Json | undefined): boolean => isSecret(object) && !written;

/** What to write so that the object has these notes. One for which there is no room is removed, since it would be stale. */
export function annotationsFor(live: KubeObject, notes: Notes): Annotations {
  const isWritten = ([name, copies]: [string, Copy[]]) =>
    copiesIn(live, name).length === copies.length &&
    copies.every(({key, content}) => sameJson(readNote(live, name, key), content));
  const changed = new Map(Object.entries(notes).filter((note) => !isWritten(note)));
  let room = notesOn(live).reduce((left, [name, text]) => left - (changed.has(name) ? 0 : text.length), ROOM);
  const annotations: Annotations = {};
  for (const [name, copies] of changed) {
    const text = copies.map(({key, content}) => seal(content, key)).join('.');
    if (text && text.length <= room) [annotations[name], room] = [text, room - text.length];
    else if (copiesIn(live, name).length) annotations[name] = null;
  }
  return annotations;
}

/** A policy may forbid unknown annotations. The write then goes without, and takes away the notes that it outdates. */
export async function sendingNotes<T>(
  live: KubeObject,
  notes: Notes,
  send: (annotations: Annotations | undefined) => Promise<T>,
): Promise<T> {
  const unlessEmpty = (annotations: Annotations) => (isEmptyObject(annotations) ? undefined : annotations);
  const annotations = annotationsFor(live, notes);
  try {
    return await send(unlessEmpty(annotations));
  } catch (error) {
    if (!isRefusal(error) || !Object.values(annotations).some(Boolean)) throw error;
    const removals = Object.fromEntries(Object.keys(annotations).map((name) => [name, []]));
    return send(unlessEmpty(annotationsFor(live, removals)));
  }
}

/** For a write whose values have arrived and must reach state. The server's own words might quote them. */
export function warnOfUnsettled(ref: ObjectRef, error: unknown, {diagnostics}: Session): void {
  diagnostics.warn(
    `Cannot annotate ${describeRef(ref)}`,
    'The values are written, but the annotations that keep the earlier ones are not up to date until the next write. ' +
      (error instanceof ApiError ? `The cluster answered with status ${error.status}.` : String(error)),
  );
}

/** The object as patches judge it. */
export function withoutNotes(live: KubeObject): KubeObject {
  if (!notesOn(live).length) return live;
  const kept = Object.entries(live.metadata.annotations ?? {}).filter(([name]) => !isNote(name));
  return withMetadata(live, {annotations: kept.length ? Object.fromEntries(kept) : undefined});
}

/** A revision of `withoutNotes(live)`, with everyone's notes back in it and these changes made to them. */
export function withNotes(object: JsonObject, live: KubeObject, changes: Annotations = {}): JsonObject {
  const notes = Object.entries({...Object.fromEntries(notesOn(live)), ...changes}).filter(
    (note): note is [string, string] => note[1] !== null,
  );
  const {annotations} = (object as KubeObject).metadata;
  return notes.length ? withMetadata(object, {annotations: {...annotations, ...Object.fromEntries(notes)}}) : object;
}
