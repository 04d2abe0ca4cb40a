// Changes some entries of an object that is someone else's. Server-side apply removes what a manager owned and leaves
// out, so every write starts from all that the manager owns.
import {appliedEntry} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {appliedBy, Ownership} from '../../objects/ownership.ts';
import {describeRef, type NamedRef, type ObjectRef} from '../../objects/reference.ts';
import {Semaphore} from '../../support/async.ts';
import {objectOf} from '../../support/json.ts';
import {untilCreated} from '../common/background-creates.ts';
import {ownershipConflicts, retryIfStale, retryingConflicts} from '../common/conflicts.ts';
import {kindIfServed, resolveRef} from '../common/live.ts';
import type {Session} from '../common/session.ts';
import {entryConflict, withAtomicList} from './atomic-list.ts';
import {
  atomicItemsToKeep,
  entriesToRestore,
  recordAbout,
  recordDisplaced,
  returnedToOwners,
  type PatchRecord,
  type Restored,
} from './displaced.ts';
import {withoutEditedByOthers} from './edited.ts';
import {asFoundIn, byKey, leavingEntries, replaceEntries, type EntriesChange} from './entries.ts';

export interface PatchOptions {
  manager: string;
  /** Takes over entries to which another manager gave other values. */
  force?: boolean;
  dryRun?: boolean;
  /** The object that the change was planned for. One that has taken its place gets every entry. */
  uid?: string;
  /** Throws if the patch does not fit the object. */
  check?(live: KubeObject): void;
}

export interface Patched {
  uid: string | undefined;
  record: PatchRecord;
  /** The keys of entries that were given up, and that another manager keeps in the object. */
  stillPresent: string[];
}

interface Found {
  ref: ObjectRef;
  live: KubeObject;
}

/** Undefined when the object does not exist. Throws when its kind is not served. */
export async function findObject(named: NamedRef, session: Session): Promise<Found | undefined> {
  await untilCreated(named, session);
  const ref = await resolveRef(named, session);
  const live = await session.client.get(ref, session);
  return live && {ref, live};
}

/** Many patches may write into one object. Taking turns keeps them from using up each other's retries. */
const objectLocks = () => new Map<string, Semaphore>();

/** Patches the object as it is at this moment. Returns undefined if it does not exist, and never creates it. */
export async function patchEntries(
  named: NamedRef,
  change: EntriesChange,
  options: PatchOptions,
  record: PatchRecord,
  session: Session,
): Promise<Patched | undefined> {
  const [locks, key] = [session.clusterState.get(objectLocks), describeRef(named)];
  const lock = locks.get(key) ?? new Semaphore(1);
  locks.set(key, lock);
  try {
    // Waiting for a create must not hold up the others in the queue, who have to be seen waiting too.
    await untilCreated(named, session);
    return await lock.run(session.signal, () =>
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
  planned: EntriesChange,
  options: PatchOptions,
  record: PatchRecord,
  session: Session,
) {
  const found = await inManagersVersion(named, options.manager, session);
  if (!found) return undefined;
  options.check?.(found.live);
  const {uid} = found.live.metadata;
  const change = (options.uid ?? uid) === uid ? withoutEditedByOthers(planned, found.live, options.manager) : planned;
  const restored = entriesToRestore(change, found.live, record);
  const live =
    options.dryRun || !restored.length ? found.live : await restore(found, restored, options.manager, session);

  // What was put back is no longer this patch's to remove, even where it shares a manager with the earlier owner.
  const before = leavingEntries({before: change.before, after: restored});
  const removable = leavingEntries({before, after: atomicItemsToKeep(change, record)});
  const stored = await applyEntries({...found, live}, {before: removable, after: change.after}, options, session);
  const stillPresent = leavingEntries({before, after: change.after}).flatMap((place) => [
    ...byKey(asFoundIn(stored, place)).keys(),
  ]);
  const unwritten = recordAbout(leavingEntries({before: planned.after, after: change.after}), record);
  return {uid, record: {...unwritten, ...recordDisplaced(change, live, stored, options.manager, record)}, stillPresent};
}

/** The value goes back first and its ownership after, so that the entry is never missing. */
async function restore(found: Found, restored: Restored[], manager: string, session: Session): Promise<KubeObject> {
  const live = await applyEntries(found, {before: restored, after: restored}, {manager, force: true}, session);
  if (restored.some(({atomic}) => atomic)) return live;
  const {resourceVersion} = live.metadata;
  return session.client.mergePatch(
    found.ref,
    {metadata: {resourceVersion, managedFields: returnedToOwners(live, restored, manager)}},
    session,
  );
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
  return retryIfStale(
    ref,
    live,
    session,
    session.client.apply(ref, object, {...session, fieldManager: manager, force: force || isAtomic, dryRun}),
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
