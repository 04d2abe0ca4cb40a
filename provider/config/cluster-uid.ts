// A cluster is known by the uid of its first namespace, which is made with it and cannot be deleted.
import type {Session} from '../engine/session/session.ts';
import {hasStatus} from '../kube/index.ts';
import {SharedTask} from '../support/async.ts';
import {textIn} from '../support/json.ts';

/** Stands for the uid where the credentials may not read it, or the server has no such namespace. */
export const UNREADABLE = '';

const PATH = '/api/v1/namespaces/kube-system';

const lookups = () => new Map<string, SharedTask<string>>();

/** Read once a run. Creates read it anew, since an apply may rebuild the cluster between its deletes and them. */
export function clusterUid(session: Session, purpose: 'check' | 'create' = 'check'): Promise<string> {
  const {client, clusterState, retry} = session;
  let lookup = clusterState.get(lookups).get(purpose);
  if (!lookup || lookup.state === 'failed') {
    lookup = new SharedTask((signal) =>
      client.getJson(PATH, {signal, retry}).then(
        (namespace) => textIn(namespace, 'metadata', 'uid') ?? UNREADABLE,
        (error: unknown) => (hasStatus(error, 400, 403, 404, 405) ? UNREADABLE : Promise.reject(error)),
      ),
    );
    clusterState.get(lookups).set(purpose, lookup);
  }
  return lookup.wait(session.signal);
}

/** For recording. After a failure state stays without, and a later refresh asks again. */
export const clusterUidIfAny = (session: Session, purpose?: 'create'): Promise<string | undefined> =>
  clusterUid(session, purpose).catch(() => undefined);

/** The uid of each object that the cluster has answered with in this run. */
export const shownUids = () => new Set<string>();

/** No two clusters give out the same uid, so an object that state knows proves the cluster without a request. */
export const hasShown = (uid: string | undefined, {clusterState}: Session): boolean =>
  uid !== undefined && clusterState.get(shownUids).has(uid);
