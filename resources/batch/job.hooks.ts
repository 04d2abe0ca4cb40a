// `run_once`: a Job that has completed stays in state as it is, whatever becomes of its object.
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {hasEvent} from '../../provider/engine/reads/listing.ts';
import {rememberRefreshed, objectKey} from '../../provider/engine/replacement/checks.ts';
import {rememberForPlan, type ClusterResource, type Session} from '../../provider/engine/session/session.ts';
import {warnUnanswered} from '../../provider/engine/session/unanswered.ts';
import {decodePrivateState, encodePrivateState, type PrivateState} from '../../provider/engine/typed/private-state.ts';
import type {LifecycleHooks} from '../../provider/engine/typed/write.ts';
import {isMissingPermission} from '../../provider/kube/index.ts';
import {conditionOf} from '../../provider/objects/readiness.ts';
import {describeRef, type ApiKind, type NamedRef} from '../../provider/objects/reference.ts';
import {refOf, sameValue, textAt, UNKNOWN, valueAt, type Path, type State} from '../../provider/schema/index.ts';
import type {Change, Stored} from '../../provider/terraform/provider.ts';

const progressOf = (bytes: Uint8Array | undefined) => decodePrivateState(bytes)?.completed;

const withProgress = ({state, private: bytes}: Stored, completed: PrivateState['completed']): Stored => ({
  state,
  private: encodePrivateState({...decodePrivateState(bytes), completed, unfinished: undefined, foundUid: undefined}),
});

const isDone = ({prior, private: bytes}: Change) => prior?.run_once === true && progressOf(bytes) !== undefined;

/** The Jobs that this run's refresh found completed. */
const completedJobs = () => new Set<string>();

export const jobHooks = (api: ApiKind): LifecycleHooks => ({extend: (job) => runningOnce(api, job)});

function runningOnce(api: ApiKind, job: ClusterResource): ClusterResource {
  async function currentProgress(
    {state, private: bytes}: Stored,
    session: Session,
  ): Promise<PrivateState['completed']> {
    const [ref, uid, earlier] = [refOf(api, state), textAt(state, 'metadata', 'uid'), progressOf(bytes)];
    const live = await withErrorContext({action: `read ${describeRef(ref)}`}, () => session.client.get(ref, session));
    if (live && live.metadata.uid === uid)
      return earlier || conditionOf(live, 'Complete').status === 'True' ? 'present' : undefined;
    return earlier || (await hasCompletedEvent(ref, uid, session)) ? 'gone' : undefined;
  }

  return {
    ...job,

    async read(stored, session) {
      const progress = stored.state.run_once === true ? await currentProgress(stored, session) : undefined;
      if (!progress) return job.read(stored, session);
      rememberRefreshed(refOf(api, stored.state), () => ({}), session);
      rememberForPlan(session, () => session.clusterState.get(completedJobs).add(objectKey(refOf(api, stored.state))));
      return withProgress(stored, progress);
    },

    async plan(change, session) {
      const {prior, config} = change;
      // After an import, an argument that state lacks waits for the next real change. A refresh needs this one in state.
      if (prior && prior.run_once == null && config.run_once === true)
        return job.plan({...change, prior: {...prior, run_once: false}}, session);
      if (!prior) warnIfCompleted(refOf(api, config), session);
      else session.clusterState.get(completedJobs).delete(objectKey(refOf(api, prior)));
      if (!prior || !isDone(change)) return job.plan(change, session);
      const isGone = progressOf(change.private) === 'gone';
      const plan = await job.plan(change, {...session, offline: session.offline || isGone});
      if (plan.replace?.length || (config.run_once !== true && !isGone)) return plan;
      const isEdited = valueAt(plan.state, 'metadata', 'resource_version') === UNKNOWN;
      const edited: Path = sameValue(plan.state.spec, prior.spec) ? ['metadata'] : ['spec'];
      return {...plan, replace: isEdited ? [edited] : config.run_once === true ? [] : [['run_once']]};
    },

    async apply(change, session) {
      const {prior, planned} = change;
      // Only arguments that steer the provider have changed.
      if (isDone(change) && planned.run_once === true) return {state: planned, private: change.private};
      const stored = await job.apply(change, session);
      if (planned.run_once !== true || session.diagnostics.failed) return stored;
      const progress = hasWaited(planned)
        ? 'present'
        : prior && (await currentProgress({state: stored.state}, session).catch(() => undefined));
      return progress ? withProgress(stored, progress) : stored;
    },

    isGone: (stored) => progressOf(stored.private) === 'gone',
  };
}

/** Its time to live may have removed the Job between two runs, which leaves only an event. */
const hasCompletedEvent = (ref: NamedRef, uid: string | undefined, session: Session) =>
  withErrorContext({action: `find out whether ${describeRef(ref)} has completed`}, () =>
    hasEvent({namespace: ref.namespace, uid}, 'Completed', session).catch((error: unknown) => {
      if (!isMissingPermission(error)) throw error;
      warnUnanswered(`${describeRef(ref)} is gone, and runs again although it may have completed.`, error, session);
      return false;
    }),
  );

/** A create that is planned for a Job in state: it is tainted. With `-replace`, an update has been planned first. */
function warnIfCompleted(ref: NamedRef, {clusterState, diagnostics}: Session): void {
  if (!clusterState.get(completedJobs).delete(objectKey(ref))) return;
  diagnostics.warn(
    `${describeRef(ref)} has completed, and will run again`,
    'Terraform has marked it tainted, as it does when a wait is interrupted or times out. To keep the Job that has run, ' +
      'use "terraform untaint" (or "tofu untaint") with the resource\'s address.',
  );
}

const hasWaited = (planned: State) =>
  planned.wait_for_completion === true && valueAt(planned, 'spec', 'suspend') !== true;
