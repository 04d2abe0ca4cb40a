// Keeps a resource to the cluster that its state was written in. In another one, what is absent is created, so that a
// rebuilt cluster works, and what is present is refused, so that the wrong context harms nothing.
import type {ClusterResource, Session} from '../engine/session/session.ts';
import {Diagnostics} from '../terraform/diagnostics.ts';
import type {Change, Plan, Stored} from '../terraform/provider.ts';
import {hasUnknown, sameValue, type State} from '../terraform/value.ts';
import {
  described,
  explained,
  isPresent,
  mayDelete,
  refreshedIn,
  refusal,
  requireHome,
  whilePlanning,
  type Move,
} from './cluster-change.ts';
import {recordedCluster, withoutRecord, withRecord} from './cluster-record.ts';
import {clusterUid, clusterUidIfAny, hasShown, UNREADABLE} from './cluster-uid.ts';
import {clusterTitle, type Fleet} from './fleet.ts';
import {confirmName, isUnderAnotherName, lastUidOf} from './moved-names.ts';

export function keptToItsCluster(inner: ClusterResource, fleet: Fleet): ClusterResource {
  if (inner.inStateOnly) return inner;
  return {
    ...inner,
    read: (stored, session) => read(inner, fleet, stored, session),
    plan: (change, session) => plan(inner, change, session),
    apply: (change, session) => apply(inner, change, session),

    async planDelete(stored, session) {
      if (await mayDelete(inner, stored, await whilePlanning(inner, stored, session)))
        await inner.planDelete?.(withoutRecord(stored), session);
    },

    async delete(stored, session) {
      if (await mayDelete(inner, stored, session)) await inner.delete(withoutRecord(stored), session);
    },
  };
}

/** Runs work whose warnings, and what it remembers for the plan, count only once `accept` is called, since they may be about another cluster. */
function provisional(session: Session): {session: Session; accept(): void} {
  const [diagnostics, postponed] = [new Diagnostics(), [] as (() => void)[]];
  return {
    session: {...session, diagnostics, onceAccepted: (remember) => void postponed.push(remember)},
    accept() {
      for (const diagnostic of diagnostics.all) session.diagnostics.add(diagnostic);
      for (const remember of postponed) remember();
    },
  };
}

async function read(inner: ClusterResource, fleet: Fleet, stored: Stored, session: Session): Promise<Stored | null> {
  const [home, uid, trial] = [recordedCluster(inner, stored), lastUidOf(inner, stored), provisional(session)];
  const fresh = await inner.read(withoutRecord(stored), trial.session);
  const accepted = (cluster: string | undefined) => {
    trial.accept();
    return fresh && withRecord(inner, fresh, cluster);
  };

  const isProven = hasShown(uid, session);
  const here = isProven ? (home ?? (await clusterUidIfAny(session))) : home && (await clusterUid(session));
  if (isProven || (home && here === home)) {
    if (here) session.clusterState.get(refreshedIn).uid = here;
    confirmName(session);
    return accepted(here);
  }
  if (await isUnderAnotherName(inner, fleet, stored, here ? home : undefined, session)) return stored;
  if (home && here) return readAfterMove(inner, fleet, stored, {from: home, to: here}, session);
  if (!fresh) return accepted(undefined);
  // State that knows another object than the one found learns nothing from it.
  if (!home) return accepted(home ?? (uid ? undefined : await clusterUidIfAny(session)));

  if (!inner.foundUid?.(fresh) && !inner.isGone?.(fresh))
    fleet.warnOnce(
      session.diagnostics,
      `${clusterTitle(session.cluster)} could not be identified`,
      `${described(inner, stored)} is not the object that state knows, so this may be another cluster. To tell, ` +
        'Bowline needs the verb "get" on the namespace "kube-system".',
    );
  return accepted(lastUidOf(inner, fresh) === uid ? home : UNREADABLE);
}

async function readAfterMove(inner: ClusterResource, fleet: Fleet, stored: Stored, move: Move, session: Session) {
  if (!(await isPresent(inner, stored, session))) {
    fleet.warnOnce(
      session.diagnostics,
      `${clusterTitle(session.cluster)} is not the one that state was written in`,
      `${explained(move)} What it lacks is planned as new, as is right if it was rebuilt. If this is the wrong ` +
        'context, do not apply: state would forget the objects of the earlier cluster.',
    );
    return null;
  }
  if (!session.settings.allowClusterChange) throw refusal(inner, stored, move, session);
  const uid = await inner.liveUid?.(stored.state, session);
  const restored = uid && inner.withUid ? {...stored, state: inner.withUid(stored.state, uid)} : stored;
  const fresh = await inner.read(withoutRecord(restored), session);
  return fresh && withRecord(inner, fresh, move.to);
}

async function plan(inner: ClusterResource, change: Change, session: Session): Promise<Plan> {
  const stored = {state: change.prior ?? {}, private: change.private};
  // The delete of a replacement gets the private data of the create's plan, and a tainted resource hands that none.
  const home = recordedCluster(inner, stored) ?? (change.prior ? undefined : session.clusterState.get(refreshedIn).uid);
  const trial = provisional(session);
  const check = async () => {
    if (change.prior) await requireHome(inner, stored, await whilePlanning(inner, stored, session));
    trial.accept();
  };
  // Without a refresh nothing has proven the cluster yet, and a plan that changes nothing need not ask.
  const planned = await inner.plan(withoutRecord(change), trial.session).catch(async (error: unknown) => {
    await check();
    throw error;
  });
  if (planned.state === change.prior || sameValue(planned.state, change.prior)) trial.accept();
  else await check();
  return inner.clusterUidIn ? planned : withRecord(inner, planned, home);
}

async function apply(inner: ClusterResource, change: Change & {planned: State}, session: Session): Promise<Stored> {
  const stored = change.prior && {state: change.prior, private: change.private};
  if (stored) await requireHome(inner, stored, session);
  const lookup = clusterUidIfAny(session, stored ? undefined : 'create');
  const result = await inner.apply(withoutRecord(change), session);
  const here = await lookup;
  const isPromised = inner.clusterUidIn && !hasUnknown(change.planned[inner.clusterUidIn]);
  const keepsRecord = stored && (isPromised || (!here && hasShown(lastUidOf(inner, stored), session)));
  return withRecord(inner, result, keepsRecord ? recordedCluster(inner, stored) : here);
}
