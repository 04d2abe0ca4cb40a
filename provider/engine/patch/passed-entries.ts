// Under `create_before_destroy`, or when an entry moves to another resource, it is given up after its successor has
// written it. The entry then stays, and the successor inherits the value to put back.
import type {KubeObject} from '../../objects/object.ts';
import {digest} from '../../support/digest.ts';
import type {Session} from '../session/session.ts';
import {eachIn, locationOf} from './displaced.ts';
import {entriesWhere, leavingEntries, type Entries, type EntriesChange} from './entries.ts';

/** Who has set an entry in this run, with a digest of the value that was there. */
export type WriterOf = (location: string) => {manager: string; found: string} | undefined;

const writtenEntries = () => new Map<string, ReturnType<WriterOf>>();

export const writersOf =
  (live: KubeObject, {clusterState}: Session): WriterOf =>
  (location) =>
    clusterState.get(writtenEntries).get(`${live.metadata.uid} ${location}`);

/** `live` is the object before the write. */
export function recordWritten(live: KubeObject, places: readonly Entries[], manager: string, session: Session): void {
  const written = session.clusterState.get(writtenEntries);
  for (const {location, value} of eachIn(live, places))
    written.set(`${live.metadata.uid} ${location}`, {manager, found: digest(value)});
}

/** The entries that are given up, and that a successor has written under the same manager. */
export const passedEntries = (change: EntriesChange, manager: string, writerOf: WriterOf): Entries[] =>
  leavingEntries(change).map((place) =>
    entriesWhere(place, (key) => writerOf(locationOf(place, key))?.manager === manager),
  );
