// Changes some entries of an object that is someone else's. Server-side apply removes what a manager owned and leaves
// out, so every write starts from all that the manager owns.
import {hasStatus} from '../../kube/index.ts';
import {appliedEntry} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {appliedBy, Ownership} from '../../objects/ownership.ts';
import type {NamedRef} from '../../objects/reference.ts';
import {objectOf} from '../../support/json.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import {untilCreated} from '../reads/background-creates.ts';
import {applyUnlessContested, ownershipConflicts, retryingConflicts, setManagedFields} from '../writes/conflicts.ts';
import {findObject, kindIfServed, type Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {entryConflict, withAtomicList} from './atomic-list.ts';
import {
  atomicItemsToKeep,
  entriesToRestore,
  itemsEditedByOthers,
  recordAbout,
  recordDisplaced,
  returnedToOwners,
  type PatchRecord,
  type Restored,
} from './displaced.ts';
import {withoutEditedByOthers} from './edited.ts';
import {asFoundIn, byKey, leavingEntries, replaceEntries, type Entries, type EntriesChange} from './entries.ts';
import {notesAfter, notesBefore, withNoted, withUnsavedEntries} from './entry-notes.ts';
import {
  contestedArms,
  inLiveSpelling,
  strandedItems,
  unownedEntries,
  withOtherArmsTaken,
  withUnownedArms,
} from './takeover.ts';
import {withObjectLock} from './object-lock.ts';
import {passedEntries, recordWritten, writersOf} from './passed-entries.ts';
import {settleNotes, writeNotes} from './write-notes.ts';

export interface PatchOptions {
  manager: string;
  /** Tells the resource from others that share its manager. */
  holder?: string;
  /** Takes over entries to which another manager gave other values. */
  force?: boolean;
  dryRun?: boolean;
  /** The object that the change was planned for. One that has taken its place gets every entry. */
  uid?: string;
  /** The entries only pass from one manager to another. */
  isHandover?: boolean;
  /** Throws if the patch does not fit the object. */
  check?(live: KubeObject): void;
}

export interface Patched {
  uid: string | undefined;
  record: PatchRecord;
  /** The keys of entries that were given up, and that another manager keeps in the object. */
  stillPresent: string[];
}

/** Patches the object as it is at this moment. Returns undefined if it does not exist, and never creates it. */
export async function patchEntries(
  named: NamedRef,
  change: EntriesChange,
  options: PatchOptions,
  record: PatchRecord,
  session: Session,
): Promise<Patched | undefined> {
  try {
    // Waiting for a create must not hold up the others in the queue, who have to be seen waiting too.
    await untilCreated(named, session);
    return await withObjectLock(named, session, () =>
      retryingConflicts(session, () => readThenApply(named, change, options, record, session)),
    );
  } catch (error) {
    const contested = ownershipConflicts(error);
    if (!contested.length) throw error;
    throw entryConflict(contested.map(({field = '', message}) => `${field.replace(/^\./, '')}: ${message}`));
  }
}

async function readThenApply(
  named: NamedRef,
  saved: EntriesChange,
  options: PatchOptions,
  stateRecord: PatchRecord,
  session: Session,
) {
  const found = await inManagersVersion(named, options.manager, session);
  if (!found) return undefined;
  options.check?.(found.live);
  const {uid} = found.live.metadata;
  const {manager, holder, dryRun, force, isHandover} = options;
  const planned = {...saved, before: withUnsavedEntries(saved.before, found.live, options)};
  const writerOf = writersOf(found.live, session);
  const places = isHandover ? [] : [...planned.before, ...planned.after];
  // A successor's note is about the value that it took from this resource.
  const record = withNoted(stateRecord, found.live, places, options, (location) => !writerOf(location));
  const intended = (options.uid ?? uid) === uid ? withoutEditedByOthers(planned, found.live, manager) : planned;
  const successors = passedEntries(intended, manager, writerOf);
  const change = {
    before: leavingEntries({before: intended.before, after: successors}),
    after: inLiveSpelling(intended.after, found.live),
  };

  const contested = force ? [] : contestedArms(change.after, found.live, manager);
  if (contested.length) throw entryConflict(contested);

  const restored = entriesToRestore(change, found.live, manager, record);
  // A conflict must show before a value is put back, or the update would be half made. The steps below may cure an invalid item.
  if (restored.length && change.after.length && !force && !dryRun) {
    const silent = {...session, diagnostics: new Diagnostics()};
    await applyEntries(found, change, {manager, dryRun: true}, silent).catch((error: unknown) => {
      if (!hasStatus(error, 422)) throw error;
    });
  }
  const live = dryRun || !restored.length ? found.live : await restore(found, restored, manager, session);
  // What was put back is no longer this patch's to remove, even where it shares a manager with the earlier owner.
  const before = leavingEntries({before: change.before, after: restored});
  const removable = leavingEntries({before, after: atomicItemsToKeep(change, record)});

  let owned = live;
  const theirs = dryRun ? [] : itemsEditedByOthers({before, after: change.after}, live, manager);
  if (theirs.length) owned = await setManagedFields(found.ref, live, returnedToOwners(live, theirs, manager), session);
  const unowned = dryRun ? [] : unownedEntries(leavingEntries({before, after: change.after}), live, record);
  if (unowned.length)
    owned = await applyEntries({...found, live: owned}, {before: [], after: unowned}, {manager}, session);
  if (!dryRun) owned = await claimOtherArms({...found, live: owned}, change.after, options, session);
  // That takes a change of ownership, which a dry run must not make.
  else if (withUnownedArms(change.after, live).length || (force && withOtherArmsTaken(change.after, live, manager)))
    return {uid, record, stillPresent: []};

  const stranded = strandedItems({before: removable, after: change.after}, owned);
  const sent = {before: removable, after: [...change.after, ...stranded]};
  const unwritten = recordAbout(leavingEntries({before: planned.after, after: change.after}), record);
  const displacedBy = (answer: KubeObject) => recordDisplaced(change, live, answer, manager, record);
  const isNoted = !dryRun && !isHandover;
  if (isNoted) owned = await writeNotesAhead({...found, live: owned}, sent, displacedBy, options, session);
  const stored = await applyEntries({...found, live: owned}, sent, options, session);
  const records = {before: record, after: {...unwritten, ...displacedBy(stored)}};
  if (isNoted) {
    await settleNotes(
      {...found, live: stored},
      notesAfter(planned, stored, records, {holder, manager}, writerOf),
      session,
    );
    recordWritten(found.live, planned.after, manager, session);
  }
  const stillPresent = leavingEntries({before, after: change.after}).flatMap((place) => [
    ...byKey(asFoundIn(stored, place)).keys(),
  ]);
  return {uid, record: records.after, stillPresent};
}

/** Notes the earlier values before they are overwritten. A dry run tells how the server will spell the new ones. */
async function writeNotesAhead(
  found: Found,
  change: EntriesChange,
  displacedBy: (answer: KubeObject) => PatchRecord,
  options: PatchOptions,
  session: Session,
): Promise<KubeObject> {
  const [{live}, {holder, manager}] = [found, options];
  // An answer without our entries differs in every one, so this is the most that the write can displace.
  if (!Object.keys(displacedBy({metadata: {}})).length) return live;
  const silent = {...session, diagnostics: new Diagnostics()};
  const answer = await applyEntries(found, change, {...options, dryRun: true}, silent).catch((error: unknown) =>
    // A webhook may refuse dry runs alone. If not, the write itself says why.
    hasStatus(error, 400) ? undefined : Promise.reject(error),
  );
  if (!answer) return live;
  const notes = notesBefore(change.after, live, answer, displacedBy(answer), {holder, manager});
  return writeNotes(found, notes, session, live.metadata.resourceVersion);
}

/** Makes our manager own the fields that its list items are to lose, since an apply removes no others. */
async function claimOtherArms(
  found: Found,
  wanted: readonly Entries[],
  {manager, force}: PatchOptions,
  session: Session,
): Promise<KubeObject> {
  const unowned = withUnownedArms(wanted, found.live);
  const live = unowned.length
    ? await applyEntries(found, {before: [], after: unowned}, {manager}, session)
    : found.live;
  const managedFields = force ? withOtherArmsTaken(wanted, live, manager) : undefined;
  return managedFields ? setManagedFields(found.ref, live, managedFields, session) : live;
}

/** The value goes back first and its ownership after, so that the entry is never missing. */
async function restore(found: Found, restored: Restored[], manager: string, session: Session): Promise<KubeObject> {
  const options = {manager, force: true};
  const owned = await claimOtherArms(found, restored, options, session);
  const live = await applyEntries({...found, live: owned}, {before: restored, after: restored}, options, session);
  if (restored.some(({atomic}) => atomic)) return live;
  return setManagedFields(found.ref, live, returnedToOwners(live, restored, manager), session);
}

function applyEntries(
  {ref, live}: Found,
  change: EntriesChange,
  {manager, force = false, dryRun}: PatchOptions,
  session: Session,
): Promise<KubeObject> {
  const applied = appliedBy(live, manager);
  const isAtomic = [...change.before, ...change.after].some(({atomic}) => atomic);
  const body = isAtomic
    ? withAtomicList(applied, change, live, force, session.diagnostics)
    : replaceEntries(applied, change, Ownership.of(live, appliedEntry(live, manager)));
  const {name, namespace, uid, resourceVersion} = live.metadata;
  const metadata = {...objectOf(body.metadata), name, namespace, uid, resourceVersion};
  const object = {...body, apiVersion: ref.api.apiVersion, kind: ref.api.kind, metadata};
  return applyUnlessContested(ref, live, session, (overrides) =>
    session.client.apply(ref, object, {
      ...session,
      fieldManager: manager,
      force: force || isAtomic || overrides,
      dryRun,
    }),
  );
}

/** A field set means something only in the API version in which it was applied. */
async function inManagersVersion(named: NamedRef, manager: string, session: Session): Promise<Found | undefined> {
  const found = await findObject(named, session);
  const apiVersion = found && appliedEntry(found.live, manager)?.apiVersion;
  if (!apiVersion || apiVersion === named.api.apiVersion) return found;
  const api = await kindIfServed({apiVersion, kind: named.api.kind}, session);
  return api ? findObject({...named, api}, session) : found;
}
