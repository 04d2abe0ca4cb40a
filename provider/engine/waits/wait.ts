import {isMissingPermission, type KubeObject, type ObjectRef} from '../../kube/index.ts';
import {expiresByItself, failedBefore, type Readiness} from '../../objects/readiness.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {causeOfDeletion, causesOfStall, causesOfStuckDelete} from './causes.ts';
import {explainFailure} from '../session/failures.ts';
import {hasEvent} from '../reads/listing.ts';
import type {Session} from '../session/session.ts';
import {Timeout} from '../session/time-limit.ts';
import {warnUnanswered} from '../session/unanswered.ts';

export const TAINT_CONSEQUENCE =
  'The object exists and is in state. Terraform marks it tainted, so the next apply would replace it. To keep it ' +
  'instead, run "terraform untaint" (or "tofu untaint") with the resource\'s address.';
export const RETRY_CONSEQUENCE =
  'The change is in the cluster and in state. The next apply waits again if it is still unfinished.';

export interface Outcome {
  /** The object as it was last seen. */
  object: KubeObject;
  problem?: Problem;
}

/** Watches an object that was just written until it is ready. Never throws: the object must reach state either way. */
export async function waitUntilReady(
  ref: ObjectRef,
  from: KubeObject,
  {until, consequence}: {until(object: KubeObject): Readiness; consequence: string},
  session: Session,
): Promise<Outcome> {
  let object = from;
  let reason = '';
  const failed = (summary: string, ...lines: string[]) => ({
    object,
    problem: new Problem(`${describeRef(ref)} ${summary}`, [...lines, consequence].filter(Boolean).join('\n\n')),
  });
  try {
    for await (const seen of session.client.watch(ref, {...session, from})) {
      if (!seen || seen.metadata.uid !== from.metadata.uid) {
        if (await completedUnseen(object, session)) return {object};
        const summary = `${describeRef(ref)} was deleted before it became ready`;
        return {object, problem: new Problem(summary, causeOfDeletion(object))};
      }
      const readiness = until((object = seen));
      if (readiness.ready) break;
      if (readiness.failed && !failedBefore(seen, from))
        return failed('failed', `${readiness.reason}.`, await causesOfStall(object, session));
      if (readiness.reason !== reason) log('info', `Waiting for ${describeRef(ref)}: ${(reason = readiness.reason)}`);
    }
    return {object};
  } catch (error) {
    const progress = reason && `Still waiting: ${reason}.`;
    if (error instanceof Timeout) {
      return failed(
        `was not ready within ${error.limit}`,
        progress,
        error.retried,
        await causesOfStall(object, session),
      );
    }
    const explained = explainFailure(error, {action: 'wait'});
    return failed('could not be waited for', progress, explained instanceof Problem ? explained.detail : String(error));
  }
}

/** Whether a Job that is gone had completed. Its time to live may remove it between two looks, which leaves only an event. */
export async function completedUnseen(last: KubeObject, session: Session): Promise<boolean> {
  if (!expiresByItself(last)) return false;
  return hasEvent(last.metadata, 'Completed', session).catch((error: unknown) => {
    if (!isMissingPermission(error)) throw error;
    // Only a deletion that was seen under way is known to be someone's own.
    if (last.metadata.deletionTimestamp) return false;
    warnUnanswered(`${describeRef(refIn(last))} is gone, and is taken to have completed.`, error, session);
    return true;
  });
}

/** Deletes an object, if it is still the same one, and waits until it is gone. */
export async function deleteAndWait(
  ref: ObjectRef,
  {uid, propagation}: {uid?: string; propagation?: 'Foreground' | 'Background' | 'Orphan'},
  session: Session,
): Promise<void> {
  if ((await session.client.remove(ref, {...session, uid, propagation})) === 'gone') return;
  let last: KubeObject | undefined;
  try {
    for await (const seen of session.client.watch(ref, session)) {
      if (!seen || (uid && seen.metadata.uid !== uid)) return;
      if (!last) log('info', `Waiting for ${describeRef(ref)} to go: finalizers [${seen.metadata.finalizers ?? ''}]`);
      last = seen;
    }
  } catch (error) {
    if (!(error instanceof Timeout) || !last) throw error;
    throw new Problem(
      `${describeRef(ref)} was not gone within ${error.limit}`,
      await causesOfStuckDelete(last, session),
    );
  }
}
