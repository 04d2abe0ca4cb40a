// A create that failed or was killed is resumed by the next one. Terraform plans a tainted bundle as it would a new one,
// and then asks for the old one to be deleted first.
import {readInventory, titleOf, type BundleName} from '../../provider/engine/bundle/inventory.ts';
import {bulleted} from '../../provider/engine/bundle/messages.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {planDestroy, planPruning} from '../../provider/engine/bundle/plan.ts';
import {newRecord, type BundleRecord} from '../../provider/engine/bundle/record.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf, trackingOf, withUnrecorded, type Tracking} from './state.ts';

/** Goes with the plan of a create to the delete of the same replacement, which can tell by it what takes its place. */
export function successorMark(state: State, {cluster}: Session): Buffer {
  const mark = JSON.stringify({successor: {...nameOf(state), cluster}});
  return Buffer.from(JSON.stringify({'bowline/v1': Buffer.from(mark).toString('base64')}));
}

const refreshedBundles = () => new Map<string, State>();
const replacedCreates = () => new Map<string, Tracking>();
const createsOfRun = () => new Set<string>();

export const noteRefreshed = (state: State, {clusterState}: Session): void =>
  void clusterState.get(refreshedBundles).set(titleOf(nameOf(state)), state);

/** In place of the delete of an unfinished create: keeps what its state knows for the create that follows. */
export const handOver = (state: State, {clusterState}: Session): void =>
  void clusterState.get(replacedCreates).set(titleOf(nameOf(state)), trackingOf(state));

export const replacedCreate = (bundle: BundleName, {clusterState}: Session): Tracking | undefined =>
  clusterState.get(replacedCreates).get(titleOf(bundle));

/** An unfinished bundle that has none of the input's objects is evidently someone else's. */
export const mayResume = ({members}: BundleRecord, wanted: WantedObjects, {adopt}: BundleOptions): boolean =>
  adopt || !members.size || [...members.keys()].some((key) => wanted.has(key));

/** What an unfinished create has made. A new bundle plans without a cluster, so a failure to look is no error. */
async function unfinishedRecord(bundle: BundleName, options: BundleOptions, outer: Session) {
  if (outer.offline) return undefined;
  const session = {...outer, retry: 'short' as const};
  return readInventory(bundle, session)
    .then((it) => (it?.status === 'creating' ? withUnrecorded({record: newRecord()}, it, options, session) : undefined))
    .catch(() => void session.signal.throwIfAborted());
}

/** Says what a create does to the bundle that is there. Returns how many objects that may hold data it prunes. */
export async function planOverExisting(config: State, wanted: WantedObjects | undefined, session: Session) {
  const [bundle, options] = [nameOf(config), optionsOf(config)];
  // What gives a replacement away is that this run has just refreshed a bundle of the same name.
  const replaced = session.clusterState.get(refreshedBundles).get(titleOf(bundle));
  const tracking = replaced ? trackingOf(replaced) : replacedCreate(bundle, session);
  if (replaced && !tracking?.notes.creating) {
    await planDestroy(trackingOf(replaced).record, optionsOf(replaced), session);
    return 0;
  }
  const record = tracking?.record ?? (wanted && (await unfinishedRecord(bundle, options, session)));
  if (!record || (!tracking && wanted && !mayResume(record, wanted, options))) return 0;
  const {deleted = [], dataDeletions = 0} = wanted ? await planPruning(record, wanted, options, session) : {};
  const pruned = deleted.length ? ` It then prunes what has left the input:\n\n${bulleted(deleted, String)}` : '';
  // The plan that is made again during the apply has nothing new to say.
  if (!replacedCreate(bundle, session))
    session.diagnostics.warn(
      `The create of ${titleOf(bundle)} is unfinished`,
      `${replaced ? 'Terraform plans that as a replacement, but nothing is torn down: the' : 'The'} apply carries on with the objects that exist.${pruned}`,
    );
  return dataDeletions;
}

/** A second resource of the same name must not take the first for a create to resume. */
export function refuseSecondCreate(bundle: BundleName, {clusterState}: Session): void {
  const [begun, title] = [clusterState.get(createsOfRun), titleOf(bundle)];
  if (begun.has(title)) throw new Problem(`Two resources create ${title}`, 'Give each a name of its own.', ['name']);
  begun.add(title);
}

export const anotherOwner = (bundle: BundleName): Problem =>
  new Problem(
    `The ${titleOf(bundle)} was re-created outside this state`,
    'Its inventory names another owner, so an update is refused and a destroy leaves it alone. To manage it here, ' +
      'remove the resource from state and import it.',
  );

export function nameTaken(bundle: BundleName, {cluster}: Session): Problem {
  const id = JSON.stringify(`${cluster ? `cluster=${cluster},` : ''}${bundle.namespace}/${bundle.name}`);
  return new Problem(
    `The ${titleOf(bundle)} already exists`,
    `It was left untouched. Give this one another name, or import it:\n\n  import {\n    to = kubernetes_bundle.NAME\n    id = ${id}\n  }`,
  );
}
