import {createHash} from 'node:crypto';
import type {V1Container, V1ContainerStatus, V1Pod, V1PodStatus} from '@kubernetes/client-node';
import {behaviourOf, type Role} from './behaviour.ts';
import {conditionsOf} from './conditions.ts';
import {containerAt, waiting, type ContainerSnapshot, type Warning} from './container.ts';
import type {Blockers} from './references.ts';

export interface Step {
  status: V1PodStatus;
  /** When the status next changes by itself. */
  changesAt?: number;
  warnings: (Warning & {fieldPath?: string})[];
}

/** One image's time in a container. */
interface Run {
  image?: string;
  since: number;
  earlierRestarts: number;
  latest?: ContainerSnapshot;
}

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Ends a container that is still running, as a kubelet does when its pod is over. */
function stopped(status: V1ContainerStatus, exitCode: number, now: number): V1ContainerStatus {
  const running = status.state?.running;
  if (!running) return status;
  const reason = exitCode === 0 ? 'Completed' : 'Error';
  const terminated = {exitCode, reason, startedAt: running.startedAt, finishedAt: new Date(now)};
  return {...status, ready: false, started: false, state: {terminated}};
}

function phaseOf(init: V1ContainerStatus[], main: V1ContainerStatus[]): string {
  if (init.some(({state}) => state?.terminated?.exitCode)) return 'Failed';
  if (main.every(({state}) => state?.terminated)) {
    return main.some(({state}) => state?.terminated?.exitCode) ? 'Failed' : 'Succeeded';
  }
  return main.some(({state, lastState}) => state?.waiting && !lastState?.terminated) ? 'Pending' : 'Running';
}

/** The life of one pod. It does no I/O and reads no clock. */
export class SimulatedPod {
  readonly #runs = new Map<string, Run>();
  readonly #startTime: number;

  constructor(startTime: number) {
    this.#startTime = startTime;
  }

  step(pod: V1Pod, blockers: Blockers, now: number): Step {
    const {initContainers = [], containers = [], activeDeadlineSeconds} = pod.spec ?? {};
    const warnings: Step['warnings'] = blockers.volume ? [{reason: 'FailedMount', message: blockers.volume}] : [];
    const deadline = this.#startTime + (activeDeadlineSeconds ?? Infinity) * 1000;
    const changes = [deadline];
    const incomplete: V1ContainerStatus[] = [];
    const notYet = waiting(initContainers.length > 0 ? 'PodInitializing' : 'ContainerCreating');

    const advance = (container: V1Container, role: Role): V1ContainerStatus => {
      const {name, image = ''} = container;
      const blocked = !this.#runs.has(name) && (blockers.volume !== undefined || incomplete.length > 0);
      const snapshot = blocked ? notYet : this.#snapshotOf(pod, container, role, {blockers, notYet, now});
      const {state, lastState, warning} = snapshot;
      changes.push(snapshot.changesAt ?? Infinity);
      const list = role === 'main' ? 'containers' : 'initContainers';
      if (warning) warnings.push({...warning, fieldPath: `spec.${list}{${name}}`});
      const created = !state.waiting || lastState !== undefined;
      return {
        name,
        image,
        imageID: created ? `${image.replace(/@.*/, '')}@sha256:${digest(image)}` : '',
        containerID: created
          ? `containerd://${digest(`${pod.metadata?.uid}/${name}/${snapshot.restarts}`)}`
          : undefined,
        state,
        lastState,
        restartCount: snapshot.restarts,
        started: state.running !== undefined,
        ready: role === 'init' ? state.terminated?.exitCode === 0 : state.running !== undefined && !warning,
      };
    };

    const sidecars: V1ContainerStatus[] = [];
    const init = initContainers.map((container) => {
      const isSidecar = container.restartPolicy === 'Always';
      const status = advance(container, isSidecar ? 'sidecar' : 'init');
      if (isSidecar) sidecars.push(status);
      if (!(isSidecar ? status.started : status.ready)) incomplete.push(status);
      return status;
    });
    const main = containers.map((container) => advance(container, 'main'));

    let phase = phaseOf(init, main);
    // A pod never goes back to Pending, even while a new image is pulled.
    if (phase === 'Pending' && pod.status?.phase === 'Running') phase = 'Running';
    const isOver = () => phase === 'Succeeded' || phase === 'Failed';
    const expired = !isOver() && now >= deadline;
    const interrupted = expired || (!isOver() && pod.metadata?.deletionTimestamp !== undefined);
    if (interrupted) phase = 'Failed';
    const settle = (status: V1ContainerStatus) => (isOver() ? stopped(status, interrupted ? 143 : 0, now) : status);
    const expiry = {reason: 'DeadlineExceeded', message: 'The pod ran past its activeDeadlineSeconds'};
    if (expired) warnings.push(expiry);

    const progress = {
      phase,
      sandboxReady: blockers.volume === undefined,
      // Once the containers have started, a restarting sidecar does not undo initialisation.
      incomplete: containers.some(({name}) => this.#runs.has(name)) ? [] : incomplete,
      unready: [...sidecars, ...main].filter(({ready}) => !ready),
    };
    const changesAt = Math.min(...changes);
    return {
      status: {
        phase,
        ...(expired && expiry),
        startTime: new Date(this.#startTime),
        conditions: conditionsOf(pod, progress, now),
        initContainerStatuses: init.map(settle),
        containerStatuses: main.map(settle),
      },
      changesAt: isOver() || changesAt === Infinity ? undefined : changesAt,
      warnings,
    };
  }

  #snapshotOf(
    pod: V1Pod,
    container: V1Container,
    role: Role,
    at: {blockers: Blockers; notYet: ContainerSnapshot; now: number},
  ): ContainerSnapshot {
    const {blockers, notYet, now} = at;
    let run = this.#runs.get(container.name);
    // A container that has ended for good is not run again for a new image.
    if (run?.latest?.state.terminated) return run.latest;
    const problem = run ? undefined : blockers.environment.get(container.name);
    if (problem) {
      return {
        ...waiting('CreateContainerConfigError', problem),
        warning: {reason: 'Failed', message: `Error: ${problem}`},
      };
    }
    const previous = run?.latest;
    if (!run || run.image !== container.image) {
      const hadStarted = previous?.state.running ?? previous?.lastState;
      run = {image: container.image, since: now, earlierRestarts: (previous?.restarts ?? 0) + (hadStarted ? 1 : 0)};
      this.#runs.set(container.name, run);
    }
    const behaviour = behaviourOf(pod, container, role);
    const startsAt = run.since + behaviour.startDelayMs;
    const snapshot =
      now < startsAt ? {...notYet, changesAt: startsAt} : containerAt(container, behaviour, startsAt, now);
    run.latest = {...snapshot, restarts: snapshot.restarts + run.earlierRestarts};
    return run.latest;
  }
}
