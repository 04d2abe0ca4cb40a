// Decides what an apply is to make of a release: the revision that it has, an unfinished one, or a new one.
import type {PlannedHook} from '../../provider/engine/bundle/changes/changes.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {lastDeployed, sinceInstall} from '../../provider/helm/history.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import {historyOf, readRevision, type Release, type Revision} from '../../provider/helm/record.ts';
import type {ReleaseOptions, Target} from '../../provider/helm/release.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {log} from '../../provider/terraform/log.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf} from './arguments.ts';
import type {Intent} from './intent.ts';
import {repairOf} from './repair.ts';
import {mayTakeOver} from './resuming.ts';
import {Revising} from './revising.ts';
import {anotherOwner, isAnothers, notesOf} from './state.ts';
import {ACTIONS, stateOf, type ReleaseState} from './states.ts';
import type {WriteOnlyPaths} from './values.ts';

export interface Outcome extends Target {
  options: ReleaseOptions;
  /** The manifest's objects, with unknown values where another render may differ. Unset if its objects may, too. */
  expected?: WantedObjects;
  /** The keys of further objects that there will be if an API comes before the apply renders. */
  possible?: string[];
  hooks: PlannedHook[];
  /** Whether another render gives the same notes. */
  notesAreKnown: boolean;
  chart?: Chart;
  sensitive: readonly ValuePath[];
  writeOnly?: WriteOnlyPaths;
}

export type DecidedTarget = Outcome & {
  state: ReleaseState;
  /** The deployed revision of a release that a create finds, and may not take over. */
  inTheWay?: Revision;
};

/** What is known of a release before anything is rendered. */
export interface Found extends Intent {
  history: readonly Revision[];
  /** The last revision. */
  stored?: Release;
}

/** Undefined while a value is unknown. */
export async function decideTarget(intent: Intent, session: Session): Promise<DecidedTarget | undefined> {
  const {prior, config, isUnchanged} = intent;
  const id = nameOf(config);
  const all = await historyOf(id, session);
  // The release that a create finds may be the one that it replaces, so only the apply refuses it.
  const history = prior || !lastDeployed(all) || mayTakeOver(config, all, session) ? all : [];
  const state = stateOf({
    history,
    isUnchanged,
    notes: prior ? notesOf(prior) : undefined,
    isAnothers: prior !== null && (await isAnothers(prior, history, session)),
    timeoutMs: optionsOf(config, []).timeLimitMs,
  });
  log('debug', `The ${describeRelease(id)} is ${state}`);
  if (ACTIONS[state] === 'refuse') throw anotherOwner(id);

  const latest = sinceInstall(history).at(-1);
  if (prior) refuseIfMovedOn(prior, latest);
  const outcome = await act(
    state,
    {...intent, history, stored: latest && (await readRevision(id, latest.number, session))},
    session,
  );
  return outcome && {...outcome, state, inTheWay: history === all ? undefined : lastDeployed(all)};
}

async function act(state: ReleaseState, found: Found, session: Session): Promise<Outcome | undefined> {
  const [action, {prior, stored}] = [ACTIONS[state], found];
  if (action === 'repair' && prior && stored) return repairOf({...found, prior, stored}, session);
  const revising = await Revising.of(found, session);
  const mayStay = action === 'compare' || (action === 'retry' && revising?.operation === 'install');
  return (mayStay ? await revising?.sameRevision() : undefined) ?? revising?.newRevision();
}

function refuseIfMovedOn(prior: State, latest: Revision | undefined): void {
  const {seen} = notesOf(prior);
  if (!latest || (latest.uid === seen?.uid && (latest.status !== 'deployed' || !seen?.status.startsWith('pending'))))
    return;
  throw new Problem(
    `The ${describeRelease(nameOf(prior))} has changed since it was last read`,
    `Its last revision is now ${latest.number}, and ${latest.status}. Nothing was written. Plan again, with a refresh.`,
  );
}
