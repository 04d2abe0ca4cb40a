import type {V1ContainerState, V1ContainerStateTerminated} from '@kubernetes/client-node';
import type {Behaviour} from './behaviour.ts';

export interface Warning {
  reason: string;
  message: string;
}

export interface ContainerSnapshot {
  state: V1ContainerState;
  lastState?: V1ContainerState;
  restarts: number;
  /** When the state changes by itself. */
  changesAt?: number;
  warning?: Warning;
}

export const waiting = (reason: string, message?: string): ContainerSnapshot => ({
  state: {waiting: {reason, message}},
  restarts: 0,
});

const pullRetryMs = 1000;
// A real kubelet starts at 10 s. Tests want to see restarts sooner.
const backOffMs = (restarts: number) => Math.min(1000 * 2 ** restarts, 300_000);

/** The state at `now` of a container that is due to start at `startsAt`, which has passed. */
export function containerAt(
  {name, image}: {name: string; image?: string},
  {pullFails, becomesReady, exit}: Behaviour,
  startsAt: number,
  now: number,
): ContainerSnapshot {
  if (pullFails) {
    const failure = `Failed to pull image "${image}": not found`;
    const warning = {reason: 'Failed', message: failure};
    return now < startsAt + pullRetryMs
      ? {...waiting('ErrImagePull', failure), warning, changesAt: startsAt + pullRetryMs}
      : {...waiting('ImagePullBackOff', `Back-off pulling image "${image}"`), warning};
  }
  if (!exit) {
    const warning = {reason: 'Unhealthy', message: 'Readiness probe failed: connection refused'};
    return {state: {running: {startedAt: new Date(startsAt)}}, restarts: 0, ...(!becomesReady && {warning})};
  }

  let lastState: V1ContainerState | undefined;
  for (let restarts = 0, start = startsAt; ; restarts++) {
    const end = start + exit.afterMs;
    const startedAt = new Date(start);
    if (now < end) return {state: {running: {startedAt}}, lastState, restarts, changesAt: end};
    const terminated: V1ContainerStateTerminated = {
      exitCode: exit.code,
      reason: exit.reason,
      startedAt,
      finishedAt: new Date(end),
    };
    if (!exit.restarts) return {state: {terminated}, restarts};
    lastState = {terminated};
    start = end + backOffMs(restarts);
    if (now < start) {
      return {
        ...waiting('CrashLoopBackOff', `back-off ${backOffMs(restarts) / 1000}s restarting failed container=${name}`),
        lastState,
        restarts,
        changesAt: start,
        warning: {reason: 'BackOff', message: `Back-off restarting failed container ${name}`},
      };
    }
  }
}
