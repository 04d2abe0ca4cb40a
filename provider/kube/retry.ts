import type {RetryBudget} from './budget.ts';
import {ApiError, hasStatus, UnreachableError} from './errors.ts';
import {isMissingPermission} from './status.ts';
import type {CallOptions} from './types.ts';
import {says, WORDING, type Wording} from './wording.ts';

/** The server reports these as its own faults, though no later attempt does better. */
const LASTING_500: Wording[] = [
  'unfitForSchema',
  'unconvertible',
  'deniedByWebhook',
  'tooLarge',
  'alreadyAllocated',
  'nodePortRepeated',
  'outOfRange',
];

/** A new namespace gets its default account a moment later. */
const isPassingRefusal = ({message}: ApiError) =>
  says(message, 'starting', 'quotaUncounted') || WORDING.missingAccount.exec(message)?.[1] === 'default';

/** What a load balancer answers for a server that it cannot reach. */
export const GATEWAY_FAILURES = [502, 503, 504];

/** A fault of the server or the network, which a later attempt may not meet. */
export function isTransient(error: unknown): boolean {
  if (error instanceof UnreachableError) return !error.permanent;
  if (!(error instanceof ApiError) || says(error.message, ...LASTING_500)) return false;
  return error.status === 408 || error.status === 429 || (error.status >= 500 && error.status !== 501);
}

/** Whether a write that failed in this way may have taken effect all the same. */
export function mayHaveApplied(error: unknown): boolean {
  if (error instanceof UnreachableError) return !error.unsent;
  return error instanceof ApiError && (error.status >= 500 || error.status < 300);
}

/** What has been seen of one server, which decides how long each failure is worth retrying. */
export class ServerHealth {
  #answered = false;
  #reached = false;
  #lastOutage = -Infinity;

  get hasAnswered(): boolean {
    return this.#answered;
  }

  /** Whether the API server itself has answered, and not only what stands in front of it. */
  get wasReached(): boolean {
    return this.#reached;
  }

  rememberAnswer(status: number): void {
    this.#answered = true;
    this.#reached ||= !GATEWAY_FAILURES.includes(status);
  }

  rememberFailure(error: unknown): void {
    const outage = error instanceof ApiError ? error.status === 502 || error.status === 503 : isTransient(error);
    if (outage) this.#lastOutage = performance.now();
  }

  /** The time until which a call that began at `start` may retry this error. */
  retryUntil(error: unknown, start: number, budget: RetryBudget, retry?: CallOptions['retry']): number {
    if (isTransient(error)) {
      const isSilent = error instanceof UnreachableError && error.unsent && !this.#answered;
      const usual = isSilent ? budget.firstContactMs : budget.totalMs;
      return start + (retry === 'short' && this.#isDown(error) ? Math.min(usual, budget.shortMs) : usual);
    }
    if (!(error instanceof ApiError)) return -Infinity;
    // A server that has just started refuses everyone until it has loaded its accounts and roles.
    if (error.status === 401 || isMissingPermission(error)) {
      return Math.min(this.#lastOutage + budget.restartGraceMs, start + budget.totalMs);
    }
    if (error.status === 403 && isPassingRefusal(error)) return start + budget.totalMs;
    return -Infinity;
  }

  /** As against busy, slow or restarting. */
  #isDown(error: unknown): boolean {
    if (error instanceof UnreachableError) return error.unsent && !this.#reached;
    if (!this.#reached && hasStatus(error, ...GATEWAY_FAILURES)) return true;
    return (
      hasStatus(error, 503) || (hasStatus(error, 500) && says(error.message, 'webhookDown', 'conversionWebhookDown'))
    );
  }
}
