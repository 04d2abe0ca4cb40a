import {parseDuration} from '../schema/duration.ts';
import {DEFAULT_TIMEOUT_MINUTES, type Behaviour, type Operation} from '../schema/resource.ts';
import {textAt} from '../schema/state.ts';
import type {State} from '../terraform/value.ts';

/** The time limit of an operation in milliseconds: the configured one, or else the resource's own. */
export const timeLimit = (state: State, operation: Operation, minutes: Behaviour['timeouts'] = {}): number =>
  parseDuration(textAt(state, 'timeouts', operation) ?? '') || (minutes[operation] ?? DEFAULT_TIMEOUT_MINUTES) * 60_000;
