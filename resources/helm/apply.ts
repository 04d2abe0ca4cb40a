// The install, upgrade or repair of a release, and what follows when that fails.
import type {Occasion} from '../../provider/engine/bundle/loss-rules.ts';
import {completedObjects, replacementsIn, type ShownObjects} from '../../provider/engine/bundle/shown.ts';
import {explainFailure} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {ReleaseApply} from '../../provider/helm/deploy.ts';
import {lastDeployed} from '../../provider/helm/history.ts';
import {chartIdOf, historyOf, type Release} from '../../provider/helm/record.ts';
import {rollbackOf, uninstall} from '../../provider/helm/undo.ts';
import {isUnderAny} from '../../provider/helm/values.ts';
import {newNonce} from '../../provider/kube/index.ts';
import {blockAt} from '../../provider/schema/state.ts';
import {Diagnostics, Problem} from '../../provider/terraform/diagnostics.ts';
import type {Change} from '../../provider/terraform/provider.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {handedOverState, refuseSecondCreate} from '../sets/succession.ts';
import {nameOf, optionsOf} from './arguments.ts';
import type {DecidedTarget} from './decision.ts';
import {intentOf} from './intent.ts';
import {secretsOf, withProvenance} from './hiding.ts';
import {metadataOf, writeOnlyAmong} from './metadata.ts';
import {plannedTargets, targetKey} from './plan.ts';
import {contentsToResume, mayTakeOver, nameTaken} from './resuming.ts';
import {seenOf, trackingOf, withTracking, type Tracking} from './state.ts';
import {decideTarget} from './target.ts';

/** The plan, with what it left unknown taken from `actual`. */
const filled = (planned: State, actual: State): State =>
  Object.fromEntries(Object.entries(planned).map(([name, value]) => [name, value === UNKNOWN ? actual[name] : value]));

/** One apply, with all that its state is made of. */
interface Attempt {
  prior: State | null;
  planned: State;
  target: DecidedTarget;
  tracking: Tracking;
}

export async function applyRelease(change: Change & {planned: State}, session: Session): Promise<State> {
  const {prior, planned} = change;
  const target = await targetOf(change, session);
  const {options, operation} = target;
  const replaced = prior ? undefined : handedOverState(options.owner.title, session);
  const tracking = prior ? trackingOf(prior) : await trackingOfCreate(planned, target, replaced, session);
  const shown = planned.objects === UNKNOWN ? undefined : (planned.objects as ShownObjects);
  const replacements = replacementsIn(shown ?? {}, prior ? tracking.record : undefined, options.hiding);
  const pruneData = options.pruneData && shown !== undefined;
  const apply = new ReleaseApply(target, tracking, replacements, tracking.progress.owner, {...options, pruneData});
  const mayBeUndone = operation !== 'repair' && (planned.atomic === true || planned.cleanup_on_fail === true);
  const [attempt, members] = [{prior, planned, target, tracking}, tracking.record.members.size];
  try {
    await apply.run(session, {mayBeUndone});
  } catch (error) {
    const explained = explainFailure(error, {action: `apply ${options.owner.title}`, secrets: options.hiding.values});
    // What a create has only found may be another state's. What it has made, state has to find for a destroy, and
    // Terraform has dropped the state of a create that this one resumes.
    if (!apply.revision && tracking.record.members.size === members && !replaced) throw explained;
    session.diagnostics.caught(explained);
    return afterFailure(attempt, apply, mayBeUndone && (members ? 'unwarned' : 'destroy'), session);
  }
  return completed(planned, stateAfter(attempt, planned, apply, true));
}

function completed(planned: State, state: State): State {
  const objects =
    planned.objects === UNKNOWN
      ? state.objects
      : completedObjects(planned.objects as ShownObjects, state.objects as ShownObjects);
  return {...state, objects, metadata: filled(blockAt(planned, 'metadata') ?? {}, blockAt(state, 'metadata') ?? {})};
}

/** `undoing` is the occasion of the uninstall, if the failure is to be undone. */
async function afterFailure(
  attempt: Attempt,
  apply: ReleaseApply,
  undoing: Occasion | false,
  session: Session,
): Promise<State> {
  const {prior, planned, target, tracking} = attempt;
  const isUndone = undoing && apply.revision && !apply.isOvertaken && !session.signal.aborted;
  const rollback = isUndone ? await undo(apply, planned, target, tracking, undoing, session) : undefined;
  if (rollback === 'uninstalled' && !prior) throw new AggregateError([]);
  const isRolledBack = rollback && rollback !== 'uninstalled';
  const args = isRolledBack || !apply.revision ? (prior ?? planned) : planned;
  const state = stateAfter(attempt, args, isRolledBack ? rollback : apply, false);
  // A repair that failed leaves the revision deployed, and has still to be done.
  return {
    ...state,
    data_deletions: prior?.data_deletions ?? 0,
    ...(target.operation === 'repair' && {status: 'failed'}),
  };
}

