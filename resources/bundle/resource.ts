// kubernetes_bundle.
import {inventoryRef, readInventory, titleOf} from '../../provider/engine/bundle/inventory.ts';
import {planDestroy} from '../../provider/engine/bundle/plan-removal.ts';
import {newRecord, type BundleRecord} from '../../provider/engine/bundle/record.ts';
import {refreshMembers, withoutExpired} from '../../provider/engine/bundle/refresh.ts';
import {removeMembers} from '../../provider/engine/bundle/removal.ts';
import {showObjects, type ShownObjects} from '../../provider/engine/bundle/shown.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import type {ClusterResource, Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {shortId} from '../../provider/objects/reference.ts';
import {textMapOf} from '../../provider/schema/state.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import {validate} from '../../provider/schema/validate.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {applyBundle} from './apply.ts';
import {bundleBlock, bundleShape, TIMEOUT_MINUTES} from './arguments.ts';
import {findBundles} from './listing.ts';
import {setList} from '../sets/listing.ts';
import {withoutChanges} from '../sets/objects.ts';
import {validatePatches} from '../sets/patches.ts';
import {planBundle} from './plan.ts';
import {deleteAliases, withAlias} from './renaming.ts';
import {anotherOwner} from './resuming.ts';
import {nameOf, optionsOf, trackingOf, withTracking, withUnrecorded, type Progress} from './state.ts';
import {rememberRefreshedSet, occasionOfDelete} from '../sets/succession.ts';

export const bundleResource: ClusterResource = {
  schema: {version: 0, block: bundleBlock},
  identity: {version: 0, attributes: {name: 'required', namespace: 'optional'}, of: (state) => ({...nameOf(state)})},
  validate(config, diagnostics) {
    validate(bundleShape, config, diagnostics);
    validatePatches(config, diagnostics);
  },
  upgrade: (_version, json) => withoutChanges(blockFromJson(json, bundleBlock)),
  async read(stored, session) {
    const fresh = await refreshBundle(stored, session);
    if (fresh) rememberRefreshedSet(titleOf(nameOf(fresh.state)), fresh.state, session);
    return fresh;
  },
  plan: planBundle,
  planDelete: async ({state}, session) => void (await planDestroy(trackingOf(state).record, optionsOf(state), session)),
  apply: async (change, session) => ({state: await applyBundle(change, session)}),
  delete: (stored, session) =>
    withErrorContext({action: `delete ${titleOf(nameOf(stored.state))}`}, () =>
      withTimeLimit(timeLimit(stored.state, 'delete', TIMEOUT_MINUTES), session, (it) => deleteBundle(stored, it)),
    ),
  import: importBundle,
  generateConfig: (state) => ({...blockFromJson({}, bundleBlock), ...nameOf(state)}),
  list: {
    ...setList('Finds bundles to import.', 'inventory'),
    async *find(filters, session) {
      for await (const bundle of findBundles(filters, session))
        yield {displayName: shortId(bundle), ...(await importBundle({identity: {...bundle}}, session))};
    },
  },
  describe: (state) => titleOf(nameOf(state)),
  storedUid: (state) => trackingOf(state).progress.inventoryUid,
  liveUid: async (state, session) => (await readInventory(nameOf(state), session))?.stored.metadata.uid,
};

async function refreshBundle({state}: Stored, session: Session): Promise<Stored | null> {
  const [bundle, {record, progress: stored}] = [nameOf(state), trackingOf(state)];
  const wasFinished = state.status === 'applied';
  const refresh = (known: BundleRecord, progress: Progress) =>
    refreshMembers(known, {...optionsOf(state, progress), unfinished: !wasFinished}, session);
  const [inventory, refreshed] = await Promise.all([readInventory(bundle, session), refresh(record, stored)]);
  if (!inventory && !withoutExpired(refreshed).members.size) return null;
  if (inventory && inventory.owner !== stored.owner) {
    const {summary, detail} = anotherOwner(bundle);
    session.diagnostics.warn(summary, detail);
    return {state};
  }
  const progress = inventory?.newName ? withAlias(stored, bundle, inventory.newName) : stored;
  const options = optionsOf(state, progress);
  const isFinished =
    wasFinished && inventory?.status === 'finished' && inventory.attempt === progress.attempt && !progress.aliases;
  if (isFinished && refreshed === record)
    return {state: {...state, objects: showObjects(record, options.hiding, state.objects as ShownObjects)}};
  // What a missed apply wrote is recovered first, or it would be shown as a hand edit, secrets and all.
  const recovered = await withUnrecorded({record, progress}, inventory, options, session);
  const fresh = recovered === record && progress === stored ? refreshed : await refresh(recovered, progress);
  return {
    state: withTracking(
      state,
      {record: inventory ? fresh : withoutExpired(fresh), progress: {...progress, settled: undefined}},
      isFinished,
    ),
  };
}

async function deleteBundle({state, private: mark}: Stored, session: Session): Promise<void> {
  const [bundle, {record, progress}] = [nameOf(state), trackingOf(state)];
  const [options, inventory] = [optionsOf(state, progress), await readInventory(bundle, session)];
  if (inventory && inventory.owner !== progress.owner) return;
  const occasion = occasionOfDelete({title: titleOf(bundle), state, mark, isUnfinished: progress.creating}, session);
  if (occasion === 'handed over') return;
  const all = await withUnrecorded({record, progress}, inventory, options, session);
  await removeMembers(all, [...all.members.keys()], occasion, options, session);
  await deleteAliases(progress, session);
  if (inventory) await session.client.remove(inventoryRef(bundle), {...session, uid: inventory.stored.metadata.uid});
}

async function importBundle(from: {id: string} | {identity: State}, session: Session): Promise<Stored> {
  const [, namespace, name] = 'id' in from ? (/^([^/]+)\/([^/]+)$/.exec(from.id) ?? []) : [];
  const named = 'id' in from ? {namespace, name} : textMapOf(from.identity);
  if (!named.name) throw new Problem('Invalid import id', 'The id of a bundle is NAMESPACE/NAME.');
  const state = {...blockFromJson({}, bundleBlock), ...nameOf(named), data_deletions: 0};
  const [inventory, options] = [await readInventory(state, session), optionsOf(state)];
  if (!inventory?.owner) throw new Problem(`Cannot import ${titleOf(state)}`, 'The cluster has no such bundle.');
  const record = await withUnrecorded({record: newRecord()}, inventory, options, session);
  const progress = {
    owner: inventory.owner,
    attempt: inventory.attempt,
    inventoryUid: inventory.stored.metadata.uid,
    creating: false,
  };
  return {state: withTracking(state, {record, progress}, inventory.status === 'finished')};
}
