// Takes objects out of a set: deletes them in order, or leaves them behind.
import {MAX_CONCURRENT_REQUESTS} from '../../kube/index.ts';
import {applyOrder} from '../../objects/apply-order.ts';
import {keepMarkOf} from '../../objects/keep.ts';
import {describeRef} from '../../objects/reference.ts';
import {Semaphore} from '../../support/async.ts';
import {log} from '../../terraform/log.ts';
import {retryingConflicts} from '../common/conflicts.ts';
import {withErrorContext} from '../common/failures.ts';
import {inServedVersion, type Found} from '../common/live.ts';
import type {Session} from '../common/session.ts';
import {isStillOurs} from './members.ts';
import type {BundleOptions} from './options.ts';
import {partitionLeaving, warnOfLeftBehind, type Occasion} from './pruning.ts';
import {readObjects} from './reads.ts';
import {identityOf, type BundleRecord, type Member} from './record.ts';
import {throwAll} from './messages.ts';
import {waitUntilAllGone} from './waits.ts';

interface Removal extends Found {
  key: string;
  member: Member;
}

/** Removes these members from the cluster and, as each stage goes, from the record. */
export async function removeMembers(
  record: BundleRecord,
  keys: readonly string[],
  occasion: Occasion,
  options: BundleOptions,
  session: Session,
): Promise<void> {
  if (!keys.length) return;
  const {owner} = options;
  const leaving = new Set(keys);
  const members = [...record.members].filter(([key]) => leaving.has(key));
  const staying = [...record.members].filter(([key]) => !leaving.has(key));
  const [found, adopted] = await Promise.all([
    readObjects(members, ([, {manifest}]) => manifest, owner, session),
    readObjects(record.adoptedByOthers, (object) => object, owner, session),
  ]);
  record.adoptedByOthers = [...adopted].filter(([, {live}]) => owner.whose(live) === 'another').map(([it]) => it);

  // A custom object that has no namespace may have come back under another key.
  const stayingUids = new Set(staying.map(([, member]) => member.record.uid));
  const ours: (Removal & {object: Found['live']})[] = [];
  for (const entry of members) {
    const [[key, member], it] = [entry, found.get(entry)];
    if (it && isStillOurs(member, it.live, owner) && !stayingUids.has(it.live.metadata.uid))
      ours.push({...it, key, member, object: it.live});
    else record.members.delete(key);
    if (it && owner.whose(it.live) === 'another') record.adoptedByOthers.push(identityOf(it.live));
  }

  const kept = [...staying.map(([, {manifest}]) => manifest), ...record.adoptedByOthers];
  const {deleted, left} = partitionLeaving(ours, kept, occasion, options);
  // The plan has warned of the others.
  const unforeseen = left.filter(({item}) => occasion === 'unwarned' || (keepMarkOf(item.live) && !item.member.keptBy));
  warnOfLeftBehind(unforeseen, options, session);
  await forEach(left, session, async ({item}) => {
    await leaveBehind(item, options, session);
    record.members.delete(item.key);
  });

  for (const stage of applyOrder(deleted, ({member}) => member.manifest).deletions) {
    const going: Found[] = [];
    await forEach(stage, session, async (item) => {
      if (await deleteIfOurs(item, options, session)) going.push(item);
    });
    await waitUntilAllGone(going, owner, session);
    for (const {key} of stage) record.members.delete(key);
  }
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
const deleteIfOurs = (item: Removal, options: BundleOptions, session: Session) =>
  whileOurs('delete', item, options, session, async ({ref, live: {metadata}}) => {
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
