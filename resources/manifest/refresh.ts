// From a live object to a manifest's state: on a refresh, and on import.
import {adoptObject} from '../../provider/engine/apply/adopt.ts';
import {inferRecord, refreshManifest} from '../../provider/engine/apply/drift.ts';
import {EMPTY_RECORD, isOurManager} from '../../provider/engine/apply/options.ts';
import {savedOwnership, withUnsavedAdditions} from '../../provider/engine/apply/unsaved.ts';
import {KindSchema} from '../../provider/objects/kind-schema.ts';
import {hasNonce, managedFieldsOf} from '../../provider/objects/managers.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {asDynamic, toDynamic} from '../../provider/terraform/dynamic.ts';
import type {State} from '../../provider/terraform/value.ts';
import {objectCompletedBy, readObject} from './object.ts';
import {manifestOf, optionsOf, readinessCheckOf} from './state.ts';
import {refreshedStatus} from './status.ts';
import {formatTracking, isUnread, trackingOf} from './tracking.ts';

/** A Secret's values are in neither `manifest` nor `object`. */
export function importedState(live: KubeObject, schema?: KindSchema): State {
  const {manifest, record} = adoptObject(live);
  const object = readObject(live, {}, manifest, schema);
  return {
    manifest: toDynamic(manifest),
    object,
    tracking: formatTracking(record),
    field_manager: [],
    timeouts: [],
    wait: [],
  };
}

export function refreshedState(state: State, live: KubeObject, schema?: KindSchema): State {
  const written = manifestOf(state);
  // The incumbent's import leaves no manifest.
  if (!written.kind) return {...state, ...importedState(live)};
  const [tracking, options] = [trackingOf(state), optionsOf(state, written)];
  const recorded =
    tracking && !tracking.createUnconfirmed
      ? tracking
      : inferRecord(written, live, tracking ? live : objectCompletedBy(live, state), options);
  const known = tracking?.moved ? {...recorded, authors: adoptObject(live).record.authors} : recorded;
  const {manifest: edited, record, hasUnsavedUpdate} = refreshManifest(written, live, options, known);
  // An import does not know yet which manager the configuration names.
  const saved = tracking?.saved ?? (record.imported ? undefined : savedOwnership(written, live, options.manager));
  const manifest = saved && !record.foundUid ? withUnsavedAdditions(edited, live, options, saved) : edited;
  const wasUnfinished = tracking && (tracking.unfinished || hasUnsavedUpdate || manifest !== edited);
  const unfinished = wasUnfinished && readinessCheckOf(state, written)?.(live).ready === false;
  return {
    ...state,
    manifest: manifest === written ? state.manifest : toDynamic(manifest, asDynamic(state.manifest)),
    object: readObject(live, isUnread(tracking) ? {...state, object: null} : state, written, schema),
    status: refreshedStatus(state, live, wasUnfinished),
    tracking: formatTracking({...record, saved, unfinished, moved: false}),
  };
}

/** If a create that was answered early has failed, an object that someone else has made under its name is not ours. */
export function createdBySomeoneElse(state: State, live: KubeObject): boolean {
  const {createUnconfirmed, nonce} = trackingOf(state) ?? {};
  if (!createUnconfirmed) return false;
  if (nonce) return !hasNonce(live, nonce);
  // Release 0.1.0 recorded no nonce, which leaves the names and times of the object's managers.
  const writers = managedFieldsOf(live).filter(({subresource}) => !subresource);
  const [isOurs, createdAt] = [
    isOurManager(optionsOf(state, {}), EMPTY_RECORD),
    Date.parse(live.metadata.creationTimestamp ?? ''),
  ];
  return (
    !writers.some(({manager = ''}) => isOurs(manager)) && writers.some(({time = ''}) => Date.parse(time) <= createdAt)
  );
}
