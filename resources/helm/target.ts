// Decides what an apply is to make of a release: the revision that it has, an unfinished one, or a new one.
import type {Session} from '../../provider/engine/session/session.ts';
import {lastDeployed, sinceInstall} from '../../provider/helm/history.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import {historyOf, readRevision, type Revision} from '../../provider/helm/record.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {log} from '../../provider/terraform/log.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf} from './arguments.ts';
import type {DecidedTarget, FoundRelease, PlannedRelease} from './decision.ts';
import type {Intent} from './intent.ts';
import {repairOf} from './repair.ts';
import {mayTakeOver} from './resuming.ts';
import {Revising} from './revising.ts';
import {anotherOwner, isAnothers, progressOf} from './state.ts';
import {ACTIONS, releaseStateOf, type ReleaseState} from './states.ts';

/** Undefined while a value is unknown. */
export async function decideTarget(intent: Intent, session: Session): Promise<DecidedTarget | undefined> {
  const {prior, config, isUnchanged} = intent;
  const id = nameOf(config);
  const all = await historyOf(id, session);
  // The release that a create finds may be the one that it replaces, so only the apply refuses it.
  const history = prior || !lastDeployed(all) || mayTakeOver(config, all, session) ? all : [];
  const state = releaseStateOf({
    history,
    isUnchanged,
    progress: prior ? progressOf(prior) : undefined,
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

async function act(state: ReleaseState, found: FoundRelease, session: Session): Promise<PlannedRelease | undefined> {
  const [action, {prior, stored}] = [ACTIONS[state], found];
  if (action === 'repair' && prior && stored) return repairOf({...found, prior, stored}, session);
  const revising = await Revising.of(found, session);
  const mayStay = action === 'compare' || (action === 'retry' && revising?.operation === 'install');
  return (mayStay ? await revising?.sameRevision() : undefined) ?? revising?.newRevision();
}

function refuseIfMovedOn(prior: State, latest: Revision | undefined): void {
  const {seen} = progressOf(prior);
  if (!latest || (latest.uid === seen?.uid && (latest.status !== 'deployed' || !seen?.status.startsWith('pending'))))
    return;
  throw new Problem(
    `The ${describeRelease(nameOf(prior))} has changed since it was last read`,
    `Its last revision is now ${latest.number}, and ${latest.status}. Nothing was written. Plan again, with a refresh.`,
  );
}
