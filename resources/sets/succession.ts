// What a create of a bundle or a release knows of the one that it succeeds. Terraform plans a tainted resource as it would
// a new one, and then asks for the old one to be deleted first.
import * as z from 'zod/mini';
import {bulleted} from '../../provider/engine/bundle/messages.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {planPruning} from '../../provider/engine/bundle/plan-removal.ts';
import type {BundleRecord} from '../../provider/engine/bundle/record.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import {rememberForPlan, type Session} from '../../provider/engine/session/session.ts';
import {describeRef, refIn} from '../../provider/objects/reference.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {openEntry, parts, privateEntries, withEntry} from '../../provider/terraform/stored.ts';
import type {State} from '../../provider/terraform/value.ts';

const MARK_KEY = 'bowline/v1';

/** Goes with the plan of a create to the delete of the same replacement, which can tell by it what takes its place. */
export const successorMark = (title: string, {cluster}: Session): Buffer =>
  withEntry({}, MARK_KEY, {successor: {title, cluster}});

const markSchema = lazy(() => z.object({successor: z.optional(z.object({title: z.string(), cluster: parts().text}))}));

function successorIn(mark: Uint8Array | undefined) {
  const entry = privateEntries(mark)[MARK_KEY];
  return entry ? openEntry(entry, markSchema()).successor : undefined;
}

const refreshedStates = () => new Map<string, State>();
const handedOverStates = () => new Map<string, State>();
const createsOfRun = () => new Set<string>();

export const rememberRefreshedSet = (title: string, state: State, session: Session): void =>
  rememberForPlan(session, () => session.clusterState.get(refreshedStates).set(title, state));

/** What gives a replacement away at plan is that this run has just refreshed a set of the same name. */
export const refreshedSet = (title: string, {clusterState}: Session): State | undefined =>
  clusterState.get(refreshedStates).get(title);

export interface Deleted {
  title: string;
  state: State;
  /** The private data that came with the delete. */
  mark?: Uint8Array;
  /** No apply has succeeded yet. */
  isUnfinished?: boolean;
}

/**
 * What a delete is to do. In a replacement it spares data, since Terraform does not tell a plan what is tainted or named
 * by `-replace`. An unfinished create only hands its state over to a successor of the same name.
 */
export function occasionOfDelete(
  {title, state, mark, isUnfinished}: Deleted,
  session: Session,
): 'handed over' | 'unwarned' | 'destroy' {
  const successor = successorIn(mark);
  if (!successor) return 'destroy';
  // A move to another cluster is planned as the destroy that it is.
  if (successor.cluster !== session.cluster) return isUnfinished ? 'unwarned' : 'destroy';
  if (!isUnfinished || successor.title !== title) return 'unwarned';
  session.clusterState.get(handedOverStates).set(title, state);
  session.diagnostics.warn(
    `The unfinished ${title} leaves state until its create has run`,
    'Its objects stay. If this apply stops before that create, a destroy will not find them: apply again, which takes them back.',
  );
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
  const named = (key: string) => describeRef(refIn(record.members.get(key)?.manifest ?? {}));
  const pruned = deleted.length ? ` It then prunes what has left the input:\n\n${bulleted(deleted, named)}` : '';
  // The plan that is made again during the apply has nothing new to say.
  if (!handedOverState(title, session))
    session.diagnostics.warn(
      `The create of ${title} is unfinished`,
      `${refreshedSet(title, session) ? 'Terraform plans that as a replacement, but nothing is torn down: the' : 'The'} apply carries on with the objects that exist.${pruned}`,
    );
  return dataDeletions;
}

/** A second resource of the same name must not take the first for a create to resume. */
export function refuseSecondCreate(title: string, {clusterState}: Session): void {
  const begun = clusterState.get(createsOfRun);
  if (begun.has(title)) throw new Problem(`Two resources create ${title}`, 'Give each a name of its own.', ['name']);
  begun.add(title);
}
