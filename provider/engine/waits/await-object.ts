// Waits for an object that someone else makes.
import {KindNotServedError, MAX_POLL_INTERVAL_MS, type KubeObject, type ObjectRef} from '../../kube/index.ts';
import {READY, type Readiness} from '../../objects/readiness.ts';
import {describeRef, type NamedRef} from '../../objects/reference.ts';
import {sleep} from '../../support/async.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {untilCreated} from '../reads/background-creates.ts';
import {causesOfStall} from './causes.ts';
import {resolveRef, type Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {Timeout} from '../session/time-limit.ts';

const FIRST_PAUSE_MS = 100;
const ABSENT = 'the cluster has no such object';

/** Waits, within the session's time limit, until the kind is served, the object exists, and `until` holds. */
export async function awaitObject(
  named: NamedRef,
  session: Session,
  until: (object: KubeObject) => Readiness = () => READY,
): Promise<Found> {
  let [subject, reason] = [describeRef(named), ''];
  let last: KubeObject | undefined;
  const report = (now: string) => now !== reason && log('info', `Waiting for ${subject}: ${(reason = now)}`);
  const failure = async (summary: string, ...lines: string[]) =>
    new Problem(
      `${subject} ${summary}`,
      [...lines, last && (await causesOfStall(last, session))].filter(Boolean).join('\n\n'),
    );

  async function watch(ref: ObjectRef): Promise<KubeObject | undefined> {
    const from = await session.client.get(ref, session);
    for await (last of session.client.watch(ref, {...session, from})) {
      const readiness = last && until(last);
      if (readiness?.ready) return last;
      if (readiness?.failed) throw await failure('failed', `${readiness.reason}.`);
      report(readiness?.reason ?? ABSENT);
    }
    return undefined;
  }

  try {
    await untilCreated(named, session);
    for (let round = 0; ; round++) {
      try {
        const ref = await resolveRef(named, session);
        subject = describeRef(ref);
        const live = await watch(ref);
        if (live) return {ref, live};
      } catch (error) {
        if (!(error instanceof KindNotServedError)) throw error;
        last = undefined;
        report(`the cluster does not serve ${named.api.kind} in ${named.api.apiVersion}`);
      }
      await sleep(Math.min(FIRST_PAUSE_MS * 2 ** round, MAX_POLL_INTERVAL_MS), session.signal);
    }
  } catch (error) {
    if (!(error instanceof Timeout) || !reason) throw error;
    const summary = `${last ? 'was not ready' : 'did not appear'} within ${error.limit}`;
    throw await failure(summary, `Still waiting: ${reason}.`, error.retried);
  }
}
