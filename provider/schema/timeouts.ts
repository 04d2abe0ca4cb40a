import {parseDuration} from '../support/duration.ts';
import type {State} from '../terraform/value.ts';
import {single, string} from './combinators.ts';
import type {Field} from './field.ts';
import {durationText} from './rules.ts';
import {looseShape, type Shape} from './shape.ts';
import {textAt} from './state.ts';

export type Operation = 'create' | 'update' | 'delete' | 'read' | 'invoke';

/** A resource's own limits. An operation that is not named has 20. */
export type TimeoutMinutes = Partial<Record<Operation, number>>;

const DEFAULT_MINUTES = 20;

/** The time limit of an operation in milliseconds: the configured one, or else the resource's own. */
export const timeLimit = (state: State, operation: Operation, minutes: TimeoutMinutes = {}): number =>
  parseDuration(textAt(state, 'timeouts', operation) ?? '') || (minutes[operation] ?? DEFAULT_MINUTES) * 60_000;

export function timeoutsShape(minutes: TimeoutMinutes = {}): Shape {
  const operations: Operation[] = ['create', 'update', 'delete', ...('read' in minutes ? ['read' as const] : [])];
  const limit = (operation: Operation) =>
    string(`How long to ${operation} for. Defaults to "${minutes[operation] ?? DEFAULT_MINUTES}m".`, durationText);
  return looseShape(Object.fromEntries(operations.map((operation) => [operation, limit(operation)])));
}

export const timeoutsField = (minutes?: TimeoutMinutes): Field =>
  single('Time limits, retries and waits included.', timeoutsShape(minutes)).local();
