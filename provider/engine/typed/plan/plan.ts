import {sameJson} from '../../../support/json.ts';
import {expand} from '../../../schema/expand.ts';
import type {Kind} from '../../../schema/resource.ts';
import type {Report} from '../../../schema/shape.ts';
import {blockAt} from '../../../schema/state.ts';
import {formatPath, hasUnknown, sameValue, UNKNOWN, type Path, type State} from '../../../terraform/value.ts';
import type {Memory} from '../private-state.ts';
import {lazy} from '../../../support/lazy.ts';
import {planBlock} from './blocks.ts';
import {Planning, rootSpot} from './planning.ts';
import {replacements} from './replacement.ts';

export interface Planned {
  state: State;
  replace: Path[];
  memory: Memory;
}

/** The plan of one typed resource. Its state is the very `prior` when nothing is to be done. */
export function plan(kind: Kind, config: State, prior: State | null, memory: Memory, report: Report): Planned {
  const priorObject = lazy(() => expand(kind.shape, prior ?? {}));
  const planning = new Planning(config, prior, priorObject, prior ? memory : {}, report);
  const declared = planBlock(kind.shape, config, prior ?? undefined, rootSpot, planning);
  const replaces = () => prior !== null && replacements(kind.shape, prior, declared, config).length > 0;
  let state = kind.adjustPlan?.(declared, {prior, config, replaces}, report) ?? declared;

  const unsettled = planLocals(kind, state, prior, memory);
  if (prior && unsettled.length) {
    const asBefore = {...state, ...Object.fromEntries(unsettled.map((name) => [name, prior[name]]))};
    if (isUnchanged(kind, asBefore, prior, memory)) state = prior;
    // Were the unknowns to turn out unchanged, these would stay as they are.
    else if (hasUnknown(config)) for (const name of unsettled) state[name] = UNKNOWN;
  } else if (prior && isUnchanged(kind, state, prior, memory)) state = prior;

  if (prior && memory.unfinished) state = waitingAgain(state);
  for (const path of planning.leftovers) warnOfLeftover(path, report);
  return {
    state,
    replace: prior && state !== prior ? replacements(kind.shape, prior, state, config) : [],
    memory: {...planning.memory, configuring: planning.configuring.map(String)},
  };
}

/**
 * Fills in the arguments that only steer the provider. Returns those that differ from an adopted state which could not
 * have known them: they take effect with the next real change, and are no change by themselves.
 */
function planLocals({shape}: Kind, state: State, prior: State | null, memory: Memory): string[] {
  const unsettled: string[] = [];
  for (const {name, local, computed, writeOnly, triggers, default: fallback = null} of shape.members) {
    if (!local) continue;
    if (computed) state[name] = prior ? prior[name] : UNKNOWN;
    else state[name] = writeOnly ? null : (state[name] ?? fallback);
    if (!prior || sameValue(state[name], prior[name])) continue;
    const isZero = (value: State[string]) => !value || (Array.isArray(value) && !value.length);
    if (isZero(state[name]) && isZero(prior[name]) && !fallback) state[name] = prior[name];
    else if (!triggers && !memory.configured && (prior[name] == null || name === 'timeouts')) unsettled.push(name);
  }
  return unsettled;
}

function isUnchanged(kind: Kind, state: State, prior: State, memory: Memory): boolean {
  if (sameValue(state, prior)) return true;
  // Import had to guess between spellings of one object, such as a Secret's data and binary_data.
  if (!memory.imported || !kind.convert || hasUnknown(state)) return false;
  const sameLocals = kind.shape.members.every(({name, local}) => !local || sameValue(state[name], prior[name]));
  return sameLocals && sameJson(kind.expand(state), kind.expand(prior));
}

/** Terraform applies only what differs, so something must, for the apply to wait again. */
function waitingAgain(state: State): State {
  const metadata = {...blockAt(state, 'metadata'), resource_version: UNKNOWN} as State;
  return {...state, metadata: Array.isArray(state.metadata) ? [metadata] : metadata};
}

function warnOfLeftover(path: Path, report: Report): void {
  report.warn(
    'A value is in the cluster but not in the configuration',
    `${formatPath(path)} was set before this provider took over, so it is left as it is. To keep it, add it to the ` +
      'configuration. To clear it, remove it from the object once, for example with "kubectl edit".',
    path,
  );
}
