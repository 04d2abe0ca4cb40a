// The create or update of a typed resource: write, learn what admission did, wait, and make the new state.
import type {KubeObject} from '../../kube/index.ts';
import {flatten} from '../../schema/flatten.ts';
import type {Kind, Wait} from '../../schema/resource.ts';
import type {Diagnostics} from '../../terraform/diagnostics.ts';
import type {State} from '../../terraform/value.ts';
import {explainFailure, hasReason, type Attempt} from '../common/failures.ts';
import type {Memory} from './private-state.ts';
import {alreadyExists, describeRef, idOf, refTo} from '../../objects/reference.ts';
import {completeFromLive, learnFromWrite} from './drift/admission.ts';
import type {Difference} from './drift/walk.ts';
import type {Session} from '../common/session.ts';
import {RETRY_NOTE, TAINT_NOTE, waitUntilReady} from '../common/wait.ts';
import type {TypedWrite} from './write.ts';

const LONGEST_QUOTE = 120;

export const attemptOf = (write: TypedWrite): Attempt => ({
  action: `${write.change.prior ? 'update' : 'create'} ${describeRef(write.ref)}`,
  locate: (apiPath) => write.locate(apiPath),
  secrets: write.kind.secretValues?.(write.change.config),
});

/** The wait that a state asks for. An imported state has not said yet, and gets the default. */
export function wantedWait({wait, shape}: Kind, state: State): Wait | undefined {
  const option = shape.members.find(({name}) => name === wait?.option);
  return !option || (state[option.name] ?? option.default) === true ? wait : undefined;
}

export async function applyWrite(type: string, write: TypedWrite, earlier: Memory, session: Session) {
  const {kind, wanted, change} = write;
  const {sent, stored} = await write.send(session).catch((error: unknown) => {
    if (hasReason(error, 'AlreadyExists') && !change.prior)
      throw alreadyExists(write.ref, type, idOf(write.ref), session.cluster);
    throw explainFailure(error, attemptOf(write));
  });

  const {admitted, overruled} = learnFromWrite(
    kind.shape,
    {wanted, sent, stored: write.toModel(stored)},
    earlier.admitted,
  );
  for (const difference of overruled) warnOfAdmission(difference, write, session.diagnostics);

  const {object, ready} = await settle(write, stored, session);
  const {model, foreign} = completeFromLive(kind.shape, wanted, write.toModel(object));
  const state = flatten(kind.shape, model, {state: change.planned, json: wanted, planned: true});
  state.id ??= idOf(refTo(kind.api, stored.metadata.name ?? '', stored.metadata.namespace));

  const configured = earlier.configuring ?? [];
  const memory: Memory = {
    configured,
    admitted,
    foreign: [...new Set([...(earlier.foreign ?? []), ...foreign])].filter((path) => !configured.includes(path)),
    writeOnlyKeys: write.writeOnlyKeys,
    unfinished: !ready && change.prior ? true : undefined,
  };
  return {state, memory};
}

async function settle({kind, change}: TypedWrite, stored: KubeObject, session: Session) {
  const {planned, prior} = change;
  const ref = refTo(kind.api, stored.metadata.name ?? '', stored.metadata.namespace);
  const wait = wantedWait(kind, planned);
  try {
    const worthwhile = prior || !kind.created || (await kind.created(stored, planned, session));
    if (!worthwhile || !wait?.on.includes(prior ? 'update' : 'create')) return {object: stored, ready: true};
  } catch (error) {
    session.diagnostics.caught(explainFailure(error, {action: `finish creating ${describeRef(ref)}`}));
    return {object: stored, ready: false};
  }
  const until = (object: KubeObject) => wait.until(object, planned);
  const note = prior ? RETRY_NOTE : TAINT_NOTE;
  const {object, problem} = await waitUntilReady(ref, stored, {until, mayVanish: wait.mayVanish, note}, session);
  if (problem) session.diagnostics.caught(problem);
  return {object, ready: !problem};
}

function warnOfAdmission({trail, member, live}: Difference, write: TypedWrite, diagnostics: Diagnostics): void {
  const field = String(trail);
  const quoted = JSON.stringify(live) ?? '';
  // A variable's value may be a secret that only Terraform knows to be one.
  const quotable = !member.sensitive && member.kind !== 'list' && member.api !== 'value' && !field.startsWith('data');
  const what =
    live === undefined
      ? 'dropped it'
      : `stored ${quotable && quoted.length < LONGEST_QUOTE ? quoted : 'another value'}`;
  diagnostics.warn(
    `The cluster changed a value of ${describeRef(write.ref)}`,
    `${field} was sent as configured, and the server or an admission webhook ${what}. ` +
      (member.sensitive ? 'Plans will go on showing the difference.' : 'Plans treat the two as equal from now on.'),
    write.locate(field),
  );
}
