// A cluster's name may pass to another cluster. Its objects would then look deleted or re-created, and be dropped from state.
import type {ClusterResource, Session} from '../engine/common/session.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Stored} from '../terraform/provider.ts';
import type {State} from '../terraform/value.ts';
import {Fleet, titleOf} from './fleet.ts';

/** By uid, the cluster that holds an object which state has under another name. Undefined is the provider's own. */
const misplacedObjects = () => new Map<string, string | undefined>();

/** Whether a refresh has found one of our objects in this cluster, which shows that its name is still its own. */
const nameConfirmed = () => ({value: false});

/** Whether another of the fleet's clusters holds the object that a refresh, which gave `fresh`, did not find. */
export async function isInAnotherCluster(
  inner: ClusterResource,
  fleet: Fleet,
  state: State,
  fresh: Stored | null,
  session: Session,
): Promise<boolean> {
  const [{liveUid}, uid, confirmed] = [inner, inner.storedUid?.(state), session.clusterState.get(nameConfirmed)];
  if (!uid || !liveUid) return false;
  confirmed.value ||= fresh !== null && !inner.foundUid?.(fresh) && !inner.isGone?.(fresh);
  if (confirmed.value) return false;
  const others = [undefined, ...fleet.clusters.keys()].filter(
    (name) => name !== session.cluster && !fleet.outages.has(name ?? ''),
  );
  const holders = await Promise.all(
    others.map(async (name) => {
      const there = {...fleet.session(name, session), retry: 'short' as const};
      return !there.offline && (await liveUid(state, there).catch(() => undefined)) === uid ? [name] : [];
    }),
  );
  for (const name of holders.flat().slice(-1)) session.runState.get(misplacedObjects).set(uid, name);
  return holders.flat().length > 0;
}

/** For a plan that would look for the object under the name that state has. */
export function refuseIfMisplaced(uid: string | undefined, {runState, cluster}: Session): void {
  const misplaced = runState.get(misplacedObjects);
  if (!uid || !misplaced.has(uid)) return;
  const holder = misplaced.get(uid);
  throw new Problem(
    `${titleOf(cluster)} is not the cluster that it was`,
    `This object is in ${holder ? `the cluster that is now named "${holder}"` : "the provider's own cluster"}. Nothing is planned ` +
      'for it until its cluster argument says so, with a moved block wherever the name is a for_each key. If the names ' +
      'were mixed up, put them back.',
  );
}
