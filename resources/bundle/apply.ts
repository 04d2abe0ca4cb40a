// The create or update of a bundle: the inventory first, then its objects, the wait, and pruning last.
import {BundleApply} from '../../provider/engine/bundle/apply.ts';
import {readInventory, titleOf} from '../../provider/engine/bundle/inventory.ts';
import {createNamespace} from '../../provider/engine/bundle/namespace.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import {completedObjects, replacementsIn, type ShownObjects} from '../../provider/engine/bundle/shown.ts';
import {runTasks, tasksOf} from '../../provider/engine/bundle/tasks.ts';
import {withWaitsFor} from '../../provider/engine/bundle/wait-rules.ts';
import {bundleReadiness} from '../../provider/engine/bundle/waits.ts';
import {objectsIn} from '../../provider/engine/bundle/wanted.ts';
import {explainFailure, withErrorContext} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {newNonce} from '../../provider/kube/index.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Change} from '../../provider/terraform/provider.ts';
import type {State} from '../../provider/terraform/value.ts';
import {TIMEOUT_MINUTES} from './arguments.ts';
import {readInput} from './input.ts';
import {InventoryWriter} from './inventory-writer.ts';
import {plannedInputs} from './plan.ts';
import {beginRename, deleteAliases, isRenamed, renamedTracking} from './renaming.ts';
import {anotherOwner, nameTaken, replacedCreate} from './resuming.ts';
import {nameOf, optionsOf, trackingOf, withTracking, withUnrecorded, type Progress, type Tracking} from './state.ts';
import {mayResume, refuseSecondCreate} from '../sets/succession.ts';

export async function applyBundle({prior, planned, config}: Change & {planned: State}, outer: Session): Promise<State> {
  const bundle = nameOf(planned);
  const {wanted, localDigest} = await plannedInput(planned, config, outer);
  const earlier = await trackingBefore(prior, planned, outer);
  const progress: Progress = {
    owner: newNonce(),
    creating: true,
    attempt: '',
    ...earlier?.progress,
    settled: localDigest,
  };
  const options = optionsOf(planned, progress);
  const judged = prior && (isRenamed(prior, planned) ? renamedTracking(prior, bundle) : trackingOf(prior));
  const replacements = replacementsIn(planned.objects as ShownObjects, judged?.record, options.hiding);
  const tracking: Tracking = {record: earlier?.record ?? newRecord(), progress};
  // Terraform has dropped the state of the create that this one resumes, so a failure must leave another.
  let hasBegun = !prior && earlier !== undefined;

  async function run(session: Session): Promise<void> {
    if (!prior) refuseSecondCreate(titleOf(bundle), session);
    const inventory = await readInventory(bundle, session);
    if (earlier && inventory && inventory.owner !== progress.owner) throw anotherOwner(bundle);
    if (!earlier && inventory && inventory.status !== 'creating') throw nameTaken(bundle, session);
    tracking.record = await withUnrecorded(tracking, inventory, options, session);
    if (!earlier && !mayResume(tracking.record, wanted, options)) throw nameTaken(bundle, session);

    const apply = new BundleApply(tracking.record, wanted, replacements, {
      ...options,
      rerunsJobs: !inventory && !progress.aliases,
    });
    const objects = () => [
      ...[...tracking.record.members.values()].map(({manifest}) => manifest),
      ...objectsIn(wanted),
    ];
    const writer = new InventoryWriter(
      bundle,
      inventory,
      progress,
      prior ? progress.owner : newNonce(),
      objects,
      session,
    );
    const begin = async () => {
      if (planned.create_namespace === true && !inventory) await createNamespace(bundle.namespace, session);
      await writer.begin();
      hasBegun = true;
    };
    const finish = async () => {
      await deleteAliases(progress, session);
      progress.aliases = undefined;
      await writer.finish();
    };
    const tasks = tasksOf(apply, {
      begin: [{name: 'write the inventory', run: begin}],
      readiness: withWaitsFor(planned.wait === false ? undefined : bundleReadiness, options),
      confirm: () => writer.confirm(),
      finish: [{name: 'finish the inventory', run: finish}],
    });
    const members = tracking.record.members.size;
    try {
      await runTasks(tasks, titleOf(bundle), (task) => task.run(session));
    } catch (error) {
      // Its own Namespace is made before the inventory.
      hasBegun ||= tracking.record.members.size > members;
      await writer.giveUp();
      throw error;
    }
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

async function trackingBefore(prior: State | null, planned: State, session: Session): Promise<Tracking | undefined> {
  if (!prior) return replacedCreate(nameOf(planned), session);
  if (!isRenamed(prior, planned)) return trackingOf(prior);
  return withErrorContext({action: `rename ${titleOf(nameOf(prior))}`}, () =>
    beginRename(prior, nameOf(planned), session),
  );
}

async function plannedInput(planned: State, config: State, session: Session) {
  const inputs = session.runState.get(plannedInputs);
  const known = inputs.get(planned.input_digest);
  inputs.delete(planned.input_digest);
  const {wanted, digest, localDigest} = known ?? (await readInput(config, optionsOf(planned), session));
  if (wanted && digest === planned.input_digest) return {wanted, localDigest};
  throw new Problem("The bundle's input has changed since the plan", 'Nothing was written. Plan again.');
}