/** `args` are the arguments that the release has now: after a rollback, those that it had. */
function stateAfter(
  {planned, target, tracking}: Attempt,
  args: State,
  {release, revision}: ReleaseApply,
  isDone: boolean,
): State {
  const {name, version} = chartIdOf(target.release);
  const {sensitive, writeOnly, chart} = target;
  const earlier = [...(tracking.progress.formerlySensitive ?? []), ...tracking.progress.sensitive];
  const formerlySensitive = earlier.filter((path, i) => !isUnderAny(path, [...sensitive, ...earlier.slice(0, i)]));
  const progress = {
    ...tracking.progress,
    ...(args === planned && {chart: {name, version}, sensitive, writeOnly, formerlySensitive, imported: undefined}),
    seen: revision ? seenOf({...revision, status: release.info.status}) : tracking.progress.seen,
    confirmed: isDone || (release.info.status === 'deployed' && tracking.progress.confirmed),
    foreign: false,
    drifted: !isDone,
    creating: tracking.progress.creating && !isDone,
  };
  const options = args === planned ? target.options : optionsOf(args, secretsOf(args, progress.sensitive, [release]));
  const metadata = metadataOf(release, writeOnlyAmong(progress.sensitive, release, args), options.hiding.provenance);
  const known = filled(args, {version, changes: null, chart_digest: chart?.digest ?? null});
  return withTracking({...known, metadata, status: release.info.status}, {...tracking, progress}, options);
}

async function targetOf({prior, config, planned}: Change & {planned: State}, session: Session): Promise<DecidedTarget> {
  const [targets, key] = [session.clusterState.get(plannedTargets), targetKey(config)];
  const target = targets.get(key) ?? (await decideTarget(await intentOf(prior, config, session), session));
  targets.delete(key);
  const digest = target?.chart?.digest ?? planned.chart_digest;
  if (target && (planned.chart_digest === UNKNOWN || digest === planned.chart_digest)) return target;
  throw new Problem('The chart has changed since the plan', 'Nothing was written. Plan again.', ['chart']);
}

/** Refuses a release that exists, and finds the objects of one that is to be carried on with. */
async function trackingOfCreate(
  planned: State,
  target: DecidedTarget,
  replaced: State | undefined,
  session: Session,
): Promise<Tracking> {
  const [id, {title}] = [nameOf(planned), target.options.owner];
  refuseSecondCreate(title, session);
  const history = await historyOf(id, session);
  if (lastDeployed(history) && !mayTakeOver(planned, history, session)) throw nameTaken(id, session);
  if (history.at(-1)?.uid !== target.history.at(-1)?.uid)
    throw new Problem(`The ${title} has changed since the plan`, 'Nothing was written. Plan again.');
  const earlier = replaced && trackingOf(replaced);
  const contents = await contentsToResume(planned, target, earlier, session);
  if (contents === 'another') throw nameTaken(id, session);
  const {owner = newNonce(), seen} = earlier?.progress ?? {};
  return {...contents, progress: {owner, seen, creating: true, sensitive: target.sensitive}};
}

/** Undoes as `atomic` and `cleanup_on_fail` ask. Gives the rollback, if one was begun. `occasion` is that of an uninstall. */
async function undo(
  failed: ReleaseApply,
  planned: State,
  {options, operation}: DecidedTarget,
  tracking: Tracking,
  occasion: Occasion,
  outer: Session,
): Promise<ReleaseApply | 'uninstalled' | undefined> {
  // The engine stops at an error among the diagnostics, and the failure is there already.
  const session = {...outer, diagnostics: new Diagnostics((diagnostic) => outer.diagnostics.add(diagnostic))};
  const [id, {title}] = [nameOf(planned), options.owner];
  let rollback: ReleaseApply | undefined;
  try {
    if (planned.atomic !== true) {
      if (operation === 'upgrade') await failed.removeAdded(session);
      return undefined;
    }
    failed.forgetAdopted();
    const optionsFor = (release: Release) => {
      const secrets = [...options.hiding.values, ...secretsOf(planned, tracking.progress.sensitive, [release])];
      return withProvenance(optionsOf(planned, secrets), planned, {release});
    };
    rollback = await rollbackOf(id, tracking, tracking.progress.owner, optionsFor, session);
    if (rollback) await rollback.run(session);
    else if (operation === 'install')
      await uninstall(id, await historyOf(id, session), tracking, occasion, options, session);
    else throw new Problem(`Cannot roll ${title} back`, 'It has no revision that was deployed.');
    const done = rollback
      ? `${rollback.release.info.description} is revision ${rollback.release.version}.`
      : `Its record is gone, and so are its objects${occasion === 'unwarned' ? ', apart from those that may hold data' : ''}.`;
    session.diagnostics.warn(`The ${title} was ${rollback ? 'rolled back' : 'uninstalled'}, since atomic is set`, done);
    return rollback ?? 'uninstalled';
  } catch (error) {
    session.diagnostics.error(
      `Cannot undo the failed ${operation} of ${title}`,
      'The other errors say why. The next apply carries on from here.',
    );
    session.diagnostics.caught(
      explainFailure(error, {action: `undo the ${operation}`, secrets: options.hiding.values}),
    );
    return rollback?.revision && rollback;
  }
}
