// Helm's lock: a revision is pending while someone works on it. Ours also carries a time that is renewed, so that a run
// which was killed is soon told from one that is alive.
import {hasReason} from '../engine/session/failures.ts';
import type {Session} from '../engine/session/session.ts';
import {newNonce} from '../kube/index.ts';
import {Semaphore, sleep} from '../support/async.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {log} from '../terraform/log.ts';
import {isPendingRevision} from './history.ts';
import {describeRelease, type ReleaseName} from './owner.ts';
import {
  createRevision,
  historyOf,
  patchRevision,
  readRevision,
  withStatus,
  type Release,
  type Revision,
  type RevisionChange,
} from './record.ts';

const RENEWAL_MS = 4000;
const STALE_MS = 20_000;
/** Machines' clocks differ, so a time that is less old than this has to be watched standing still. */
const MOST_SKEW_MS = 120_000;
const LOOK_MS = 500;
/** Helm's own run may take its default timeout, however short the release's is. */
const HELM_TIMEOUT_MS = 300_000;

const helmsLimit = (timeoutMs: number) => (Number.isFinite(timeoutMs) ? timeoutMs : HELM_TIMEOUT_MS);

/** `unchangedMs` is for how long the record has been seen as it is. */
export function isAbandoned(pending: Revision, timeoutMs: number, unchangedMs = 0, now = Date.now()): boolean {
  const {renewed, labels} = pending;
  if (renewed) return unchangedMs >= STALE_MS || now - Date.parse(renewed.split(' ')[0] ?? '') > MOST_SKEW_MS;
  const written = Number(labels.modifiedAt ?? labels.createdAt ?? 0) * 1000;
  // A short timeout here says nothing of the one that Helm's run has.
  return now - written > Math.max(helmsLimit(timeoutMs), HELM_TIMEOUT_MS);
}

/** Waits until a pending revision turns out to be abandoned, and marks it failed. Throws if its run was alive. */
export async function takeOver(
  id: ReleaseName,
  pending: Revision,
  timeoutMs: number,
  session: Session,
): Promise<Revision> {
  const [began, now] = [performance.now(), Date.now()];
  const hasWaitedEnough = ({renewed}: Revision, lastChange: number) =>
    renewed ? lastChange - began > Math.max(timeoutMs, STALE_MS) : performance.now() - began > helmsLimit(timeoutMs);
  let [seen, since] = [pending, began];
  for (;;) {
    const latest = (await historyOf(id, session)).at(-1);
    if (!latest || latest.uid !== pending.uid || !isPendingRevision(latest)) throw finishedMeanwhile(id);
    if (latest.resourceVersion !== seen.resourceVersion) [seen, since] = [latest, performance.now()];
    // Helm's run may have a longer timeout than this one, so waiting for it never makes it abandoned.
    if (isAbandoned(latest, timeoutMs, performance.now() - since, now)) {
      const failed = withStatus(
        await readRevision(id, latest.number, session),
        'failed',
        'Abandoned before it finished',
      );
      const written = await patchRevision(id, latest, {release: failed, renewed: null}, session).catch(ifConflict);
      if (written) return written;
    } else if (hasWaitedEnough(latest, since)) throw stillLocked(id, latest);
    log('info', `Waiting for revision ${latest.number} of ${describeRelease(id)}, which is ${latest.status}`);
    await sleep(LOOK_MS, session.signal);
  }
}

const ifConflict = (error: unknown) => (hasReason(error, 'Conflict') ? undefined : Promise.reject(error));

const finishedMeanwhile = (id: ReleaseName) =>
  new Problem(
    `Another run has revised ${describeRelease(id)}`,
    'This one waited for it, and wrote nothing. Plan again.',
  );

const stillLocked = (id: ReleaseName, {number, status}: Revision) =>
  new Problem(
    `Another run is at work on ${describeRelease(id)}`,
    `Revision ${number} is still ${status}. Nothing was written. Plan again once that run has ended.`,
  );

export const overtaken = (id: ReleaseName): Problem =>
  new Problem(`Another run has overtaken this one on ${describeRelease(id)}`, 'This one has stopped. Plan again.');

/** A revision that this run holds. Each write of its record holds only if nobody else has written it. */
export class HeldRevision {
  private readonly token = newNonce();
  private readonly turns = new Semaphore(1);
  private readonly loss = new AbortController();
  private timer?: NodeJS.Timeout;
  revision?: Revision;

  constructor(private readonly id: ReleaseName) {}

  /** Aborts when another run has overtaken this one. */
  get lost(): AbortSignal {
    return this.loss.signal;
  }

  /** `earlier` is the same revision, if it has failed and is carried on with. */
  async take(release: Release, labels: Record<string, string>, earlier: Revision | undefined, session: Session) {
    const renewed = this.stamp();
    this.revision = earlier;
    if (earlier) await this.write({release, labels, renewed}, session);
    else this.revision = await createRevision(release, {labels, renewed}, session);
  }

  /** Renews the time until `end`. The session must last as long. */
  keepAlive(session: Session): void {
    const renew = () => this.confirm(session).then(() => this.timer && this.write({renewed: this.stamp()}, session));
    // A renewal that gets no answer is tried again. If that lasts, the next write finds out who holds the release.
    const later = () => setTimeout(() => void renew().then(next, next), RENEWAL_MS).unref();
    const next = () => void (this.timer &&= later());
    this.timer = later();
  }

  /** `helm rollback` does not look at the lock. */
  async confirm(session: Session): Promise<void> {
    const latest = (await historyOf(this.id, session)).at(-1);
    if (latest?.uid !== this.revision?.uid || (this.timer && !this.isOurs(latest))) this.lose();
    this.lost.throwIfAborted();
  }

  /** Writes the outcome, which lets go of the lock. */
  async end(release: Release, session: Session): Promise<void> {
    this.stopRenewing();
    await this.write({release, renewed: null}, session);
  }

  stopRenewing(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private stamp = () => `${new Date().toISOString()} ${this.token}`;

  private isOurs = (revision: Revision | undefined) => revision?.renewed?.endsWith(this.token) === true;

  private lose(): never {
    this.stopRenewing();
    this.loss.abort(overtaken(this.id));
    throw this.lost.reason;
  }

  private write(change: RevisionChange, session: Session): Promise<void> {
    return this.turns.run(session.signal, async () => {
      // A renewal may have been waiting for its turn while the outcome was written.
      if (!change.release && !this.timer) return;
      for (let known = this.revision; known;) {
        const written = await patchRevision(this.id, known, change, session).catch((error: unknown) =>
          hasReason(error, 'NotFound') ? undefined : ifConflict(error),
        );
        if (written) return void (this.revision = written);
        // Someone's label is no other run, and nor is a write of ours whose answer was lost.
        const {uid} = known;
        const now = (await historyOf(this.id, session)).find((it) => it.uid === uid);
        if (now?.status === 'deployed' && change.release?.info.status === 'deployed') return void (this.revision = now);
        known = this.isOurs(now) ? now : undefined;
      }
      this.lose();
    });
  }
}
