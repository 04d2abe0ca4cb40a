// Waits for many objects, with one watch for each kind.
import {isMissingPermission, KindNotServedError, type ObjectRef} from '../../kube/index.ts';
import {builtInKind, STORAGE_CLASSES} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {failedBefore, readinessOf, READY, type Readiness} from '../../objects/readiness.ts';
import {describeRef, shortId} from '../../objects/reference.ts';
import {onAbort, sleep} from '../../support/async.ts';
import {groupsOf} from '../../support/group.ts';
import {dig, textIn, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {causesOfStall, causesOfStuckDelete} from '../waits/causes.ts';
import {explainFailure} from '../session/failures.ts';
import type {Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {Timeout} from '../session/time-limit.ts';
import {completedUnseen} from '../waits/wait.ts';
import type {Owner} from './options.ts';
import {bulleted} from './messages.ts';
import {isListedByLabel, selectorOf} from './reads.ts';

/** The check for an object of this kind, or undefined if it is not waited for. */
export type ReadinessRule = (object: JsonObject) => ((live: JsonObject) => Readiness) | undefined;

/** An Ingress is left out, since many controllers never give it an address. */
export const bundleReadiness: ReadinessRule = (object) => (builtInKind(object) === 'Ingress' ? undefined : readinessOf);

/** Each takes a few requests. */
const MOST_EXPLAINED = 5;

const idOf = ({metadata: {name = '', namespace}}: KubeObject): string => shortId({name, namespace});

const [FIRST_POLL_MS, LONGEST_POLL_MS] = [100, 1000];

/** Takes each item out of `pending` once `isOver` says so, given the object or undefined if it is gone. A throw ends all. */
async function watchAll(
  pending: Set<Found>,
  isOver: (item: Found, seen: KubeObject | undefined) => Promise<boolean> | boolean,
  owner: Owner,
  session: Session,
): Promise<void> {
  const stop = new AbortController();
  const unsubscribe = onAbort(session.signal, () => stop.abort(session.signal.reason));
  const read = (ref: ObjectRef, signal = stop.signal) => session.client.get(ref, {...session, signal});

  async function watchKind(items: Found[]): Promise<void> {
    const open = new Map(items.map((item) => [shortId(item.ref), item]));
    const [{api, namespace}] = items.map(({ref}) => ref) as [ObjectRef];
    const isMarked = ({live}: Found) =>
      Object.entries(owner.marks.labels).every(([key, value]) => live.metadata.labels?.[key] === value);
    const see = async (item: Found | undefined, seen: KubeObject | undefined) => {
      if (!item || !(await isOver(item, seen?.metadata.uid === item.live.metadata.uid ? seen : undefined))) return;
      open.delete(shortId(item.ref));
      pending.delete(item);
    };
    const poll = async (signal: AbortSignal) =>
      (await Promise.all([...open.values()].map(({ref}) => read(ref, signal)))).filter((it) => it !== undefined);
    // The server works through CRDs in turn, and each read is large. So all are read only once the last is over.
    async function pollInTurn(): Promise<void> {
      for (let round = 0; open.size; round++) {
        await sleep(Math.min(FIRST_POLL_MS * 2 ** round, LONGEST_POLL_MS), stop.signal);
        const others = [...open.values()];
        const last = others.pop() as Found;
        await see(last, await read(last.ref));
        // One a round all the same, so that a timeout does not blame those that ended behind a stuck one.
        const due = open.has(shortId(last.ref)) ? others.splice(round % others.length, 1) : others;
        const found = await Promise.all(due.map(async (item) => ({item, seen: await read(item.ref)})));
        for (const {item, seen} of found) await see(item, seen);
      }
    }
    try {
      if (!isListedByLabel(api, owner)) return await pollInTurn();
      const events = session.client.watchKind(api, {
        ...session,
        signal: stop.signal,
        namespace: items.every(({ref}) => ref.namespace === namespace) ? namespace : undefined,
        labelSelector: items.every(isMarked) ? selectorOf(owner) : undefined,
        poll,
      });
      for await (const event of events) {
        if (event.type === 'listed') {
          const listed = new Map(event.objects.map((object) => [idOf(object), object]));
          for (const [id, item] of open) await see(item, listed.get(id));
        } else {
          const item = open.get(idOf(event.object));
          // The last state of a Job tells how it ended.
          await see(item, event.object);
          if (event.type === 'deleted') await see(open.get(idOf(event.object)), undefined);
        }
        if (!open.size) return;
      }
    } catch (error) {
      if (!(error instanceof KindNotServedError)) throw error;
      for (const item of open.values()) await see(item, undefined);
    }
  }

  try {
    await Promise.all(groupsOf(pending, ({ref}) => `${ref.api.apiVersion} ${ref.api.kind}`).map(watchKind));
  } finally {
    unsubscribe();
    stop.abort();
  }
}

/** A claim of such a class stays pending until a pod uses it, and that pod's workload has a wait of its own. */
async function waitsForConsumer(claim: KubeObject, session: Session): Promise<boolean> {
  const name = builtInKind(claim) === 'PersistentVolumeClaim' && textIn(claim, 'spec', 'storageClassName');
  if (!name || dig(claim, 'status', 'phase') !== 'Pending' || claim.metadata.deletionTimestamp) return false;
  try {
    const storageClass = await session.client.get({api: STORAGE_CLASSES, name}, session);
    return storageClass?.volumeBindingMode === 'WaitForFirstConsumer';
  } catch (error) {
    // A claim that cannot be told to wait for a pod is waited for.
    if (isMissingPermission(error)) return false;
    throw error;
  }
}

/** A controller's message may quote the object's values. */
const withoutMessage = (reason: string) => reason.replace(/: [^]*?(\)?)$/, '$1');

class FinalFailure extends Error {
  constructor(readonly item: Found) {
    super();
  }
}

/** Keeps each item's `live` up to date. Throws a problem that names what is not ready, and why. */
export async function waitUntilAllReady(
  items: readonly Found[],
  rule: ReadinessRule,
  owner: Owner,
  session: Session,
): Promise<void> {
  const readinessIn = (live: KubeObject) => rule(live)?.(live) ?? READY;
  const written = new Map(items.map((item) => [item, item.live]));
  const reasons = new Map<Found, string>();
  function isReady(item: Found, readiness: Readiness): boolean {
    if (readiness.ready) return true;
    if (reasons.get(item) !== readiness.reason)
      log('info', `Waiting for ${describeRef(item.ref)}: ${withoutMessage(readiness.reason)}`);
    reasons.set(item, readiness.reason);
    if (readiness.failed && !failedBefore(item.live, written.get(item) ?? {})) throw new FinalFailure(item);
    return false;
  }

  const pending = new Set(items.filter(({live}) => !readinessIn(live).ready));
  try {
    await Promise.all([...pending].map(async (it) => (await waitsForConsumer(it.live, session)) && pending.delete(it)));
    for (const item of pending) isReady(item, readinessIn(item.live));
    const isOver = async (item: Found, seen: KubeObject | undefined) => {
      if (!seen && (await completedUnseen(item.live, session))) return true;
      if (!seen) {
        reasons.set(item, 'it was deleted before it became ready');
        throw new FinalFailure(item);
      }
      if (!isReady(item, readinessIn((item.live = seen)))) return false;
      log('info', `${describeRef(item.ref)} is ready. ${pending.size - 1} of ${items.length} objects are not yet.`);
      return true;
    };
    await watchAll(pending, isOver, owner, session);
  } catch (error) {
    const isFinal = error instanceof FinalFailure;
    const unready = isFinal ? [error.item, ...[...pending].filter((it) => it !== error.item)] : [...pending];
    const causes = await Promise.all(
      unready.slice(0, isFinal ? 1 : MOST_EXPLAINED).map(({live}) => causesOfStall(live, session)),
    );
    const lines = bulleted([...unready.entries()], ([i, item]) =>
      [`${describeRef(item.ref)}: ${reasons.get(item) ?? 'it has not been seen'}`, causes[i]?.replace(/^/gm, '  ')]
        .filter((line) => line?.trim())
        .join('\n'),
    );
    const subject = unready.length === 1 && unready[0] ? describeRef(unready[0].ref) : undefined;
    if (isFinal) throw new Problem(`${describeRef(error.item.ref)} failed`, `Not ready in ${owner.title}:\n\n${lines}`);
    const summary = subject ? `${subject} was not ready` : `${unready.length} objects were not ready`;
    const explained = error instanceof Timeout ? undefined : explainFailure(error, {action: 'wait'});
    const cause = error instanceof Timeout ? error.retried : ((explained as Problem).detail ?? String(error));
    throw new Problem(
      error instanceof Timeout ? `${summary} within ${error.limit}` : `${summary} when the wait broke off`,
      [`Not ready in ${owner.title}:`, lines, cause].filter(Boolean).join('\n\n'),
    );
  }
}

export async function waitUntilAllGone(items: readonly Found[], owner: Owner, session: Session): Promise<void> {
  const pending = new Set(items);
  if (pending.size) log('info', `Waiting for ${pending.size} objects of ${owner.title} to go`);
  try {
    await watchAll(pending, (item, seen) => !(seen && (item.live = seen)), owner, session);
  } catch (error) {
    const [first, ...others] = pending;
    if (!(error instanceof Timeout) || !first) throw error;
    const rest = others.length ? `\n\nNor are these:\n\n${bulleted(others, ({ref}) => describeRef(ref))}` : '';
    throw new Problem(
      `${describeRef(first.ref)} was not gone within ${error.limit}`,
      (await causesOfStuckDelete(first.live, session)) + rest,
    );
  }
}
