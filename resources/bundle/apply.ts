// The create or update of a bundle: the inventory first, then its objects, the wait, and pruning last.
import {writeProgress} from '../../provider/engine/bundle/stages.ts';
import {awaitingPrerequisites} from '../../provider/engine/apply/prerequisites.ts';
import {BundleApply} from '../../provider/engine/bundle/apply.ts';
import {
  inventoryRef,
  readInventory,
  titleOf,
  writeInventory,
  type BundleName,
  type Inventory,
  type InventoryStamp,
} from '../../provider/engine/bundle/inventory.ts';
import {createNamespace} from '../../provider/engine/bundle/namespace.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import {completedObjects, type ShownObjects} from '../../provider/engine/bundle/shown.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import {explainFailure, hasReason} from '../../provider/engine/common/failures.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {withTimeLimit} from '../../provider/engine/common/time-limit.ts';
import {newNonce, type KubeObject} from '../../provider/kube/index.ts';
import {timeLimit} from '../../provider/schema/resource.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Change} from '../../provider/terraform/provider.ts';
import type {State} from '../../provider/terraform/value.ts';
import {TIMEOUT_MINUTES} from './arguments.ts';
import {readInput} from './input.ts';
import {plannedInputs} from './plan.ts';
import {nameOf, optionsOf, trackingOf, withTracking, withUnrecorded, type Tracking} from './state.ts';

/** The bundles that this run has begun to create. A second of the same name must not take that for one to resume. */
const createsOfRun = () => new Set<string>();

export async function applyBundle({prior, planned}: Change & {planned: State}, outer: Session): Promise<State> {
  const [bundle, options] = [nameOf(planned), optionsOf(planned)];
  const wanted = await plannedInput(planned, outer);
  const earlier = prior ? trackingOf(prior) : undefined;
  const notes = {owner: newNonce(), creating: true, ...earlier?.notes, attempt: earlier?.notes.attempt ?? ''};
  const tracking: Tracking = {record: earlier?.record ?? newRecord(), notes};
  let hasBegun = false;

  async function run(session: Session): Promise<void> {
    const inventory = await readInventory(bundle, session);
    if (earlier) refuseIfAnothers(bundle, inventory, earlier);
    else refuseIfTaken(bundle, inventory, session);
    tracking.record = await withUnrecorded(tracking, inventory, options, session);
    // From here on a failure must leave state, since the state that knew these objects may just have been dropped.
    if (inventory && !earlier) [hasBegun, notes.owner] = [true, inventory.owner];

    const apply = new BundleApply(tracking.record, wanted, planned.objects as ShownObjects, options);
    await apply.check(session);
    try {
      await apply.createFirst(`Namespace/${bundle.namespace}`, session);
    } finally {
      hasBegun ||= tracking.record.members.size > 0;
    }
    if (planned.create_namespace === true && !inventory) await createNamespace(bundle.namespace, session);

    let stored = inventory?.stored;
    const stamp = {owner: earlier ? notes.owner : newNonce(), attempt: newNonce()};
    const record = async (status: InventoryStamp['status']) => {
      const members = [...tracking.record.members.values()].map(({manifest}) => manifest);
      const objects = [...members, ...[...wanted.values()].map(({object}) => object)];
      stored = await recordInventory(bundle, {...stamp, status}, objects, stored, session);
      Object.assign(notes, stamp, {inventoryUid: stored.metadata.uid});
      hasBegun = true;
    };
    await record(notes.creating ? 'creating' : 'updating');
    await apply.write(session);
    if (planned.wait !== false) await apply.wait(session);
    await apply.prune(session);
    await record('finished');
    notes.creating = false;
  }

  try {
    await withTimeLimit(timeLimit(planned, prior ? 'update' : 'create', TIMEOUT_MINUTES), outer, run);
  } catch (error) {
    const explained = explainFailure(error, {action: `apply ${titleOf(bundle)}`});
    if (!hasBegun) throw explained;
    outer.diagnostics.caught(explained);
    const data_deletions = prior?.data_deletions ?? 0;
    return withTracking({...planned, data_deletions}, tracking, false);
  }
  const state = withTracking(planned, tracking, true);
  return {...state, objects: completedObjects(planned.objects as ShownObjects, state.objects as ShownObjects)};
}

async function plannedInput(planned: State, session: Session): Promise<WantedObjects> {
  const inputs = session.runState.get(plannedInputs);
  const known = inputs.get(planned.input_digest);
  inputs.delete(planned.input_digest);
  const {wanted, digest} = known
    ? {wanted: known, digest: planned.input_digest}
    : await readInput(planned, optionsOf(planned), session);
  if (wanted && digest === planned.input_digest) return wanted;
  throw new Problem("The bundle's input has changed since the plan", 'Nothing was written. Plan again.');
}

function refuseIfAnothers(bundle: BundleName, inventory: Inventory | undefined, {notes}: Tracking): void {
  if (inventory && inventory.owner !== notes.owner) throw anotherOwner(bundle);
}

export const anotherOwner = (bundle: BundleName) =>
  new Problem(
    `The ${titleOf(bundle)} was re-created outside this state`,
    'Its inventory names another owner, so an update is refused and a destroy leaves it alone. To manage it here, ' +
      'remove the resource from state and import it.',
  );

function refuseIfTaken(bundle: BundleName, inventory: Inventory | undefined, session: Session): void {
  const [begun, id] = [session.clusterState.get(createsOfRun), `${bundle.namespace}/${bundle.name}`];
  if (begun.has(id))
    throw new Problem(`Two resources create ${titleOf(bundle)}`, 'Give each bundle a name of its own.', ['name']);
  begun.add(id);
  if (!inventory || inventory.status === 'creating') return;
  const fullId = JSON.stringify(session.cluster ? `cluster=${session.cluster},${id}` : id);
  throw new Problem(
    `The ${titleOf(bundle)} already exists`,
    `It was left untouched. Give this one another name, or import it:\n\n  import {\n    to = kubernetes_bundle.NAME\n    id = ${fullId}\n  }`,
  );
}

async function recordInventory(
  bundle: BundleName,
  stamp: InventoryStamp,
  objects: KubeObject[],
  earlier: KubeObject | undefined,
  session: Session,
): Promise<KubeObject> {
  const context = {action: `write the inventory of ${titleOf(bundle)}`};
  try {
    return await awaitingPrerequisites(inventoryRef(bundle).api, context, writeProgress(), session, () =>
      writeInventory(bundle, stamp, objects, earlier, session),
    );
  } catch (error) {
    if (hasReason(error, 'Conflict') || hasReason(error, 'AlreadyExists'))
      throw new Problem(`Cannot ${context.action}`, 'Another run is applying a bundle of this name.');
    if (error instanceof Problem && error.detail.startsWith('The namespace'))
      throw new Problem(error.summary, `${error.detail} Or else set create_namespace = true.`, ['namespace']);
    throw explainFailure(error, context);
  }
}
