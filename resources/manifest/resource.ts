// kubernetes_manifest.
import {attempting} from '../../provider/engine/common/failures.ts';
import {fetchExisting, servedKind, warnIfRecreated} from '../../provider/engine/common/live.ts';
import {refTo} from '../../provider/objects/reference.ts';
import type {ClusterResource} from '../../provider/engine/common/session.ts';
import {timeLimit, withTimeLimit} from '../../provider/engine/common/time-limit.ts';
import {deleteAndWait} from '../../provider/engine/common/wait.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {applyManifest} from './apply.ts';
import {manifestBlock, TIMEOUT_MINUTES} from './arguments.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {refreshed} from './drift.ts';
import {tryOnServer} from './dry-run.ts';
import {isStranger} from './early-answer.ts';
import {importedState, parseImport} from './import.ts';
import {listing} from './listing.ts';
import {describe, onStored, readStored, storedTarget} from './locate.ts';
import {schemaIfAny} from '../../provider/engine/apply/schemas.ts';
import {planManifest} from './plan.ts';
import {trackingOf} from './tracking.ts';
import {validateArguments} from './validation.ts';

export const manifestResource: ClusterResource = {
  schema: {version: 1, block: manifestBlock},
  identity: {
    version: 1,
    attributes: {api_version: 'required', kind: 'required', name: 'required', namespace: 'optional'},
    of(state) {
      const {apiVersion, kind, name, namespace} = storedTarget(state);
      return name ? {api_version: apiVersion, kind, name, namespace} : undefined;
    },
  },
  validate: validateArguments,
  upgrade: (_version, json) => blockFromJson(json, manifestBlock),

  async read({state}, session) {
    const target = storedTarget(state);
    const live = await attempting({action: `read ${describe(target)}`}, () => readStored(target, session));
    if (!live || isStranger(state, live)) return null;
    if (live.apiVersion !== target.apiVersion) {
      session.diagnostics.warn(
        `${describe(target)} was not refreshed`,
        `The cluster no longer serves ${target.apiVersion}. Change the manifest to ${live.apiVersion}, which keeps the object.`,
      );
      return {state};
    }
    warnIfRecreated(describe(target), trackingOf(state)?.uid, live, session);
    const schema = trackingOf(state)?.unseen ? await schemaIfAny(target, session) : undefined;
    return {state: refreshed(state, live, schema)};
  },

  async plan({prior, config}, session) {
    let plan = planManifest(prior, config);
    const isCustomUpdate = prior && plan.state !== prior && !plan.replace?.length && !builtInKind(storedTarget(prior));
    if (isCustomUpdate && !session.offline)
      plan = planManifest(prior, config, await schemaIfAny(storedTarget(prior), session));
    if (plan.state !== prior && !plan.replace?.length) await tryOnServer(prior, config, session);
    return plan;
  },

  apply: async ({prior, planned}, session) => ({state: await applyManifest(prior, planned, session)}),

  async delete({state}, session) {
    const target = storedTarget(state);
    // Left to the server's default, a Job or a ReplicationController would leave its pods behind.
    const options = {uid: trackingOf(state)?.uid, propagation: 'Background' as const};
    await attempting({action: `delete ${describe(target)}`}, () =>
      withTimeLimit(timeLimit(state, 'delete', TIMEOUT_MINUTES), session, (limited) =>
        onStored(target, limited, async (ref) => {
          const live = trackingOf(state)?.unseen && (await limited.client.get(ref, limited));
          if (!live || !isStranger(state, live)) await deleteAndWait(ref, options, limited);
        }),
      ),
    );
  },

  async import(from, session) {
    const target = parseImport(from);
    const api = await attempting({action: `import ${describe(target)}`}, () => servedKind(target, session));
    const live = await fetchExisting('import', refTo(api, target.name, target.namespace), session);
    return {state: importedState(live, await schemaIfAny(api, session))};
  },

  generateConfig: (state) => ({...state, object: null, tracking: null}),
  list: listing,
  storedUid: (state) => trackingOf(state)?.uid,
  liveUid: async (state, session) => (await readStored(storedTarget(state), session))?.metadata.uid,
};
