// Waits for what a write lacks and another resource of the same apply may be about to make.
import {KindNotServedError} from '../../kube/index.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {hasReason, type ErrorContext} from '../common/failures.ts';
import type {Session} from '../common/session.ts';
import {Timeout} from '../common/time-limit.ts';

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
const LONGEST_PAUSE_MS = 1000;

function missingPrerequisite(error: unknown): string | undefined {
  if (error instanceof KindNotServedError) return error.message;
  if (hasReason(error, 'NotFound') && error.details?.kind === 'namespaces')
    return `The namespace "${error.details.name}" does not exist.`;
  const account = hasReason(error, 'Forbidden') && /serviceaccount "[^"]*" not found/.exec(error.message);
  return account ? `The ${account[0].replace('not found', 'does not exist')}.` : undefined;
}

export async function awaitingPrerequisites<T>(
  context: ErrorContext,
  progress: WriteProgress,
  session: Session,
  write: () => Promise<T>,
): Promise<T> {
  let missing: string | undefined;
  for (let round = 0; ; round++) {
    try {
      if (round) await progress.pause(Math.min(50 * 2 ** round, LONGEST_PAUSE_MS), session.signal);
      const written = await write();
      progress.resume();
      return written;
    } catch (error) {
      const ranOut = error instanceof Timeout;
      if (!ranOut) missing = missingPrerequisite(error);
      if (!missing) throw error;
      if (!round) log('info', `Waiting to ${context.action}. ${missing}`);
      if (ranOut) throw neverCame(context, missing, error.limit);
      if (progress.stalledMs() > PATIENCE_SECONDS * 1000) throw neverCame(context, missing, `${PATIENCE_SECONDS}s`);
    }
  }
}

const neverCame = ({action, locate}: ErrorContext, missing: string, limit: string) =>
  new Problem(
    `Cannot ${action}`,
    `${missing}\n\nIt did not appear within ${limit}. If this apply makes it, add depends_on for it, or raise -parallelism.`,
    locate?.([]),
  );
