// Takes objects out of a set: deletes them in order, or leaves them behind.
import {MAX_CONCURRENT_REQUESTS} from '../../kube/index.ts';
import {applyOrder} from '../../objects/apply-order.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef} from '../../objects/reference.ts';
import {Semaphore} from '../../support/async.ts';
import {log} from '../../terraform/log.ts';
import {retryingConflicts} from '../writes/conflicts.ts';
import {withErrorContext} from '../session/failures.ts';
import {inServedVersion, type Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {withTimeLimit} from '../session/time-limit.ts';
import {Holdings} from './holdings.ts';
import {fateOf, partitionLeaving, warnOfLeftBehind, type Leaving, type Occasion} from './loss-rules.ts';
import {isStillOurs} from './members.ts';
import type {BundleOptions, Owner} from './options.ts';
import {leavingOf} from './plan-removal.ts';
import {readObjects} from './reads.ts';
import {identityOf, type BundleRecord, type Member} from './record.ts';
import {bulleted, throwAll} from './messages.ts';
import {waitUntilAllGone} from './waits.ts';

interface Removal extends Found, Leaving {
  key: string;
  member: Member;
}

/** The uids of what the delete of a replacement has spared in this run. */
const sparedForSuccessor = () => new Set<string | undefined>();

/** A successor of another name may take these without being told to adopt. */
export const isInherited = ({metadata}: KubeObject, {clusterState}: Session): boolean =>
  clusterState.get(sparedForSuccessor).has(metadata.uid);

/** Removes these members from the cluster and, as each stage goes, from the record. */
export async function removeMembers(
  record: BundleRecord,
  keys: readonly string[],
  occasion: Occasion,
  options: BundleOptions,
  session: Session,
): Promise<void> {
  if (!keys.length) return;
  const leavingKeys = new Set(keys);
  const ours = await stillOurs(record, leavingKeys, options, session);
  const kept = [...record.members].flatMap(([key, {manifest}]) => (leavingKeys.has(key) ? [] : [manifest]));
  kept.push(...record.adoptedByOthers);
  const foreseen = ours.map(({key, member}) => ({...leavingOf(key, member, options), key}));
  const warned = new Set(partitionLeaving(foreseen, kept, occasion, options).left.map(({item}) => item.key));

  async function withoutSpared(leaving: Removal[]): Promise<Removal[]> {
    const {deleted, left} = partitionLeaving(leaving, kept, occasion, options);
    const unforeseen = left.filter(({item}) => occasion === 'unwarned' || !warned.has(item.key));
    warnOfLeftBehind(unforeseen, occasion, options, session);
    await forEach(left, session, async ({item}) => {
      if (occasion === 'unwarned') session.clusterState.get(sparedForSuccessor).add(item.live.metadata.uid);
      await leaveBehind(item, options, session);
      record.members.delete(item.key);
      kept.push(item.object);
    });
    return deleted;
  }

  const all = await withoutSpared(ours);
  const going = all.map(({live}) => ({object: live, uid: live.metadata.uid}));
  for (const stage of applyOrder(all, ({member}) => member.manifest).deletions) {
    const holdings = new Holdings(going, options.owner, session);
    if (!options.pruneData)
      await forEach(stage, session, async (item) => void (item.holds = await holdings.of(item.live)));
    const deleting: Found[] = [];
    await forEach(await withoutSpared(stage), session, async (item) => {
      if (await deleteIfOurs(item, occasion, options, session)) deleting.push(item);
    });
    await (options.awaitsDeletion === false ? waitBriefly : waitUntilAllGone)(deleting, options.owner, session);
    for (const {key} of stage) record.members.delete(key);
  }
}

/** Long enough for an operator to finalise its objects before it goes itself. */
const BRIEF_WAIT_MS = 10_000;

async function waitBriefly(items: readonly Found[], owner: Owner, session: Session): Promise<void> {
  await withTimeLimit(BRIEF_WAIT_MS, session, (brief) =>
    waitUntilAllGone(items, owner, brief).catch((error: unknown) => {
      if (!brief.signal.aborted || session.signal.aborted) throw error;
      const lines = bulleted(
        items.filter(({live}) => live.metadata.deletionTimestamp),
        ({ref}) => describeRef(ref),
      );
      session.diagnostics.warn(
        `Objects of ${owner.title} are still being deleted`,
        `They are not waited for:\n\n${lines}`,
      );
    }),
  );
}

/** Reads the members that leave. Those that are gone or another's just leave the record. */
async function stillOurs(record: BundleRecord, keys: ReadonlySet<string>, options: BundleOptions, session: Session) {
  const {owner, spared} = options;
  const members = [...record.members].filter(([key]) => keys.has(key));
  const [found, adopted] = await Promise.all([
    readObjects(members, ([, {manifest}]) => manifest, owner, session),
    readObjects(record.adoptedByOthers, (object) => object, owner, session),
  ]);
  record.adoptedByOthers = [...adopted].filter(([, {live}]) => owner.whose(live) === 'another').map(([it]) => it);

  // A custom object that has no namespace may have come back under another key.
  const stayingUids = new Set([...record.members].map(([key, member]) => !keys.has(key) && member.record.uid));
  const ours: Removal[] = [];
  for (const entry of members) {
    const [[key, member], it] = [entry, found.get(entry)];
    if (it && isStillOurs(member, it.live, owner) && !stayingUids.has(it.live.metadata.uid))
      ours.push({...it, key, member, object: it.live, spared: spared?.get(key)});
    else record.members.delete(key);
    if (it && owner.whose(it.live) === 'another') record.adoptedByOthers.push(identityOf(it.live));
  }
  return ours;
}

async function forEach<T>(items: readonly T[], session: Session, work: (item: T) => Promise<void>): Promise<void> {
  const slots = new Semaphore(MAX_CONCURRENT_REQUESTS);
  const results = await Promise.allSettled(items.map((item) => slots.run(session.signal, () => work(item))));
  throwAll([...new Set(results.flatMap((result) => (result.status === 'rejected' ? [result.reason as unknown] : [])))]);
}

/** Runs a write that holds only for the object as it was read, since another set may be adopting it this moment. */
function whileOurs<T>(
  verb: string,
  {ref, live, member}: Removal,
  {owner}: BundleOptions,
  session: Session,
  write: (found: Found) => Promise<T>,
): Promise<T | undefined> {
  let attempts = 0;
  return withErrorContext({action: `${verb} ${describeRef(ref)}`}, () =>
    inServedVersion(ref, session, (served) =>
      retryingConflicts(session, async () => {
        const now = attempts++ ? await session.client.get(served, session) : live;
        return now && isStillOurs(member, now, owner) ? write({ref: served, live: now}) : undefined;
      }),
    ),
  );
}

/** True if the object is still on its way out. */
const deleteIfOurs = (item: Removal, occasion: Occasion, options: BundleOptions, session: Session) =>
  whileOurs('delete', item, options, session, async ({ref, live}) => {
    const {metadata} = live;
    const fate = fateOf({object: live}, occasion, options);
    if (fate.verdict !== 'goes') return warnOfLeftBehind([{item, ...fate}], occasion, options, session);
    log('info', `Deleting ${describeRef(ref)}`);
    // Left to the server's default, a Job would leave its pods behind.
    const how = {uid: metadata.uid, resourceVersion: metadata.resourceVersion, propagation: 'Background' as const};
    return (await session.client.remove(ref, {...session, ...how})) === 'deleting';
  });

async function leaveBehind(item: Removal, options: BundleOptions, session: Session): Promise<void> {
  const {marks, leftBehindLabels} = options.owner;
  if (!leftBehindLabels) return;
  const labels = {...Object.fromEntries(Object.keys(marks.labels).map((key) => [key, null])), ...leftBehindLabels};
  await whileOurs('let go of', item, options, session, ({ref, live: {metadata}}) =>
    session.client.mergePatch(ref, {metadata: {resourceVersion: metadata.resourceVersion, labels}}, session),
  );
}
