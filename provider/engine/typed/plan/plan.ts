import type {ObjectEdit} from '../../../objects/field-facts.ts';
import {immutableFieldsIn, type ImmutableChange} from '../../../objects/immutability.ts';
import {formatApiPath} from '../../../objects/path.ts';
import {fieldFactsOf} from '../../../schema/change-rules.ts';
import {expand, expandPlanned} from '../../../schema/expand.ts';
import {locate} from '../../../schema/locate.ts';
import type {Kind} from '../../../schema/resource.ts';
import type {Report, Shape} from '../../../schema/shape.ts';
import {blockAt, valueAt} from '../../../schema/state.ts';
import {dig, sameJson, type JsonObject} from '../../../support/json.ts';
import {lazy} from '../../../support/lazy.ts';
import {formatPath, hasUnknown, sameValue, UNKNOWN, type Path, type State} from '../../../terraform/value.ts';
import type {PrivateState} from '../private-state.ts';
import {planBlock} from './blocks.ts';
import {PlanContext, ROOT_POSITION, type PlanInput} from './context.ts';

export interface TypedPlan {
  /** The very `prior` when nothing is to be done. */
  state: State;
  privateState: PrivateState;
  /** The models before and after, if there is a change to an object that exists. */
  edit?: ObjectEdit;
}

/** All that planning needs of a kind. Partial resources and credentials have no more than a shape. */
type Plannable = Pick<Kind, 'shape' | 'adjustPlan'> & Partial<Pick<Kind, 'expand' | 'api' | 'wait'>>;

export function planState(kind: Plannable, input: PlanInput): TypedPlan {
  const {config, prior, report} = input;
  const privateState = prior ? input.privateState : {};
  const context: PlanContext = new PlanContext(
    {...input, privateState},
    lazy(() => expand(kind.shape, prior ?? {})),
    lazy(() => {
      const configured = planWith(context.withoutReports(UNKNOWN, () => false));
      return !sameJson(expandPlanned(kind.shape, configured), expandPlanned(kind.shape, prior ?? {}));
    }),
  );
  const planWith = (using: PlanContext) => {
    const declared = planBlock(kind.shape, config, prior ?? undefined, ROOT_POSITION, using);
    return kind.adjustPlan?.(declared, {prior, config}, using.input.report) ?? declared;
  };
  let state = planWith(context);

  const unsettled = planLocals(kind, state, prior, privateState);
  if (prior && unsettled.length) {
    const asBefore = {...state, ...Object.fromEntries(unsettled.map((name) => [name, prior[name]]))};
    if (isUnchanged(kind, asBefore, prior, privateState)) state = prior;
    // Were the unknowns to turn out unchanged, these would stay as they are.
    else if (hasUnknown(config)) for (const name of unsettled) state[name] = UNKNOWN;
  } else if (prior && isUnchanged(kind, state, prior, privateState)) state = prior;

  let edit: ObjectEdit | undefined;
  if (prior && state !== prior) {
    // A value that the server will fill is unset, where one that the configuration has yet to reveal is unknown.
    const written = hasUnknown(state) ? planWith(context.withoutReports(null)) : state;
    if (written !== state) planLocals(kind, written, prior, privateState);
    const before = expandPlanned(kind.shape, prior);
    edit = {before, after: expandPlanned(kind.shape, written), live: before};
  }

  if (prior && edit && privateState.imported && hasUnknown(config)) state = withUnknownRespellings(kind, state, prior);

  // Terraform applies only what differs, so something must, for an unfinished wait to be repeated.
  const isWritten = edit && !sameJson(edit.before, edit.after);
  if (prior && (isWritten || privateState.unfinished)) state = withUnknownMetadata(state, 'resource_version');
  // The server gives a CSIDriver its first generation only with the first change.
  const hasGenerations = valueAt(prior, 'metadata', 'generation') || kind.api?.kind === 'CSIDriver';
  if (edit && hasGenerations && movesGeneration(edit, kind)) state = withUnknownMetadata(state, 'generation');
  if (state !== prior && privateState.foundUid) state = withUnknownMetadata(state, 'uid');
  if (prior && state !== prior) state = withUnknownResultsOfWait(kind, state);
  for (const path of context.unconfigured) warnOfUnconfigured(path, report);
  return {state, edit, privateState: {...privateState, configuring: context.configuring.map(formatApiPath)}};
}

