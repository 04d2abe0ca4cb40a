// Under `create_before_destroy`, or when an entry moves to another resource, it is given up after its successor has
// written it. The entry then stays. The successor is in state by then, so the value to put back waits in an annotation.
import {createHash} from 'node:crypto';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef} from '../../objects/reference.ts';
import {digest} from '../../support/digest.ts';
import {isEmptyObject, own, type Json, type JsonObject} from '../../support/json.ts';
import type {Found} from '../common/live.ts';
import type {Session} from '../common/session.ts';
import {locationOf, type Displaced, type PatchRecord} from './displaced.ts';
import {allIn, byKey, entriesWhere, leavingEntries, type Entries, type EntriesChange} from './entries.ts';
import {seal, unseal} from './sealed.ts';

const NOTES_MANAGER = 'kubernetes_partial-notes';

/** What has been set in this run, by object and entry, with a digest of the value that was there. */
const writtenEntries = () => new Map<string, {manager: string; found: string}>();

/** Each entry with what the object has for it. */
const eachIn = (live: KubeObject, places: readonly Entries[]) =>
  places.flatMap((place) => {
    const all = allIn(live, place);
    return [...byKey(place).keys()].map((key) => ({location: locationOf(place, key), value: all.get(key) ?? null}));
  });

const writerOf = (live: KubeObject, location: string, {clusterState}: Session) =>
  clusterState.get(writtenEntries).get(`${live.metadata.uid} ${location}`);

const noteName = (location: string) =>
  `bowline/earlier-value-${createHash('sha256').update(location).digest('hex').slice(0, 12)}`;

/** Only who can read the entry can read the note, and it lapses when someone else writes a newer value. */
const noteKey = (live: KubeObject, location: string, value: Json) =>
  digest([live.metadata.uid ?? null, location, value], 43);

/** `live` is the object before the write. */
export function recordWritten(live: KubeObject, places: readonly Entries[], manager: string, session: Session): void {
  const written = session.clusterState.get(writtenEntries);
  for (const {location, value} of eachIn(live, places))
    written.set(`${live.metadata.uid} ${location}`, {manager, found: digest(value)});
}

/** The entries that are given up, and that a successor has written under the same manager. */
export const passedEntries = (change: EntriesChange, live: KubeObject, manager: string, session: Session): Entries[] =>
  leavingEntries(change).map((place) =>
    entriesWhere(place, (key) => writerOf(live, locationOf(place, key), session)?.manager === manager),
  );

/** What predecessors have left on the object for these entries. */
export const inheritedRecord = (live: KubeObject, places: readonly Entries[]): PatchRecord =>
  Object.fromEntries(
    eachIn(live, places).flatMap(({location, value}) => {
      const copies = live.metadata.annotations?.[noteName(location)]?.split('.') ?? [];
      const displaced = copies.map((copy) => unseal(copy, noteKey(live, location, value))).find(Boolean);
      return displaced ? [[location, displaced as unknown as Displaced]] : [];
    }),
  );

/** After a write: removes the notes that it has taken up, and leaves those for its successors. */
export async function settleNotes(
  {ref, live}: Found,
  change: EntriesChange,
  record: PatchRecord,
  session: Session,
): Promise<void> {
  const annotations: JsonObject = {};
  for (const {location} of eachIn(live, change.before))
    if (live.metadata.annotations?.[noteName(location)] !== undefined) annotations[noteName(location)] = null;
  for (const {location, value} of eachIn(live, leavingEntries(change))) {
    const known = own(record, location);
    if (!known || writerOf(live, location, session)?.found !== known.wrote) continue;
    // The second copy is for an attempt that is cut short once it has put the value back.
    const copies = [value, known.value].map((key) =>
      seal({...known, wrote: digest(value)}, noteKey(live, location, key)),
    );
    if (copies.every(Boolean)) annotations[noteName(location)] = copies.join('.');
    else warnOfLost(describeRef(ref), `The earlier value of ${location} is too long for an annotation.`, session);
  }
  if (isEmptyObject(annotations)) return;
  // The entries have been written, and must reach state.
  await session.client
    .mergePatch(ref, {metadata: {uid: live.metadata.uid, annotations}}, {...session, fieldManager: NOTES_MANAGER})
    .catch((error: unknown) => {
      if (Object.values(annotations).some(Boolean)) warnOfLost(describeRef(ref), String(error), session);
    });
}

const warnOfLost = (object: string, cause: string, {diagnostics}: Session) =>
  diagnostics.warn(
    `An earlier value of ${object} will not be put back`,
    `An entry has passed to another resource, and the value that it had taken over could not go with it. ${cause}`,
  );
