// kubernetes_patch.
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {fetchInServedVersion} from '../../provider/engine/reads/live.ts';
import type {ClusterResource} from '../../provider/engine/session/session.ts';
import {withoutNotes} from '../../provider/engine/patch/earlier/notes.ts';
import {withDrift} from '../../provider/engine/patch/fields/drift.ts';
import {notedRecord, unsavedUpdateOf} from '../../provider/engine/patch/fields/notes.ts';
import {patchKey, sameRecord} from '../../provider/engine/patch/fields/record.ts';
import {hasChosenFields} from '../../provider/engine/patch/presence.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {describeRef} from '../../provider/objects/reference.ts';
import {sameJson} from '../../provider/support/json.ts';
import {asDynamic, toDynamic} from '../../provider/terraform/dynamic.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {applyPatch, deletePatch} from './apply.ts';
import {patchBlock, validateArguments} from './arguments.ts';
import {planPatch} from './plan.ts';
import {errorContextOf, formatTracking, patchOf, readinessCheckOf, shownIn, trackingOf} from './state.ts';

function refreshed(state: State, live: KubeObject): State {
  const tracking = trackingOf(state);
  if (!tracking) return state;
  const known = notedRecord(live, tracking.record.key) ?? tracking.record;
  const patch = withDrift(patchOf(state), known, withoutNotes(live), shownIn(state));
  const found = patchKey(withDrift(patchOf(state), known, withoutNotes(live), (_, value) => value));
  // A Deployment's ReplicaSets keep a copy of its notes, which a rollback brings back with the values.
  const revived = found === known.key ? undefined : notedRecord(live, found);
  const record = {...(revived ?? known), linkKey: tracking.record.linkKey};
  const unfinished =
    Boolean(revived ?? unsavedUpdateOf(live, tracking.record)) ||
    (tracking.unfinished && readinessCheckOf(state)?.(live).ready === false);
  return {
    ...state,
    patch: sameJson(patch, patchOf(state)) ? state.patch : toDynamic(patch, asDynamic(state.patch)),
    tracking: formatTracking({record: sameRecord(record, tracking.record) ? tracking.record : record, unfinished}),
  };
}

export const patchResource: ClusterResource = {
  schema: {version: 0, block: patchBlock},
  validate: validateArguments,
  upgrade: (_version, json) => blockFromJson(json, patchBlock),

  async read({state}, session) {
    const ref = targetOf(state);
    const live = await withErrorContext(errorContextOf('read', state), () => fetchInServedVersion(ref, session));
    if (!live) return null;
    if (live.apiVersion === ref.api.apiVersion) return {state: refreshed(state, live)};
    session.diagnostics.warn(
      `The patch of ${describeRef(ref)} was not refreshed`,
      `The cluster no longer serves ${ref.api.apiVersion}. Change api_version to ${live.apiVersion}.`,
    );
    return {state};
  },

  plan: planPatch,
  apply: async ({prior, planned}, session) => ({state: await applyPatch(prior, planned, session)}),
  delete: ({state}, session) => deletePatch(state, session),

  describe: (state) => `the patch of ${describeRef(targetOf(state))}`,
  async isPresent({state}, session) {
    const [live, tracking] = [await fetchInServedVersion(targetOf(state), session), trackingOf(state)];
    return live !== undefined && tracking !== undefined && hasChosenFields(live, tracking.record);
  },
  withUid(state, uid) {
    const tracking = trackingOf(state);
    return tracking ? {...state, tracking: formatTracking({...tracking, record: {...tracking.record, uid}})} : state;
  },
  storedUid: (state) => trackingOf(state)?.record.uid,
  liveUid: async (state, session) => (await fetchInServedVersion(targetOf(state), session))?.metadata.uid,
};
