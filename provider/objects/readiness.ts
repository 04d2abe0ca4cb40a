// When an object has done what was asked of it. Typed resources and manifests share these.
import {conditionOf} from './condition.ts';
import {dig, objectOf, type JsonObject, type Readiness} from '../schema/index.ts';

export const READY: Readiness = {ready: true};
export const waiting = (reason: string): Readiness => ({ready: false, reason});
export const hopeless = (reason: string): Readiness => ({ready: false, reason, hopeless: true});

const count = (object: JsonObject, ...path: string[]) => Number(dig(object, ...path) ?? 0);

const unobserved = (object: JsonObject) =>
  count(object, 'status', 'observedGeneration') < count(object, 'metadata', 'generation')
    ? waiting('the controller has not seen the change yet')
    : undefined;

/** Waits while a count in the status is below what is wanted. */
function short(object: JsonObject, field: string, wanted: number, what: string): Readiness | undefined {
  const have = count(object, 'status', field);
  return have < wanted ? waiting(`${have} of ${wanted} ${what}`) : undefined;
}

function surplus(object: JsonObject, wanted: number): Readiness | undefined {
  const extra = count(object, 'status', 'replicas') - wanted;
  return extra > 0 ? waiting(`${extra} old ${extra === 1 ? 'replica is' : 'replicas are'} still there`) : undefined;
}

export function deploymentReady(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  const behind = unobserved(object);
  if (behind) return behind;
  // A paused Deployment rolls nothing out, however long one waits.
  if (dig(object, 'spec', 'paused')) return READY;
  const pending =
    short(object, 'updatedReplicas', wanted, 'replicas are up to date') ??
    short(object, 'availableReplicas', wanted, 'replicas are available') ??
    surplus(object, wanted);
  if (pending?.ready === false && conditionOf(object, 'Progressing').reason === 'ProgressDeadlineExceeded') {
    return hopeless(`The rollout passed its progress deadline: ${pending.reason}`);
  }
  return pending ?? READY;
}

export function daemonSetReady(object: JsonObject): Readiness {
  const wanted = count(object, 'status', 'desiredNumberScheduled');
  const rolls = dig(object, 'spec', 'updateStrategy', 'type') !== 'OnDelete';
  return (
    unobserved(object) ??
    short(object, 'updatedNumberScheduled', rolls ? wanted : 0, 'nodes have an up-to-date pod') ??
    short(object, 'numberAvailable', wanted, 'nodes have an available pod') ??
    READY
  );
}

export function statefulSetReady(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  const rolls = dig(object, 'spec', 'updateStrategy', 'type') !== 'OnDelete';
  const partition = count(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  const {currentRevision, updateRevision} = objectOf(object.status);
  const midway = rolls && !partition && wanted > 0 && currentRevision !== updateRevision;
  return (
    unobserved(object) ??
    short(object, 'updatedReplicas', rolls ? wanted - partition : 0, 'replicas are up to date') ??
    short(object, 'readyReplicas', wanted, 'replicas are ready') ??
    short(object, 'availableReplicas', wanted, 'replicas are available') ??
    surplus(object, wanted) ??
    (midway ? waiting(`revision ${updateRevision} is still being rolled out`) : READY)
  );
}

/** The pods exist, ready or not, which is all that the incumbent waits for. */
export function replicasExist(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  return (
    unobserved(object) ??
    short(object, 'fullyLabeledReplicas', wanted, 'replicas exist') ??
    surplus(object, wanted) ??
    READY
  );
}

export function replicasReady(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  return (
    unobserved(object) ??
    short(object, 'availableReplicas', wanted, 'replicas are available') ??
    surplus(object, wanted) ??
    READY
  );
}

export function jobComplete(object: JsonObject): Readiness {
  const failed = conditionOf(object, 'Failed');
  if (failed.status === 'True') return hopeless(`${failed.reason}: ${failed.message}`);
  if (conditionOf(object, 'Complete').status === 'True' || dig(object, 'spec', 'suspend')) return READY;
  const [active, succeeded, broken] = ['active', 'succeeded', 'failed'].map((field) => count(object, 'status', field));
  return waiting(`${active} pods active, ${succeeded} succeeded, ${broken} failed`);
}

export const hasAddress = (object: JsonObject): Readiness =>
  dig(object, 'status', 'loadBalancer', 'ingress', 0) ? READY : waiting('no load balancer has given it an address');

export const inPhase = (object: JsonObject, ...phases: string[]): Readiness => {
  const phase = String(dig(object, 'status', 'phase') ?? 'Pending');
  return phases.includes(phase) ? READY : waiting(`it is ${phase}, not ${phases.join(' or ')}`);
};

export function established(object: JsonObject): Readiness {
  const names = conditionOf(object, 'NamesAccepted');
  if (names.status === 'False') return hopeless(`Its names were not accepted: ${names.message}`);
  return conditionOf(object, 'Established').status === 'True' ? READY : waiting('it is not established yet');
}

/** The kinds that have a rollout. */
export const rollouts: Readonly<Record<string, (object: JsonObject) => Readiness>> = {
  Deployment: deploymentReady,
  DaemonSet: daemonSetReady,
  StatefulSet: statefulSetReady,
  ReplicaSet: replicasReady,
  ReplicationController: replicasReady,
};
