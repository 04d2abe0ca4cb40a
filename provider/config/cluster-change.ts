// Finds out whether a resource is in another cluster than its state's, before it is written or deleted, and says so.
import {ConnectionProblem, withErrorContext} from '../engine/session/failures.ts';
import type {ClusterResource, Session} from '../engine/session/session.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Stored} from '../terraform/provider.ts';
import {recordedCluster, withoutRecord} from './cluster-record.ts';
import {clusterUid, hasShown} from './cluster-uid.ts';
import {lastUidOf} from './moved-names.ts';

/** The uids of the cluster that state was written in, and of the one that the session reaches. */
export interface Move {
  from: string;
  to: string;
}

/** The cluster's uid, as this run's refresh has found it. */
export const refreshedIn = (): {uid?: string} => ({});

/** The recorded cluster, if nothing in this run has yet shown it to be the session's. */
function unprovenHome(inner: ClusterResource, stored: Stored, {offline, clusterState}: Session): string | undefined {
  const home = recordedCluster(inner, stored);
  return offline || home === clusterState.get(refreshedIn).uid ? undefined : home;
}

const outOfReach = () => ({value: false});

/** A plan without a refresh needs no cluster. If it reaches none, the check is left to the apply. */
export async function whilePlanning(inner: ClusterResource, stored: Stored, session: Session): Promise<Session> {
  const unreachable = session.clusterState.get(outOfReach);
  if (!unreachable.value && unprovenHome(inner, stored, session))
    await trying('plan', inner, stored, () => clusterUid({...session, retry: 'short'})).catch((error: unknown) => {
      if (!(error instanceof ConnectionProblem)) throw error;
      unreachable.value = true;
    });
  return {...session, offline: session.offline || unreachable.value};
}

/** Undefined unless the session's cluster is known to be another. */
async function moveOf(
  verb: string,
  inner: ClusterResource,
  stored: Stored,
  session: Session,
): Promise<Move | undefined> {
  const from = unprovenHome(inner, stored, session);
  const to = from && (await trying(verb, inner, stored, () => clusterUid(session)));
  if (!from || !to || to === from) return undefined;
  // The object itself is better proof than the record.
  await trying('look for', inner, stored, async () => inner.liveUid?.(stored.state, session));
  return hasShown(lastUidOf(inner, stored), session) ? undefined : {from, to};
}

export async function requireHome(inner: ClusterResource, stored: Stored, session: Session): Promise<void> {
  const move = await moveOf('update', inner, stored, session);
  if (!move) return;
  const isRefused = !session.settings.allowClusterChange && (await isPresent(inner, stored, session));
  throw (isRefused ? refusal : notRefreshed)(inner, stored, move, session);
}

/** False where another cluster has nothing to delete. */
export async function mayDelete(inner: ClusterResource, stored: Stored, session: Session): Promise<boolean> {
  const move = await moveOf('delete', inner, stored, session);
  if (!move) return true;
  if (await isPresent(inner, stored, session))
    throw (session.settings.allowClusterChange ? notRefreshed : refusal)(inner, stored, move, session);
  session.diagnostics.warn(
    'State forgets what it has in another cluster',
    `${described(inner, stored)} is not in this cluster, and is not deleted from the earlier one. ${explained(move)}`,
  );
  return false;
}

export const isPresent = (inner: ClusterResource, stored: Stored, session: Session): Promise<boolean> =>
  trying('look for', inner, stored, async () =>
    inner.isPresent
      ? inner.isPresent(withoutRecord(stored), session)
      : (await inner.liveUid?.(stored.state, session)) !== undefined,
  );

const trying = <T>(verb: string, inner: ClusterResource, {state}: Stored, work: () => Promise<T>) =>
  withErrorContext({action: `${verb} ${inner.describe?.(state) ?? 'the object'}`}, work);

/** For the start of a sentence. */
export function described(inner: ClusterResource, {state}: Stored): string {
  const text = inner.describe?.(state) ?? 'the object';
  return /^[a-z]/.test(text) ? `The ${text.replace(/^the /, '')}` : text;
}

export const explained = ({from, to}: Move): string =>
  `The namespace "kube-system" has the uid ${to} here, and had ${from} where state was written.`;

const placeOf = ({cluster}: Session) => (cluster ? ` in cluster "${cluster}"` : '');

export const refusal = (inner: ClusterResource, stored: Stored, move: Move, session: Session): Problem =>
  new Problem(
    `${described(inner, stored)}${placeOf(session)} belongs to another cluster`,
    'This cluster has its own, which would be overwritten or deleted. Check the context. If it was restored here, ' +
      `apply once with allow_cluster_change = true in the provider block.\n\n${explained(move)}`,
  );

const notRefreshed = (inner: ClusterResource, stored: Stored, move: Move, session: Session) =>
  new Problem(
    `${described(inner, stored)}${placeOf(session)} was planned for another cluster`,
    `It was left alone. Check the context, or plan again with a refresh to see what this cluster needs.\n\n${explained(move)}`,
  );
