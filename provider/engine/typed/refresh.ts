// From a live object to state: on a refresh, and on import.
import type {KubeObject} from '../../kube/index.ts';
import {expand} from '../../schema/expand.ts';
import {flatten} from '../../schema/flatten.ts';
import type {Kind} from '../../schema/resource.ts';
import type {State} from '../../terraform/value.ts';
import type {Memory} from './private-state.ts';
import {idOf, refTo} from '../../objects/reference.ts';
import {foreignPaths, readForImport} from './drift/adoption.ts';
import type {ReadSettings} from './drift/ignored.ts';
import {observe} from './drift/drift.ts';
import {wantedWait} from './apply.ts';

export function refreshed(
  kind: Kind,
  prior: State,
  earlier: Memory | undefined,
  live: KubeObject,
  settings: ReadSettings,
) {
  const known = expand(kind.shape, prior);
  const current = kind.convert?.fromApi(live, {model: known, state: prior}) ?? live;
  const {model, memory} = observe(kind.shape, known, current, earlier, settings);
  if (memory.unfinished && wantedWait(kind, prior)?.until(live, prior).ready !== false) delete memory.unfinished;
  return {state: flatten(kind.shape, model, {state: prior, json: known}), memory};
}

export function imported(kind: Kind, live: KubeObject, settings: ReadSettings): {state: State; memory: Memory} {
  const current = kind.convert?.fromApi(live, undefined) ?? live;
  const state = flatten(kind.shape, readForImport(kind.shape, current, settings));
  state.id = idOf(refTo(kind.api, live.metadata.name ?? '', live.metadata.namespace));
  return {state, memory: {imported: true, foreign: foreignPaths(kind.shape, current, true)}};
}
