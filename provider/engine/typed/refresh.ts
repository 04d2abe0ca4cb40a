// From a live object to state: on a refresh, and on import.
import {isSameObject} from '../../objects/managers.ts';
import {withMetadata, type KubeObject} from '../../objects/object.ts';
import {describeRef, refIn, shortId} from '../../objects/reference.ts';
import {refOf, type Kind} from '../../schema/resource.ts';
import {textAt} from '../../schema/state.ts';
import type {State} from '../../terraform/value.ts';
import type {ReadSettings} from '../session/session.ts';
import {waitOfState} from './apply.ts';
import {foreignPaths, readForImport} from './drift/adoption.ts';
import {detectDrift} from './drift/drift.ts';
import type {PrivateState, TypedState} from './private-state.ts';

/** `earlier` is undefined for state that another provider wrote. */
export function refreshTyped(
  kind: Kind,
  prior: State,
  earlier: PrivateState | undefined,
  live: KubeObject,
  settings: ReadSettings,
): TypedState {
  const uid = textAt(prior, 'metadata', 'uid');
  const foundUid = isSameObject(live, uid) ? undefined : live.metadata.uid;
  const subject = describeRef(refOf(kind.api, prior));
  let privateState: PrivateState = {};
  // State keeps the uid of the object that was made or imported, so that no later step takes another one for it.
  const state = kind.flatten(foundUid ? withMetadata(live, {uid}) : live, {
    state: prior,
    select(current, known) {
      const drift = detectDrift(kind.shape, known, current, {earlier, settings, subject});
      privateState = {...drift.privateState, foundUid};
      return drift.model;
    },
  });
  if (privateState.unfinished && waitOfState(kind, prior)?.(live).ready !== false) delete privateState.unfinished;
  return {state, privateState};
}

export function importTyped(kind: Kind, live: KubeObject, settings: ReadSettings): TypedState {
  const state = kind.flatten(live, {select: (current) => readForImport(kind.shape, current, settings)});
  state.id = shortId(refIn(live));
  return {state, privateState: {imported: true, foreign: foreignPaths(kind.shape, kind.modelOf(live), true)}};
}
