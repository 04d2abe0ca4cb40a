// Waits for what a write lacks and another resource of the same apply may be about to make.
import {hasStatus, KindNotServedError, WORDING, type ApiError} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import type {KindName} from '../../objects/reference.ts';
import {sleep} from '../../support/async.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {hasReason, isPolicyDenial, type ErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {Timeout} from '../session/time-limit.ts';

/** How a write that has to wait takes its place among the others of the run. */
export interface WriteProgress {
  /** Called between attempts. It may hold the write back for longer, or fail it. */
  pause(milliseconds: number, signal: AbortSignal): Promise<void>;
  /** For how long every write has been waiting. */
  stalledMs(): number;
  resume(): void;
}

/** Counted from the last progress of any manifest, since the prerequisite may be queued behind others. */
const PATIENCE_SECONDS = 30;
/** A refusal that an upgrade of the definition would cure is more often a mistake, so it is not waited out for long. */
const UPGRADE_PATIENCE_MS = 3000;
const LONGEST_PAUSE_MS = 1000;

/** What a write lacks, where the server would take it all the same. */
export class MissingPrerequisite extends Error {}

/** A write has waited in vain for its namespace. */
export class MissingNamespace extends Problem {}

const lacksNamespace = (error: unknown): error is ApiError =>
  hasReason(error, 'NotFound') && error.details?.kind === 'namespaces';

function missingPrerequisite(error: unknown): string | undefined {
  if (error instanceof KindNotServedError) return error.message;
  if (lacksNamespace(error)) return `The namespace "${error.details?.name}" does not exist.`;
  if (error instanceof MissingPrerequisite) return error.message;
  // Only someone who may not grant everything is told so, since the server has to compare the role with their rights.
  if (hasReason(error, 'NotFound') && error.details?.group === 'rbac.authorization.k8s.io')
    return `The role that the binding names does not exist: ${error.message}.`;
  const account = hasReason(error, 'Forbidden') && WORDING.missingAccount.exec(error.message);
  return account ? `The serviceaccount "${account[1]}" does not exist.` : undefined;
}

const prerequisitesGivenUp = () => new Set<string>();

export async function awaitingPrerequisites<T>(
  api: KindName,
  context: ErrorContext,
  progress: WriteProgress,
  session: Session,
  write: () => Promise<T>,
): Promise<T> {
  let missing: string | undefined;
  let Failure = Problem;
  const givenUp = session.clusterState.get(prerequisitesGivenUp);
  for (let round = 0; ; round++) {
    try {
      if (round) await progress.pause(Math.min(50 * 2 ** round, LONGEST_PAUSE_MS), session.signal);
      const written = await write();
      progress.resume();
      return written;
    } catch (error) {
      const ranOut = error instanceof Timeout;
      if (!ranOut)
        [missing, Failure] = [missingPrerequisite(error), lacksNamespace(error) ? MissingNamespace : Problem];
      const mayFitSoon = !builtInKind(api) && hasStatus(error, 400, 422) && !isPolicyDenial(error);
      if (mayFitSoon && progress.stalledMs() < UPGRADE_PATIENCE_MS) continue;
      if (!missing) throw error;
      if (!round) log('info', `Waiting to ${context.action}. ${missing}`);
      if (ranOut) throw neverCame(Failure, context, missing, error.limit);
      // At a low parallelism, each batch would otherwise wait anew for the same thing.
      if (progress.stalledMs() > PATIENCE_SECONDS * 1000) givenUp.add(missing);
      if (givenUp.has(missing)) throw neverCame(Failure, context, missing, `${PATIENCE_SECONDS}s`);
    }
  }
}

const neverCame = (Failure: typeof Problem, {action, locate}: ErrorContext, missing: string, limit: string) =>
  new Failure(
    `Cannot ${action}`,
    `${missing}\n\nIt did not appear within ${limit}. If this apply makes it, add depends_on for it, or raise -parallelism.`,
    locate?.([]),
  );

/** For writes that share one call, and so keep none of Terraform's other resources from starting. */
export function writeProgress(): WriteProgress {
  let last = performance.now();
  return {pause: sleep, stalledMs: () => performance.now() - last, resume: () => void (last = performance.now())};
}
