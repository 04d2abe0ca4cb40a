// Fields that the controllers of pods have in common.
import {bool, int, intAsString, intOrString, rules, type Wait} from '../../provider/schema/index.ts';
import {labelSelector} from './selectors.ts';

export const replicas = intAsString('How many pods to keep. Leave it unset for an autoscaler to decide.')
  .serverDefault()
  .keepLiveWhenUnset();
export const minReadySeconds = int(
  'For how long a pod must be ready to count as available.',
  rules.nonNegative,
).default(0);
export const revisionHistoryLimit = int('How many old revisions are kept for a rollback.', rules.nonNegative).default(
  10,
);
export const podSelector = labelSelector(
  "The pods that it manages. The template's labels must satisfy it.",
).immutable();

export const maxSurge = intOrString(
  'How many pods may exist above the wanted number, or what percentage.',
  rules.countOrPercent,
);
export const maxUnavailable = intOrString(
  'How many pods may be unavailable, or what percentage.',
  rules.countOrPercent,
);

export const awaitsRollout = {
  extra: {waitForRollout: bool('Waits until the pods are up to date and available.').default(true).local()},
  timeouts: {create: 10, update: 10, delete: 10},
  wait: {on: ['create', 'update'], option: 'wait_for_rollout'} satisfies Wait,
};
