// Tells a hand edit from what the cluster did to our own write, and shows the edit in the stored manifest.
import {isKubectl} from '../../provider/objects/ownership.ts';
import {dig, objectOf, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import type {State} from '../../provider/terraform/value.ts';
import {computedPaths, managerOf} from './arguments.ts';
import {isSecret} from '../../provider/objects/built-in.ts';
import {differences, includes, type Difference} from '../../provider/engine/apply/differences.ts';
import {asDynamic, toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {overlap, withValue, type FieldPath} from '../../provider/objects/path.ts';
import {isProvisional} from '../../provider/engine/apply/handover.ts';
import {importedState} from './import.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {readObject} from './object.ts';
import {sensitivePaths} from '../../provider/objects/sensitive.ts';
import {formatTracking, markOf, trackingOf, type Tracking} from './tracking.ts';
import {waitOf} from './waits.ts';
import {manifestOf, wantedBy} from '../../provider/objects/content.ts';

const COMPUTED_BY_DEFAULT = [
  ['metadata', 'annotations'],
  ['metadata', 'labels'],
];

export const oursIn =
  (state: State, authors: readonly string[] = []) =>
  (manager: string): boolean =>
    manager === managerOf(state) || isProvisional(manager) || authors.includes(manager);

/** Whether a difference is none of the plan's business. */
export function isExcused(difference: Difference, state: State, tracking: Tracking): boolean {
  const {path, live, owners} = difference;
  const isOurs = oursIn(state, tracking.authors);
  const within = (paths: readonly FieldPath[]) => paths.some((other) => overlap(other, path));
  if (within(computedPaths(state))) return true;
  const byController = live !== undefined && owners.some((manager) => !isOurs(manager)) && !owners.some(isKubectl);
  if (state.computed_fields == null && byController && within(COMPUTED_BY_DEFAULT)) return true;
  // Admission leaves a field with the manager that sent it, while an edit takes it away.
  return (!owners.length || owners.some(isOurs)) && tracking.overruled.includes(markOf(difference));
}

/** For state with no record of the write. `object` is the earliest sight of what the server made of the manifest. */
function inferTracking(found: Difference[], state: State, manifest: JsonObject, object: Json): Tracking {
  const isOurs = oursIn(state);
  const asStored = ({path, live, owners}: Difference) => {
    const stored = dig(object, ...path);
    if (live !== undefined) return includes(stored, live) && (!owners.length || owners.some(isOurs));
    return owners.some(isOurs) || isEmpty(dig(manifest, ...path));
  };
  return {overruled: found.filter(asStored).map(markOf), authors: []};
}

const isEmpty = (json: Json | undefined) =>
  json === false || json === 0 || json === '' || sameJson(json, []) || sameJson(json, {});

function withEdit(manifest: JsonObject, {path, live}: Difference, hidden: readonly FieldPath[]): JsonObject {
  // A hidden value is shown as missing, so that the plan puts it back without printing what it found.
  const shown = hidden.some((other) => overlap(other, path)) ? undefined : live;
  const [section, key = ''] = path;
  if (!isSecret(manifest) || section !== 'data' || dig(manifest, 'stringData', key) == null)
    return objectOf(withValue(manifest, path, shown));
  const text = typeof shown === 'string' ? Buffer.from(shown, 'base64').toString() : undefined;
  return objectOf(withValue(manifest, ['stringData', key], text));
}

export function refreshed(state: State, live: KubeObject, schema?: KindSchema): State {
  const manifest = manifestOf(state);
  // The incumbent's import leaves no manifest.
  if (!manifest.kind) return {...state, ...importedState(live)};
  const known = trackingOf(state);
  const found = differences(wantedBy(manifest), live, oursIn(state, known?.authors));
  const tracking =
    known && !known.unseen ? known : inferTracking(found, state, manifest, known ? live : toJson(state.object));
  const edits = found.filter((difference) => !isExcused(difference, state, tracking));
  const hidden = sensitivePaths(state, live);
  const edited = edits.reduce((json, edit) => withEdit(json, edit, hidden), manifest);
  const unfinished = tracking.unfinished && waitOf(state, manifest)?.(live).ready === false;
  return {
    ...state,
    manifest: edits.length ? toDynamic(edited, asDynamic(state.manifest)) : state.manifest,
    object: readObject(live, known?.unseen ? {...state, object: null} : state, manifest, schema),
    tracking: formatTracking({...tracking, uid: live.metadata.uid, unfinished}),
  };
}
