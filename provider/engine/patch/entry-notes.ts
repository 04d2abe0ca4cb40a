// A partial resource's record as notes on the object, one for each entry that it took over. A note opens with the entry's
// value, so only who can read the entry can read it, and it lapses when someone writes a newer one. All of it is pure.
import {createHash} from 'node:crypto';
import * as z from 'zod/mini';
import type {KubeObject} from '../../objects/object.ts';
import {appliedBy} from '../../objects/ownership.ts';
import {digest} from '../../support/digest.ts';
import {objectOf, own, type Json} from '../../support/json.ts';
import {lazy} from '../../support/lazy.ts';
import {fits, parts} from '../../terraform/stored.ts';
import {displacedSchema, eachIn, locationOf, type Displaced, type PatchRecord} from './displaced.ts';
import {readNote, wouldExpose, type Copy, type Notes} from './earlier/notes.ts';
import {allIn, byKey, leavingEntries, withEntries, type Entries, type EntriesChange} from './entries.ts';
import type {WriterOf} from './passed-entries.ts';

export interface Holder {
  /** Tells one resource from the others that share its field manager. */
  holder?: string;
  manager?: string;
}

type Note = Displaced & Holder;

const noteSchema = lazy(() => z.extend(displacedSchema(), {holder: parts().text, manager: parts().text}));

const noteName = (location: string) =>
  `bowline/earlier-value-${createHash('sha256').update(location).digest('hex').slice(0, 12)}`;

const noteKey = (live: KubeObject, location: string, value: Json) =>
  digest([live.metadata.uid ?? null, location, value], 43);

function noteOn(live: KubeObject, location: string, value: Json): Note | undefined {
  const stored = readNote(live, noteName(location), noteKey(live, location, value));
  const note: unknown = stored && {value, ...objectOf(stored)};
  return note && fits(noteSchema(), note) ? note : undefined;
}

/** The note on an entry that still has the value for which it was written. */
function standingNote(live: KubeObject, location: string, value: Json): Note | undefined {
  const note = noteOn(live, location, value);
  return note?.wrote === digest(value) ? note : undefined;
}

const isAnothers = (note: Note | undefined, {holder}: Holder) => note?.holder !== undefined && note.holder !== holder;

const copyOf = (live: KubeObject, location: string, value: Json, note: Partial<Note>): Copy => ({
  key: noteKey(live, location, value),
  content: note as Json,
});

/** The second copy is for an attempt that is cut short once it has put the value back. */
function copiesOf(live: KubeObject, location: string, value: Json, note: Note): Copy[] {
  const {value: earlier, ...rest} = note;
  const afterwards = digest(earlier) === note.wrote ? [] : [copyOf(live, location, earlier, rest)];
  return [copyOf(live, location, value, note), ...afterwards];
}

/**
 * The record in state with what the object says of these entries. The note of another resource under the same manager
 * counts where state has nothing and `inherits` agrees, as for a create that was never saved.
 */
export function withNoted(
  record: PatchRecord,
  live: KubeObject,
  places: readonly Entries[],
  ours: Holder,
  inherits: (location: string) => boolean = () => false,
): PatchRecord {
  const noted = eachIn(live, places).flatMap(({location, value}) => {
    const note = noteOn(live, location, value);
    const isInherited = note?.manager === ours.manager && !own(record, location) && inherits(location);
    if (!note || (isAnothers(note, ours) && !isInherited)) return [];
    return [[location, {value: note.value, owner: note.owner, wrote: note.wrote}] as const];
  });
  return {...record, ...Object.fromEntries(noted)};
}

/** The entries in state, and those that the resource has taken over in an update which never got there. */
export const withUnsavedEntries = (places: readonly Entries[], live: KubeObject, {holder}: Holder): Entries[] =>
  places.map((place) => {
    const saved = byKey(place);
    const unsaved = [...allIn(live, place)].filter(
      ([key, value]) => holder && !saved.has(key) && noteOn(live, locationOf(place, key), value)?.holder === holder,
    );
    return unsaved.length ? withEntries(place, [...saved, ...unsaved]) : place;
  });

/** The field manager to which an update that never reached state has handed the entries. */
export function unsavedManager(places: readonly Entries[], live: KubeObject, ours: Holder): string | undefined {
  const has = (manager: string | undefined, place: Entries, key: string) =>
    manager !== undefined && allIn(appliedBy(live, manager), place).has(key);
  return eachIn(live, places).flatMap(({place, key, location, value}) => {
    const {holder, manager} = standingNote(live, location, value) ?? {};
    const isHandedOver = holder === ours.holder && manager !== ours.manager && has(manager, place, key);
    return isHandedOver && !has(ours.manager, place, key) ? [manager] : [];
  })[0];
}

/** The notes for a write that will make `stored` of `live`. They hold whether or not it comes about. */
export function notesBefore(
  places: readonly Entries[],
  live: KubeObject,
  stored: KubeObject,
  record: PatchRecord,
  ours: Holder,
): Notes {
  const notes: Notes = {};
  for (const {place, key, location, value} of eachIn(stored, places)) {
    const [displaced, found] = [own(record, location), allIn(live, place).get(key) ?? null];
    if (!displaced) continue;
    const copies = copiesOf(live, location, value, {...displaced, ...ours});
    const standing = standingNote(live, location, found);
    const kept = standing ? [copyOf(live, location, found, standing)] : [];
    notes[noteName(location)] = [...copies, ...kept.filter(({key}) => !copies.some((copy) => copy.key === key))];
  }
  return notes;
}

/** The notes once `stored` is written, from the records before and after it. `passed` names those left for a successor. */
export function notesAfter(
  change: EntriesChange,
  stored: KubeObject,
  records: {before: PatchRecord; after: PatchRecord},
  ours: Holder,
  writerOf: WriterOf,
): {notes: Notes; passed: {location: string; name: string}[]} {
  const [notes, passed]: [Notes, {location: string; name: string}[]] = [{}, []];
  for (const {place, location, value} of eachIn(stored, change.after)) {
    const displaced = own(records.after, location);
    const isExposed = place.path[0] === 'data' && wouldExpose(stored, value);
    if (displaced?.wrote === digest(value) && !isExposed)
      notes[noteName(location)] = copiesOf(stored, location, value, {...displaced, ...ours});
    else if (!isAnothers(standingNote(stored, location, value), ours)) notes[noteName(location)] = [];
  }
  for (const {location, value} of eachIn(stored, leavingEntries(change))) {
    const [known, standing] = [own(records.before, location), standingNote(stored, location, value)];
    const [name, successor] = [noteName(location), writerOf(location)];
    if (known && successor?.found === known.wrote) {
      const holder = isAnothers(standing, ours) ? {holder: standing?.holder, manager: standing?.manager} : {};
      notes[name] = copiesOf(stored, location, value, {...known, wrote: digest(value), ...holder});
      passed.push({location, name});
    } else if (!isAnothers(standing, ours)) notes[name] = [];
  }
  return {notes, passed};
}
