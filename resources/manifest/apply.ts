// A create or an update: write, note what the server overruled, wait, and make the new state.
import type {Attempt} from '../../provider/engine/common/failures.ts';
import {fetchSame, servedKind} from '../../provider/engine/common/live.ts';
import {refTo} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {timeLimit, withTimeLimit} from '../../provider/engine/common/time-limit.ts';
import {RETRY_NOTE, TAINT_NOTE, waitUntilReady} from '../../provider/engine/common/wait.ts';
import {retryingConflicts, unlessOvertaken} from '../../provider/engine/common/conflicts.ts';
import {dig, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';
import type {KubeObject, ObjectRef} from '../../provider/kube/index.ts';
import {redact} from '../../provider/support/redact.ts';
import {valueAt} from '../../provider/schema/state.ts';
import {Diagnostics, Problem} from '../../provider/terraform/diagnostics.ts';
import {log} from '../../provider/terraform/log.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {managerOf, TIMEOUT_MINUTES} from './arguments.ts';
import {differences} from '../../provider/engine/apply/differences.ts';
import {isExcused, oursIn} from './drift.ts';
import {asDynamic, LATER} from '../../provider/terraform/dynamic.ts';
import {earlyAnswer} from './early-answer.ts';
import {withValue} from '../../provider/objects/path.ts';
import {describe, storedTarget, targetOf} from './locate.ts';
import {completed, shownOf} from './object.ts';
import {schemaIfAny} from '../../provider/engine/apply/schemas.ts';
import {awaitingPrerequisites} from '../../provider/engine/apply/prerequisites.ts';
import {explainRefusal, inManifest} from '../../provider/engine/apply/refusals.ts';
import {secretValues} from '../../provider/objects/sensitive.ts';
import {formatTracking, markOf, trackingOf, type Tracking} from './tracking.ts';
import {WaitingRoom, type Seat} from './waiting-room.ts';
import {waitOf} from './waits.ts';
import {manifestOf, wantedBy} from '../../provider/objects/content.ts';
import * as write from '../../provider/engine/apply/requests.ts';

interface Order {
  prior: State | null;
  planned: State;
  manifest: JsonObject;
  wanted: KubeObject;
  attempt: Attempt;
}

interface Written {
  ref: ObjectRef;
  stored: KubeObject;
  tracking: Tracking;
}

export const attemptOf = (prior: State | null, planned: State, wanted: JsonObject): Attempt => ({
  action: prior ? `update ${describe(storedTarget(prior))}` : `create ${describe(targetOf(wanted))}`,
  locate: inManifest,
  secrets: [...secretValues(planned, wanted), ...(prior ? secretValues(prior, wantedBy(manifestOf(prior))) : [])],
});

const room = new WaitingRoom();

export async function applyManifest(prior: State | null, planned: State, outer: Session): Promise<State> {
  const manifest = manifestOf(planned);
  const wanted = wantedBy(manifest);
  const attempt = attemptOf(prior, planned, wanted);
  const limit = timeLimit(planned, prior ? 'update' : 'create', TIMEOUT_MINUTES);
  // Kept apart, since the call may have been answered by the time that there is something to say.
  const diagnostics = new Diagnostics();
  const onWarning = (text: string) => diagnostics.warn('The cluster warns', redact(text, attempt.secrets));
  try {
    return await room.visit({
      diagnostics: outer.diagnostics,
      early: prior ? undefined : earlyAnswer(planned, manifest, diagnostics, outer),
      work: (seat) =>
        withTimeLimit(limit, {...outer, diagnostics, onWarning}, (session) =>
          writeAndWait({prior, planned, manifest, wanted, attempt}, seat, session),
        ),
    });
  } finally {
    for (const diagnostic of diagnostics.all) outer.diagnostics.add(diagnostic);
  }
}

async function writeAndWait(
  {prior, planned, manifest, wanted, attempt}: Order,
  seat: Seat,
  session: Session,
): Promise<State> {
  const {ref, stored, tracking} = await awaitingPrerequisites(attempt.action, seat, session, () =>
    prior ? update(prior, planned, wanted, session) : create(planned, wanted, session),
  ).catch((error: unknown) => Promise.reject(explainRefusal(error, attempt)));

  const schema = hasUnknown(planned.object) ? schemaIfAny(ref.api, session) : undefined;
  const until = waitOf(planned, manifest);
  const note = prior ? RETRY_NOTE : TAINT_NOTE;
  const {object, problem} = until ? await waitUntilReady(ref, stored, {until, note}, session) : {object: stored};
  if (problem) session.diagnostics.caught(new Problem(problem.summary, redact(problem.detail, attempt.secrets)));
  return {
    ...planned,
    object: completed(asDynamic(planned.object) ?? LATER, shownOf(object, planned, manifest, await schema)),
    tracking: formatTracking({...tracking, uid: stored.metadata.uid, unfinished: Boolean(problem && prior)}),
  };
}

const afterWrite = (
  state: State,
  wanted: JsonObject,
  stored: KubeObject,
  authors: readonly string[] = [],
): Tracking => ({
  overruled: differences(wanted, stored, oursIn(state, authors)).map(markOf),
  authors,
});

async function create(planned: State, wanted: KubeObject, session: Session): Promise<Written> {
  const {api, sent, stored: created} = await write.create(wanted, session);
  const ref = refTo(api, created.metadata.name ?? '', created.metadata.namespace);
  const handover = {manager: managerOf(planned), predecessors: [], before: sent, after: sent};
  // The object exists now and must reach state. The next update makes up for a failure here.
  const stored = await write.claimCreated(ref, created, handover, session).catch(() => {
    log('warn', `The fields of ${describe(targetOf(created))} stay under a provisional manager until its next update.`);
    return created;
  });
  return {ref, stored, tracking: afterWrite(planned, wanted, stored)};
}

async function update(prior: State, planned: State, after: KubeObject, session: Session): Promise<Written> {
  const {name, namespace} = storedTarget(prior);
  const ref = refTo(await servedKind(targetOf(after), session), name, namespace);
  const before = wantedBy(manifestOf(prior));
  const tracking = trackingOf(prior) ?? {overruled: [], authors: []};
  const manager = managerOf(planned);
  const handover = {manager, predecessors: [managerOf(prior), ...tracking.authors], before, after};
  const options = {fieldManager: manager, force: valueAt(planned, 'field_manager', 'force_conflicts') === true};

  return retryingConflicts(session, async () => {
    let live = await fetchSame(ref, tracking.uid, session);
    const {uid} = live.metadata;
    if (sameJson(before, after) && (tracking.imported || manager === managerOf(prior)))
      return {ref, stored: live, tracking};
    if (tracking.imported && (await write.changesNothing(ref, live, handover, session)))
      return {ref, stored: live, tracking: afterWrite(planned, after, live, handover.predecessors)};
    // An object without managed fields gets them from its first apply.
    if (!live.metadata.managedFields?.length)
      live = await write.serverSideApply(
        ref,
        {apiVersion: after.apiVersion, kind: after.kind, metadata: {}},
        {...options, uid},
        session,
      );
    const body = keepingExcused(before, after, live, planned, tracking);
    live = await write.handOver(ref, live, handover, session);
    const stored = await unlessOvertaken(
      ref,
      live,
      session,
      write.serverSideApply(ref, body, {...options, uid}, session),
    );
    return {ref, stored, tracking: afterWrite(planned, after, stored)};
  });
}

/** Where the plan was silent, the live value is sent: the manifest's would undo admission, or conflict. */
export function keepingExcused(
  before: JsonObject,
  after: KubeObject,
  live: KubeObject,
  state: State,
  tracking: Tracking,
) {
  return differences(after, live, oursIn(state, tracking.authors))
    .filter(({path, live: value}) => value !== undefined && sameJson(dig(before, ...path), dig(after, ...path)))
    .filter((difference) => isExcused(difference, state, tracking))
    .reduce<Json | undefined>((json, {path, live: value}) => withValue(json, path, value), after) as KubeObject;
}
