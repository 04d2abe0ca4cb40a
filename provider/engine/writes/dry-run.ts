// Asking the server what it would say to a write.
import {ApiError, isMissingPermission, isRefusal, says, type Wording} from '../../kube/index.ts';
import {describeRef, type NamedRef} from '../../objects/reference.ts';
import {Diagnostics, type Diagnostic} from '../../terraform/diagnostics.ts';
import {doubtfulAllocation} from './allocations.ts';
import {explainFailure, type ErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {isUnanswered, warnUnanswered} from '../session/unanswered.ts';

/** Refusals that a valid plan can meet, because what they miss is made or freed earlier in the same apply. */
const PREMATURE: Wording[] = [
  'missingAccount',
  'missingPriorityClass',
  'missingRuntimeClass',
  'secondDefault',
  'overQuota',
  'quotaUncounted',
  'webhookLacksDryRun',
  'namespaceTerminating',
  'grantsMoreThanHeld',
  'undeclaredField',
];

export type DryRunResult =
  {outcome: 'accepted'} | {outcome: 'refused'; error: ApiError} | {outcome: 'unanswered'; error?: unknown};

const forbiddenScopes = () => new Map<string, unknown>();

/** Only a verdict on the object counts as a refusal. Once credentials may not write to a scope, it is not asked again. */
export async function dryRun(
  verb: 'create' | 'update',
  ref: NamedRef,
  session: Session,
  send: (session: Session) => Promise<unknown>,
): Promise<DryRunResult> {
  const [forbidden, scope] = [
    session.clusterState.get(forbiddenScopes),
    `${verb} ${ref.api.apiVersion} ${ref.api.kind} ${ref.namespace}`,
  ];
  if (session.offline) return {outcome: 'unanswered'};
  try {
    if (forbidden.has(scope)) throw forbidden.get(scope);
    await send({...session, retry: 'short'});
    return {outcome: 'accepted'};
  } catch (error) {
    session.signal.throwIfAborted();
    if (isMissingPermission(error) && !forbidden.has(scope)) forbidden.set(scope, error);
    if (isUnanswered(error))
      warnUnanswered(
        `The server has not tried the ${verb} of ${describeRef(ref)}, and may yet refuse it.`,
        error,
        session,
      );
    else if (isRefusal(error) && !says(error.message, ...PREMATURE) && !(await doubtfulAllocation(error, session)))
      return {outcome: 'refused', error};
    return {outcome: 'unanswered', error};
  }
}

/** Each part of a refusal, with the attribute that it is about. */
export function refusalsIn(error: unknown, context: ErrorContext): Diagnostic[] {
  const found = new Diagnostics();
  found.caught(explainFailure(error, context));
  return found.all;
}

/** Tries a planned write on the server, if the provider's `dry_run` asks for that. */
export async function checkOnServer(
  write: {verb: 'create' | 'update'; ref: NamedRef; context: ErrorContext},
  session: Session,
  send: (session: Session) => Promise<unknown>,
): Promise<void> {
  if (session.settings.dryRun === 'off') return;
  const result = await dryRun(write.verb, write.ref, session, send);
  if (result.outcome !== 'refused') return;
  const severity = session.settings.dryRun === 'error' ? 'error' : 'warning';
  for (const {detail, path} of refusalsIn(result.error, write.context))
    session.diagnostics.add({severity, summary: `The cluster would refuse to ${write.context.action}`, detail, path});
}
