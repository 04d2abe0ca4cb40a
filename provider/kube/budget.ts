export interface RetryBudget {
  /** No retry starts later than this after a call began. */
  totalMs: number;
  /** The same, for connecting to a server that has never answered: a wrong address should fail fast. */
  firstContactMs: number;
  /** The same, for a call that does not wait for what is down. */
  shortMs: number;
  /** How long a 401 or 403 is put down to a server that is still starting, after an outage. */
  restartGraceMs: number;
  /** The first pause between attempts. It doubles up to `maxDelayMs`, with jitter. */
  firstDelayMs: number;
  maxDelayMs: number;
  /** For connecting and sending the request. */
  connectTimeoutMs: number;
  /** The longest silence while an answer is awaited or read. */
  silenceTimeoutMs: number;
}

export const RETRY_BUDGET: Readonly<RetryBudget> = {
  totalMs: 60_000,
  firstContactMs: 4000,
  shortMs: 2000,
  restartGraceMs: 10_000,
  firstDelayMs: 100,
  maxDelayMs: 4000,
  connectTimeoutMs: 10_000,
  // Longer than slow admission webhooks may hold a write.
  silenceTimeoutMs: 40_000,
};

/** Requests in flight to one cluster. Watches are not counted. */
export const MAX_CONCURRENT_REQUESTS = 32;
export const MAX_POLL_INTERVAL_MS = 1000;
/** How long after an abort a write that was sent may take to be answered. Without the answer, state would miss the write. */
export const FLIGHT_GRACE_MS = 3000;
/** The same for a create, which then has time left to look the object up. */
export const CREATE_ABORT_GRACE_MS = FLIGHT_GRACE_MS + 1500;

export function backoff(attempt: number, {firstDelayMs, maxDelayMs}: RetryBudget): number {
  return Math.min(firstDelayMs * 2 ** attempt, maxDelayMs) * (0.5 + Math.random() / 2);
}
