// When an object has done what was asked of it.
import {arrayOf, dig, objectOf, own, sameJson, type Json, type JsonObject} from '../support/json.ts';
import {builtInKind} from './built-in.ts';
import {parseQuantity} from './quantity.ts';

/** How far an object is from what was asked of it. One that has `failed` will not get there by waiting. */
export type Readiness = {ready: true} | {ready: false; reason: string; failed?: boolean};

export const READY: Readiness = {ready: true};
export const waiting = (reason: string): Readiness => ({ready: false, reason});
export const failed = (reason: string): Readiness => ({ready: false, reason, failed: true});

/** The condition of that type in an object's status, or an empty object. */
export const conditionOf = (object: Json | undefined, type: string): JsonObject =>
  objectOf(arrayOf(dig(object, 'status', 'conditions')).find((condition) => dig(condition, 'type') === type));

/** A condition's reason and message, as far as it has them. */
export const explanationOf = ({reason, message}: JsonObject): string => [reason, message].filter(Boolean).join(': ');

/** Whether a status or a condition says that it describes an earlier generation of the object. */
export const isStale = (status: Json | undefined, object: JsonObject): boolean =>
  Number(dig(status, 'observedGeneration')) < Number(dig(object, 'metadata', 'generation'));

const count = (object: JsonObject, ...path: string[]) => Number(dig(object, ...path) ?? 0);

const UNOBSERVED = waiting('the controller has not seen the change yet');

/** A workload's controller always reports a generation, so a status without one is from before it has looked. */
const unobserved = (object: JsonObject) =>
  count(object, 'status', 'observedGeneration') < count(object, 'metadata', 'generation') ? UNOBSERVED : undefined;

/** Waits while a count in the status is below what is wanted. */
function short(object: JsonObject, field: string, wanted: number, what: string): Readiness | undefined {
  const have = count(object, 'status', field);
  return have < wanted ? waiting(`${have} of ${wanted} ${what}`) : undefined;
}

function surplus(object: JsonObject, wanted: number): Readiness | undefined {
  const extra = count(object, 'status', 'replicas') - wanted;
  return extra > 0 ? waiting(`${extra} old ${extra === 1 ? 'replica is' : 'replicas are'} still there`) : undefined;
}

function deploymentReady(object: JsonObject): Readiness {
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
    return failed(`The rollout passed its progress deadline: ${pending.reason}`);
  }
  return pending ?? READY;
}

function daemonSetReady(object: JsonObject): Readiness {
  const wanted = count(object, 'status', 'desiredNumberScheduled');
  const rolls = dig(object, 'spec', 'updateStrategy', 'type') !== 'OnDelete';
  return (
    unobserved(object) ??
    short(object, 'updatedNumberScheduled', rolls ? wanted : 0, 'nodes have an up-to-date pod') ??
    short(object, 'numberAvailable', wanted, 'nodes have an available pod') ??
    READY
  );
}

