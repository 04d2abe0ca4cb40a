// A cluster's name may pass to another cluster. Its objects would then look deleted or re-created, and be dropped from state.
import type {ClusterResource, Session} from '../engine/session/session.ts';
import {ConfigError, isMissingPermission} from '../kube/index.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Stored} from '../terraform/provider.ts';
import {clusterUid} from './cluster-uid.ts';
import {clusterTitle, type Fleet} from './fleet.ts';

/** By uid, the cluster that holds an object which state has under another name. Undefined is the provider's own. */
const misplacedObjects = () => new Map<string, string | undefined>();

/** The clusters that have failed a search, and are not waited for again. */
const unsearchable = () => new Set<string | undefined>();

/** Whether a refresh has shown that this cluster's name is still its own. */
const nameConfirmed = () => ({value: false});

export const confirmName = ({clusterState}: Session): void => void (clusterState.get(nameConfirmed).value = true);

/** The uid of the object that a resource last read or wrote. */
export const lastUidOf = (inner: ClusterResource, stored: Stored): string | undefined =>
  inner.storedUid?.(stored.state) ?? inner.targetUid?.(stored);

/**
 * Whether another of the fleet's clusters is the one of an object that a refresh did not find. `home` is that cluster's
 * uid, if the session's is known to have another.
 */
export async function isUnderAnotherName(
  inner: ClusterResource,
  fleet: Fleet,
  stored: Stored,
  home: string | undefined,
  session: Session,
): Promise<boolean> {
  const [{liveUid}, uid] = [inner, lastUidOf(inner, stored)];
  if (!uid || !liveUid || (!home && session.clusterState.get(nameConfirmed).value)) return false;

  async function holds(name: string | undefined): Promise<boolean> {
    const there = {...fleet.session(name, session), retry: 'short' as const};
    try {
      if (there.offline || session.runState.get(unsearchable).has(name)) return false;
      const found = home && (await clusterUid(there));
      return found ? found === home : (await liveUid?.(stored.state, there)) === uid;
    } catch (error) {
      session.signal.throwIfAborted();
      const cause = error instanceof Problem ? error.cause : error;
      // Neither a connection that was never set up nor credentials that may not read the object can have made it.
      if (isMissingPermission(cause) || (name === undefined && cause instanceof ConfigError)) return false;
      session.runState.get(unsearchable).add(name);
      fleet.warnOnce(
        session.diagnostics,
        `${clusterTitle(name)} could not be searched for objects that are missing`,
        'If it has exchanged its name with another cluster, what is planned as new is still in it.',
      );
      return false;
    }
  }

  const others = [undefined, ...fleet.clusters.keys()].filter((name) => name !== session.cluster);
  const answers = await Promise.all(others.map(holds));
  if (answers.includes(true)) session.runState.get(misplacedObjects).set(uid, others[answers.lastIndexOf(true)]);
  return answers.includes(true);
}

/** For a plan that would look for the object under the name that state has. */
export function refuseIfMisplaced(uid: string | undefined, {runState, cluster}: Session): void {
  const misplaced = runState.get(misplacedObjects);
  if (!uid || !misplaced.has(uid)) return;
  const holder = misplaced.get(uid);
  throw new Problem(
    `${clusterTitle(cluster)} is not the cluster that it was`,
    `This object is in ${holder ? `the cluster that is now named "${holder}"` : "the provider's own cluster"}. Nothing is planned ` +
      'for it until its cluster argument says so, with a moved block wherever the name is a for_each key. If the names ' +
      'were mixed up, put them back.',
  );
}
