import type {V1ContainerStatus, V1Pod, V1PodCondition} from '@kubernetes/client-node';

/** GKE's own gate, which its load-balancer controller opens. Any other is left to whoever declared it. */
const endpointGroupGate = 'cloud.google.com/load-balancer-neg-ready';

export interface Progress {
  phase: string;
  sandboxReady: boolean;
  /** The init containers that still stand in the way. */
  incomplete: V1ContainerStatus[];
  /** The containers and sidecars that are not ready. */
  unready: V1ContainerStatus[];
}

type Obstacle = Pick<V1PodCondition, 'reason' | 'message'> | undefined;

const containersIn = (reason: string, adjective: string, statuses: V1ContainerStatus[]): Obstacle =>
  statuses.length > 0
    ? {reason, message: `containers with ${adjective} status: [${statuses.map(({name}) => name).join(' ')}]`}
    : undefined;

/** The pod's conditions, with the kubelet's brought up to date and everyone else's kept. */
export function conditionsOf(pod: V1Pod, progress: Progress, now: number): V1PodCondition[] {
  const current = pod.status?.conditions ?? [];
  const find = (type: string) => current.find((condition) => condition.type === type);
  const gates = (pod.spec?.readinessGates ?? []).map((gate) => gate.conditionType);
  const closedGate = gates.find((gate) => gate !== endpointGroupGate && find(gate)?.status !== 'True');
  const gateObstacle = closedGate
    ? {reason: 'ReadinessGatesNotReady', message: `readiness gate "${closedGate}" is not True`}
    : undefined;
  const ended = {Succeeded: {reason: 'PodCompleted'}, Failed: {reason: 'PodFailed'}}[progress.phase];
  const containerObstacle = ended ?? containersIn('ContainersNotReady', 'unready', progress.unready);

  const obstacles: Record<string, Obstacle> = {
    PodReadyToStartContainers: progress.sandboxReady && !ended ? undefined : {},
    Initialized: containersIn('ContainersNotInitialized', 'incomplete', progress.incomplete),
    Ready: containerObstacle ?? gateObstacle,
    ContainersReady: containerObstacle,
    PodScheduled: undefined,
    ...(gates.includes(endpointGroupGate) && {[endpointGroupGate]: undefined}),
  };
  const own = Object.entries(obstacles).map(([type, obstacle]) => {
    const status = obstacle ? 'False' : 'True';
    const before = find(type);
    const since = before?.status === status ? before.lastTransitionTime : undefined;
    return {type, status, ...obstacle, lastTransitionTime: since ?? new Date(now)};
  });
  return [...current.filter(({type}) => !Object.hasOwn(obstacles, type)), ...own];
}