function statefulSetReady(object: JsonObject): Readiness {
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

/** The pods exist, ready or not, which is all that the incumbent waits for. They never get a template's new labels. */
export function replicasExist(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  return unobserved(object) ?? short(object, 'replicas', wanted, 'replicas exist') ?? surplus(object, wanted) ?? READY;
}

function replicasReady(object: JsonObject): Readiness {
  const wanted = count(object, 'spec', 'replicas');
  return (
    unobserved(object) ??
    short(object, 'availableReplicas', wanted, 'replicas are available') ??
    surplus(object, wanted) ??
    READY
  );
}

function jobComplete(object: JsonObject): Readiness {
  const failure = conditionOf(object, 'Failed');
  if (failure.status === 'True') return failed(explanationOf(failure));
  if (conditionOf(object, 'Complete').status === 'True' || dig(object, 'spec', 'suspend')) return READY;
  const [active, succeeded, broken] = ['active', 'succeeded', 'failed'].map((field) => count(object, 'status', field));
  return waiting(`${active} pods active, ${succeeded} succeeded, ${broken} failed`);
}

const hasAddress = (object: JsonObject): Readiness =>
  dig(object, 'status', 'loadBalancer', 'ingress', 0) ? READY : waiting('no load balancer has given it an address');

const inPhase = (object: JsonObject, ...phases: string[]): Readiness => {
  const phase = String(dig(object, 'status', 'phase') ?? 'Pending');
  return phases.includes(phase) ? READY : waiting(`it is ${phase}, not ${phases.join(' or ')}`);
};

function established(object: JsonObject): Readiness {
  const names = conditionOf(object, 'NamesAccepted');
  if (names.status === 'False') return failed(`Its names were not accepted: ${names.message}`);
  return conditionOf(object, 'Established').status === 'True' ? READY : waiting('it is not established yet');
}

/** Whether a pod is in one of these phases. One that has run to its end was Running on the way, however briefly. */
export function podInPhase(object: JsonObject, phases: readonly string[] = ['Running']): Readiness {
  const phase = dig(object, 'status', 'phase');
  const readiness = phase === 'Succeeded' && phases.includes('Running') ? READY : inPhase(object, ...phases);
  return !readiness.ready && (phase === 'Failed' || phase === 'Succeeded')
    ? failed(`It ended: ${readiness.reason}`)
    : readiness;
}

/** A pod whose container keeps crashing is Running too. */
function podReady(object: JsonObject): Readiness {
  const [phase, ready] = [podInPhase(object), conditionOf(object, 'Ready')];
  if (!phase.ready || ready.status === 'True' || dig(object, 'status', 'phase') === 'Succeeded') return phase;
  return waiting(`it is running, and not ready${explanationOf(ready) && ` (${explanationOf(ready)})`}`);
}

function quotaInForce(object: JsonObject): Readiness {
  const [wanted = {}, enforced = {}] = ['spec', 'status'].map((section) => objectOf(dig(object, section, 'hard')));
  const agree = (name: string) => parseQuantity(String(wanted[name])) === parseQuantity(String(enforced[name]));
  return Object.keys({...wanted, ...enforced}).every(agree) ? READY : waiting('the quota is not in force yet');
}

export const TOKEN_SECRET_TYPE = 'kubernetes.io/service-account-token';

type KindRule = (object: JsonObject) => Readiness;

const BY_KIND: Readonly<Record<string, KindRule>> = {
  Deployment: deploymentReady,
  DaemonSet: daemonSetReady,
  StatefulSet: statefulSetReady,
  ReplicaSet: replicasReady,
  ReplicationController: replicasReady,
  CustomResourceDefinition: established,
  Ingress: hasAddress,
  Job: jobComplete,
  PersistentVolume: (object) => inPhase(object, 'Available', 'Bound'),
  PersistentVolumeClaim: (object) => inPhase(object, 'Bound'),
  Pod: podReady,
  ResourceQuota: quotaInForce,
  Secret: (object) =>
    object.type !== TOKEN_SECRET_TYPE || dig(object, 'data', 'token') ? READY : waiting('it has no token yet'),
  Service: (object) => (dig(object, 'spec', 'type') === 'LoadBalancer' ? hasAddress(object) : READY),
};

/** The conventions that controllers of custom kinds follow. An object that reports nothing is ready. */
function byConditions(object: JsonObject): Readiness {
  const [stalled = {}, reconciling = {}, ready = {}] = ['Stalled', 'Reconciling', 'Ready'].map((type) =>
    conditionOf(object, type),
  );
  const why = (condition: JsonObject) => (explanationOf(condition) ? ` (${explanationOf(condition)})` : '');
  if ([stalled, reconciling, ready].some((condition) => isStale(condition, object))) return UNOBSERVED;
  if (stalled.status === 'True') return failed(`It is stalled${why(stalled)}`);
  if (reconciling.status === 'True') return waiting(`it is being reconciled${why(reconciling)}`);
  return (ready.status ?? 'True') === 'True' ? READY : waiting(`its condition Ready is ${ready.status}${why(ready)}`);
}

/**
 * Whether an object only still carries a failure from before a write. A controller may report the new generation a
 * moment before it withdraws that condition. `written` is the answer to the write.
 */
export function failedBefore(object: JsonObject, written: JsonObject): boolean {
  const failure = (of: JsonObject) => ['Progressing', 'Stalled'].map((type) => conditionOf(of, type));
  return (
    isStale(written.status, written) &&
    failure(object).some(({status}) => status) &&
    sameJson(failure(object), failure(written))
  );
}

/** The rules that hold for any object, and then those of its kind. */
export function readinessOf(object: JsonObject): Readiness {
  const kind = builtInKind(object);
  // A Job may be deleted the moment that it ends, and how it ended is still the answer.
  if (dig(object, 'metadata', 'deletionTimestamp') && kind !== 'Job') return waiting('it is being deleted');
  if (isStale(object.status, object)) return UNOBSERVED;
  return (own(BY_KIND, kind) ?? byConditions)(object);
}

/** A Job that its time to live removes once it has finished. */
export const expiresByItself = (object: JsonObject): boolean =>
  builtInKind(object) === 'Job' && dig(object, 'spec', 'ttlSecondsAfterFinished') != null;