/** The attribute or block that a plan marks as forcing a replacement. */
export function replacedPath(shape: Shape, planned: State, {path}: Pick<ImmutableChange, 'path'>): Path {
  const located = locate(shape, planned, path);
  return typeof located.at(-1) === 'number' ? located.slice(0, -1) : located;
}

/** For a resource that is no object of its own, so that there is no server to ask. */
export const declaredReplacements = (shape: Shape, {state, edit}: TypedPlan): Path[] =>
  edit ? immutableFieldsIn(fieldFactsOf(shape), edit).changes.map((change) => replacedPath(shape, state, change)) : [];

/**
 * Fills in the arguments that only steer the provider. Returns those that differ from an adopted state which could not
 * have known them: they take effect with the next real change, and are no change by themselves.
 */
function planLocals({shape}: Plannable, state: State, prior: State | null, privateState: PrivateState): string[] {
  const unsettled: string[] = [];
  for (const {name, local, computed, writeOnly, triggersWrite, default: fallback = null} of shape.members) {
    if (!local) continue;
    if (computed) state[name] = prior ? prior[name] : UNKNOWN;
    else state[name] = writeOnly ? null : (state[name] ?? fallback);
    if (!prior || sameValue(state[name], prior[name])) continue;
    const isZero = (value: State[string]) => !value || (Array.isArray(value) && !value.length);
    if (isZero(state[name]) && isZero(prior[name]) && !fallback) state[name] = prior[name];
    else if (!triggersWrite && !privateState.configured && (prior[name] == null || name === 'timeouts'))
      unsettled.push(name);
  }
  return unsettled;
}

function isUnchanged(kind: Plannable, state: State, prior: State, privateState: PrivateState): boolean {
  if (sameValue(state, prior)) return true;
  // Import had to guess between spellings of one object, such as a Secret's data and binary_data.
  if (!privateState.imported || !kind.expand || hasUnknown(state)) return false;
  const sameLocals = kind.shape.members.every(({name, local}) => !local || sameValue(state[name], prior[name]));
  return sameLocals && sameJson(kind.expand(state), kind.expand(prior));
}

/** Were the unknowns to turn out unchanged, a Secret's keys would stay in the argument that the import guessed. */
function withUnknownRespellings({shape}: Plannable, state: State, prior: State): State {
  const guessed = shape.members.filter(
    ({name, sensitive, local}) => sensitive && !local && !sameValue(state[name], prior[name]),
  );
  return {...state, ...Object.fromEntries(guessed.map(({name}) => [name, UNKNOWN]))};
}

/** The part of their metadata whose change these kinds count too. */
const COUNTED_METADATA: Record<string, string> = {Deployment: 'annotations', EndpointSlice: 'labels'};

function movesGeneration({before, after}: ObjectEdit, {api}: Plannable): boolean {
  const part = COUNTED_METADATA[api?.kind ?? ''];
  const counted = ({metadata, ...rest}: JsonObject) => [rest, (part && dig(metadata, part)) ?? null];
  return !sameJson(counted(before), counted(after));
}

function withUnknownResultsOfWait({wait}: Plannable, state: State): State {
  const isOff = wait?.option !== undefined && state[wait.option] !== true && state[wait.option] !== UNKNOWN;
  const filled = isOff ? [] : (wait?.fills?.(state) ?? []);
  return {...state, ...Object.fromEntries(filled.map((name) => [name, UNKNOWN]))};
}

function withUnknownMetadata(state: State, name: string): State {
  if (blockAt(state, 'metadata')?.[name] === undefined) return state;
  const metadata = {...blockAt(state, 'metadata'), [name]: UNKNOWN};
  return {...state, metadata: Array.isArray(state.metadata) ? [metadata] : metadata};
}

function warnOfUnconfigured(path: Path, report: Report): void {
  report.warn(
    'A value is in the cluster but not in the configuration',
    `${formatPath(path)} was set before this provider took over, so it is left as it is. To keep it, add it to the ` +
      'configuration. To clear it, remove it from the object once, for example with "kubectl edit".',
    path,
  );
}
