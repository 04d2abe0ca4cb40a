// The create or update of a typed resource: write, learn what admission did, wait, and make the new state.
import type {KubeObject} from '../../kube/index.ts';
import {lastUpdateOf} from '../../objects/managers.ts';
import {formatApiPath} from '../../objects/path.ts';
import {readinessOf, type Readiness} from '../../objects/readiness.ts';
import {describeRef, refIn, refTo, shortId} from '../../objects/reference.ts';
import type {Kind} from '../../schema/resource.ts';
import type {JsonObject} from '../../support/json.ts';
import {LONGEST_QUOTE} from '../../support/redact.ts';
import type {Diagnostics} from '../../terraform/diagnostics.ts';
import type {State} from '../../terraform/value.ts';
import {alreadyExists, explainFailure, hasReason} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {RETRY_CONSEQUENCE, TAINT_CONSEQUENCE, waitUntilReady} from '../waits/wait.ts';
import {completeFromLive, learnFromWrite} from './drift/admission.ts';
import type {FieldDifference} from './drift/walk.ts';
import type {PrivateState, TypedState} from './private-state.ts';
import type {TypedWrite} from './write.ts';

/** What a state waits for, if anything. An imported state has not said yet, and gets the default. */
export function waitOfState({wait, shape}: Kind, state: State): ((object: JsonObject) => Readiness) | undefined {
  const option = shape.members.find(({name}) => name === wait?.option);
  if (!wait || (option && (state[option.name] ?? option.default) !== true)) return undefined;
  return (object) => wait.until?.(object, state) ?? readinessOf(object);
}

export async function applyWrite(
  type: string,
  write: TypedWrite,
  earlier: PrivateState,
  session: Session,
): Promise<TypedState> {
  const {kind, wanted, change} = write;
  const {sent, stored} = await write.send(session).catch((error: unknown) => {
    if (hasReason(error, 'AlreadyExists') && !change.prior)
      throw alreadyExists(write.ref, type, shortId(write.ref), session.cluster);
    throw explainFailure(error, write.errorContext);
  });

  const {admitted, mutated} = learnFromWrite(
    kind.shape,
    {wanted, sent, stored: kind.modelOf(stored, change.planned)},
    earlier.admitted,
  );
  for (const difference of mutated) warnOfAdmission(difference, write, session.diagnostics);

  const {object, ready} = await awaitReadiness(write, stored, session);
  let foreign: string[] = [];
  const state = kind.flatten(object, {
    state: change.planned,
    planned: true,
    select(live, planned) {
      const completed = completeFromLive(kind.shape, planned, live);
      foreign = completed.foreign;
      return completed.model;
    },
  });
  state.id ??= shortId(refIn(stored));

  const configured = earlier.configuring ?? [];
  const privateState: PrivateState = {
    configured,
    admitted,
    foreign: [...new Set([...(earlier.foreign ?? []), ...foreign])].filter((path) => !configured.includes(path)),
    updatedAt: lastUpdateOf(stored),
    writeOnlyKeys: write.writeOnlyKeys,
    unfinished: !ready && change.prior ? true : undefined,
  };
  return {state, privateState};
}

async function awaitReadiness({kind, change}: TypedWrite, stored: KubeObject, session: Session) {
  const {planned, prior} = change;
  const ref = refTo(kind.api, stored.metadata.name ?? '', stored.metadata.namespace);
  const until = waitOfState(kind, planned);
  try {
    const worthwhile = prior || !kind.created || (await kind.created(stored, planned, session));
    if (!worthwhile || !until || !kind.wait?.on.includes(prior ? 'update' : 'create'))
      return {object: stored, ready: true};
  } catch (error) {
    session.diagnostics.caught(explainFailure(error, {action: `finish creating ${describeRef(ref)}`}));
    return {object: stored, ready: false};
  }

  const consequence = prior ? RETRY_CONSEQUENCE : TAINT_CONSEQUENCE;
  const {object, problem} = await waitUntilReady(ref, stored, {until, consequence}, session);
  if (problem) session.diagnostics.caught(problem);
  return {object, ready: !problem};
}

function warnOfAdmission({apiPath, member, live}: FieldDifference, write: TypedWrite, diagnostics: Diagnostics): void {
  const field = formatApiPath(apiPath);
  const quoted = JSON.stringify(live) ?? '';
  // A variable's value may be a secret that only Terraform knows to be one.
  const quotable = !member.sensitive && member.kind !== 'list' && member.api !== 'value' && !field.startsWith('data');
  const what =
    live === undefined
      ? 'dropped it'
      : `stored ${quotable && quoted.length <= LONGEST_QUOTE ? quoted : 'another value'}`;
  diagnostics.warn(
    `The cluster changed a value of ${describeRef(write.ref)}`,
    `${field} was sent as configured, and the server or an admission webhook ${what}. ` +
      (member.sensitive ? 'Plans will go on showing the difference.' : 'Plans treat the two as equal from now on.'),
    write.locate(apiPath),
  );
}
