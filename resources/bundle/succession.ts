// What a create of a bundle or a release knows of the one that it succeeds. Terraform plans a tainted resource as it would
// a new one, and then asks for the old one to be deleted first.
import {bulleted} from '../../provider/engine/bundle/messages.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {planPruning} from '../../provider/engine/bundle/plan-removal.ts';
import type {BundleRecord} from '../../provider/engine/bundle/record.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';

/** Goes with the plan of a create to the delete of the same replacement, which can tell by it what takes its place. */
export function successorMark(title: string, {cluster}: Session): Buffer {
  const mark = JSON.stringify({successor: {title, cluster}});
  return Buffer.from(JSON.stringify({'bowline/v1': Buffer.from(mark).toString('base64')}));
}

const refreshedStates = () => new Map<string, State>();
const handedOverStates = () => new Map<string, State>();
const createsOfRun = () => new Set<string>();

export const noteRefreshedSet = (title: string, state: State, {clusterState}: Session): void =>
  void clusterState.get(refreshedStates).set(title, state);

/** What gives a replacement away at plan is that this run has just refreshed a set of the same name. */
export const refreshedState = (title: string, {clusterState}: Session): State | undefined =>
  clusterState.get(refreshedStates).get(title);

/**
 * What the delete of an unfinished create is to do. For a successor of the same name it only hands its state over. For
 * one of another name it spares data, since Terraform does not tell a plan what is tainted.
 */
export function endOfUnfinished(
  title: string,
  state: State,
  mark: Uint8Array | undefined,
  session: Session,
): 'handed over' | 'unwarned' | 'destroy' {
  if (!mark?.length) return 'destroy';
  if (!successorMark(title, session).equals(mark)) return 'unwarned';
  session.clusterState.get(handedOverStates).set(title, state);
  return 'handed over';
}

export const handedOverState = (title: string, {clusterState}: Session): State | undefined =>
  clusterState.get(handedOverStates).get(title);

/** An unfinished set that has none of the input's objects is evidently someone else's. */
export const mayResume = ({members}: BundleRecord, wanted: WantedObjects, {adopt}: BundleOptions): boolean =>
  adopt || !members.size || [...members.keys()].some((key) => wanted.has(key));

/** Says that a create carries on with `record`. Returns how many objects that may hold data it prunes. */
export async function planResuming(
  record: BundleRecord,
  wanted: WantedObjects | undefined,
  options: BundleOptions,
  session: Session,
): Promise<number> {
  const {title} = options.owner;
  const {deleted = [], dataDeletions = 0} = wanted ? await planPruning(record, wanted, options, session) : {};
  const pruned = deleted.length ? ` It then prunes what has left the input:\n\n${bulleted(deleted, String)}` : '';
  // The plan that is made again during the apply has nothing new to say.
  if (!handedOverState(title, session))
    session.diagnostics.warn(
      `The create of ${title} is unfinished`,
      `${refreshedState(title, session) ? 'Terraform plans that as a replacement, but nothing is torn down: the' : 'The'} apply carries on with the objects that exist.${pruned}`,
    );
  return dataDeletions;
}

/** A second resource of the same name must not take the first for a create to resume. */
export function refuseSecondCreate(title: string, {clusterState}: Session): void {
  const begun = clusterState.get(createsOfRun);
  if (begun.has(title)) throw new Problem(`Two resources create ${title}`, 'Give each a name of its own.', ['name']);
  begun.add(title);
}
