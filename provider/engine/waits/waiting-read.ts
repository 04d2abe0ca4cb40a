// A data source's wait for its object.
import type {KubeObject} from '../../kube/index.ts';
import type {Readiness} from '../../objects/readiness.ts';
import type {NamedRef} from '../../objects/reference.ts';
import {single, string} from '../../schema/combinators.ts';
import {durationText} from '../../schema/rules.ts';
import {looseShape} from '../../schema/shape.ts';
import {timeLimit} from '../../schema/timeouts.ts';
import type {State} from '../../terraform/value.ts';
import {awaitObject} from './await-object.ts';
import type {Session} from '../session/session.ts';
import {withTimeLimit} from '../session/time-limit.ts';

const MINUTES = 10;

export const readTimeouts = single(
  'The time limit of the wait.',
  looseShape({read: string(`How long to wait for. Defaults to "${MINUTES}m".`, durationText)}),
);

export const readWhenReady = (
  named: NamedRef,
  config: State,
  until: ((object: KubeObject) => Readiness) | undefined,
  session: Session,
) =>
  withTimeLimit(timeLimit(config, 'read', {read: MINUTES}), session, (limited) => awaitObject(named, limited, until));
