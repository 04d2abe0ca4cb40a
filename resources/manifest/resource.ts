// kubernetes_manifest.
import {warnOfDataLoss} from '../../provider/engine/replacement/data-loss.ts';
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {objectIdentity, refOfIdentity} from '../../provider/engine/reads/identity.ts';
import {findObjects, listFilters} from '../../provider/engine/reads/listing.ts';
import {
  fetchExisting,
  fetchInServedVersion,
  inServedVersion,
  resolveRef,
  servedKind,
  warnOfAnotherObject,
} from '../../provider/engine/reads/live.ts';
import {rememberRefreshed} from '../../provider/engine/replacement/checks.ts';
import {schemaIfAny} from '../../provider/engine/reads/schemas.ts';
import type {ClusterResource} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {deleteAndWait} from '../../provider/engine/waits/wait.ts';
import {
  API_VERSION,
  describeRef,
  parseLongId,
  refIn,
  shortId,
  type NamedRef,
} from '../../provider/objects/reference.ts';
import {dataKindOf} from '../../provider/objects/storage.ts';
import {declared} from '../../provider/schema/declared.ts';
import {timeLimit} from '../../provider/schema/timeouts.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {declarationOf} from '../kinds.ts';
import {kindArguments, requiredKind} from '../shared/kind-arguments.ts';
import {applyManifest} from './apply.ts';
import {manifestBlock, TIMEOUT_MINUTES} from './arguments.ts';
import {lastSeenObject, withoutStoredSecrets} from './object.ts';
import {planManifestCreate, planManifestUpdate} from './plan.ts';
import {createdBySomeoneElse, importedState, refreshedState} from './refresh.ts';
import {storedRef} from './state.ts';
import {formatTracking, isUnread, trackingOf} from './tracking.ts';
import {validateArguments} from './validation.ts';

export const manifestResource: ClusterResource = {
  schema: {version: 1, block: manifestBlock},
  identity: objectIdentity(1, true, storedRef),
  validate: validateArguments,
  upgrade: (_version, json) => withoutStoredSecrets(blockFromJson(json, manifestBlock)),
  move: async (...source) => (await import('./moved.ts')).movedState(...source),

  async read({state}, session) {
    const ref = storedRef(state);
    const live = await withErrorContext({action: `read ${describeRef(ref)}`}, () => fetchInServedVersion(ref, session));
    if (!live || createdBySomeoneElse(state, live)) return null;
    if (live.apiVersion !== ref.api.apiVersion) {
      session.diagnostics.warn(
        `${describeRef(ref)} was not refreshed`,
        `The cluster no longer serves ${ref.api.apiVersion}. Change the manifest to ${live.apiVersion}, which keeps the object.`,
      );
      return {state};
    }
    const fresh = refreshedState(
      state,
      live,
      isUnread(trackingOf(state)) ? await schemaIfAny(ref.api, session) : undefined,
    );
    if (trackingOf(fresh)?.foundUid) warnOfAnotherObject(ref, session);
    else rememberRefreshed(ref, () => lastSeenObject(fresh), session);
    return {state: fresh};
  },

  plan: ({prior, config}, session) =>
    prior ? planManifestUpdate(prior, config, session) : planManifestCreate(config, session),

  async planDelete({state}, session) {
    if (dataKindOf(storedRef(state).api)) await warnOfDataLoss(lastSeenObject(state), session);
  },

  apply: async ({prior, planned}, session) => ({state: await applyManifest(prior, planned, session)}),

  async delete({state}, session) {
    const [named, tracking] = [storedRef(state), trackingOf(state)];
    await withErrorContext({action: `delete ${describeRef(named)}`}, () =>
      withTimeLimit(timeLimit(state, 'delete', TIMEOUT_MINUTES), session, (limited) =>
        inServedVersion(named, limited, async (ref) => {
          const live = tracking?.createUnconfirmed ? await limited.client.get(ref, limited) : undefined;
          if (tracking?.createUnconfirmed && (!live || createdBySomeoneElse(state, live))) return;
          // Left to the server's default, a Job or a ReplicationController would leave its pods behind.
          await deleteAndWait(ref, {uid: tracking?.uid ?? live?.metadata.uid, propagation: 'Background'}, limited);
        }),
      ),
    );
  },

  async import(from, session) {
    const named = importedManifestRef(from);
    const ref = await withErrorContext({action: `import ${describeRef(named)}`}, () => resolveRef(named, session));
    return {state: importedState(await fetchExisting('import', ref, session), await schemaIfAny(ref.api, session))};
  },

  generateConfig: (state) => ({...state, object: null, status: null, tracking: null}),

  list: {
    ...declared('Finds objects of any kind to import as manifests.', listFilters(kindArguments)),
    async *find(config, session) {
      const named = requiredKind(config);
      const api = await withErrorContext({action: `list ${named.kind} objects`}, () => servedKind(named, session));
      for await (const live of findObjects(api, config, (await declarationOf(api))?.builtIn, session))
        yield {displayName: shortId(refIn(live)), state: importedState(live)};
    },
  },

  describe: (state) => describeRef(storedRef(state)),
  clusterUidIn: 'tracking',
  withUid(state, uid) {
    const tracking = trackingOf(state);
    return tracking ? {...state, tracking: formatTracking({...tracking, uid, foundUid: undefined})} : state;
  },
  storedUid: (state) => trackingOf(state)?.uid,
  foundUid: ({state}) => trackingOf(state)?.foundUid,
  liveUid: async (state, session) => (await fetchInServedVersion(storedRef(state), session))?.metadata.uid,
};

function importedManifestRef(from: {id: string} | {identity: State}): NamedRef {
  if ('identity' in from) {
    const ref = refOfIdentity(from.identity);
    if (API_VERSION.test(ref.api.apiVersion) && ref.api.kind && ref.name) return ref;
    throw new Problem('Invalid import identity', 'It needs an api_version such as "apps/v1", a kind and a name.');
  }
  const parsed = parseLongId(from.id);
  if (parsed) return parsed.ref;
  throw new Problem(
    'Invalid import id',
    `The id is such as "apiVersion=v1,kind=ConfigMap,namespace=default,name=settings", with no namespace for a cluster-wide kind. "${from.id}" is not.`,
  );
}
