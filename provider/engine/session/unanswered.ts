// A request that failed proves nothing. Work that goes on without its answer says so.
import {ConfigError, hasStatus, isMissingPermission, isTransient, UnreachableError, WORDING} from '../../kube/index.ts';
import type {Session} from './session.ts';

/** Whether a failure is about the connection, the credentials or the server's load, and not about what was asked. */
export const isUnanswered = (error: unknown): boolean =>
  error instanceof UnreachableError ||
  error instanceof ConfigError ||
  isTransient(error) ||
  isMissingPermission(error) ||
  hasStatus(error, 401);

/** Without the advice that follows it. A server's own fault may quote what was sent, so only a webhook's name is kept. */
export function causeOf(error: unknown): string {
  if (hasStatus(error, 500)) {
    const [, webhook] = WORDING.webhookDown.exec(error.message) ?? [];
    return `The server failed: ${webhook ? `calling webhook "${webhook}"` : 'HTTP 500'}.`;
  }
  return (error instanceof Error ? error.message : String(error)).replace(/\n[^]*/, '');
}

/** `effect` is a sentence on what is unknown now. All share one summary, so Terraform folds them. */
export function warnUnanswered(effect: string, error: unknown, {diagnostics, signal}: Session): void {
  signal.throwIfAborted();
  diagnostics.warn('A check could not be made', `${effect}\n\n${causeOf(error)}`);
}
