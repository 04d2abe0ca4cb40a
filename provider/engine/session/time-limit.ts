import {onAbort} from '../../support/async.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import type {Session} from './session.ts';

export class Timeout extends Problem {
  /** `retried` says what the server kept answering, if a request was being retried. */
  constructor(
    readonly limit: string,
    readonly retried = '',
  ) {
    super('Timed out', `The limit of ${limit} ran out. ${retried || "Raise it in the resource's timeouts block."}`);
  }
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs work under a time limit, on top of the session's own signal. */
export async function withTimeLimit<T>(
  milliseconds: number,
  session: Session,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  let failure: Error | undefined;
  const expire = () =>
    limit.abort(new Timeout(formatDuration(milliseconds), failure && `A request kept failing: ${failure.message}`));
  const timer = setTimeout(expire, Math.min(milliseconds, LONGEST_TIMER_MS));
  const unsubscribe = onAbort(session.signal, () => limit.abort(session.signal.reason));
  try {
    return await work({...session, signal: limit.signal, onRetry: (error) => (failure = error)});
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

const formatDuration = (milliseconds: number) =>
  milliseconds % 60_000 === 0 ? `${milliseconds / 60_000}m` : `${milliseconds / 1000}s`;
