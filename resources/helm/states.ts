// Where a release stands, and what an apply does about that.
import {isPendingRevision, sinceInstall} from '../../provider/helm/history.ts';
import {isAbandoned} from '../../provider/helm/lock.ts';
import type {Revision} from '../../provider/helm/record.ts';
import {decide, type Decision} from '../../provider/support/decision.ts';
import type {Progress} from './state.ts';

export type ReleaseState =
  | "another's"
  | 'absent'
  | 'abandoned'
  | 'locked'
  | 'failed'
  | 'revised by helm'
  | 'out of date'
  | 'drifted'
  | 'in sync';

export interface Standing {
  history: readonly Revision[];
  /** Unset for a create. */
  progress?: Pick<Progress, 'foreign' | 'drifted'>;
  isAnothers: boolean;
  /** The last revision was made from the configuration as it is now. */
  isUnchanged: boolean;
  timeoutMs: number;
}

type Case = Standing & {latest?: Revision};

const stateDecision: Decision<Case, ReleaseState> = {
  rules: [
    {name: 'someone else has installed or taken it', when: ({isAnothers}) => isAnothers, verdict: "another's"},
    {name: 'it has no revision', when: ({latest}) => !latest, verdict: 'absent'},
    {
      name: 'its pending revision is stale',
      when: ({latest, timeoutMs}) => latest && isPendingRevision(latest) && isAbandoned(latest, timeoutMs),
      verdict: 'abandoned',
    },
    {name: 'its last revision is pending', when: ({latest}) => latest && isPendingRevision(latest), verdict: 'locked'},
    {name: 'its last revision is not deployed', when: ({latest}) => latest?.status !== 'deployed', verdict: 'failed'},
    {name: 'state did not make its last revision', when: ({progress}) => progress?.foreign, verdict: 'revised by helm'},
    {name: 'its chart or values have changed', when: ({isUnchanged}) => !isUnchanged, verdict: 'out of date'},
    {name: 'its objects were changed', when: ({progress}) => progress?.drifted, verdict: 'drifted'},
  ],
  otherwise: {name: 'nothing has changed', verdict: 'in sync'},
};

export const releaseStateOf = (standing: Standing): ReleaseState =>
  decide(stateDecision, {...standing, latest: sinceInstall(standing.history).at(-1)}).verdict;

/**
 * - `revise` renders a new revision.
 * - `retry` does so too, but carries on with an unfinished install of the same input. It first waits for the lock.
 * - `compare` keeps the deployed revision if that is what the configuration renders, and otherwise revises.
 * - `repair` brings the objects back to the deployed revision.
 */
export type ReleaseAction = 'refuse' | 'revise' | 'retry' | 'compare' | 'repair';

export const ACTIONS: Readonly<Record<ReleaseState, ReleaseAction>> = {
  "another's": 'refuse',
  absent: 'revise',
  abandoned: 'retry',
  locked: 'retry',
  failed: 'retry',
  'revised by helm': 'compare',
  'out of date': 'compare',
  drifted: 'repair',
  'in sync': 'repair',
};
