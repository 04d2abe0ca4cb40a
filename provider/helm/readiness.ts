// What a release waits for. It is no more than Helm 3 does, apart from one new pod and a custom object's Ready condition.
import type {ReadinessRule} from '../engine/bundle/waits.ts';
import {builtInKind} from '../objects/built-in.ts';
import {conditionOf, isStale, readinessOf, READY, waiting, type Readiness} from '../objects/readiness.ts';
import {arrayOf, dig, own, type Json, type JsonObject} from '../support/json.ts';

const count = (object: JsonObject, ...path: string[]) => Number(dig(object, ...path) ?? 0);

function share(amount: Json | undefined, total: number, round: (exact: number) => number): number {
  const text = String(amount ?? 0);
  return text.endsWith('%') ? round((parseInt(text) * total) / 100) : Number(text);
}

/** Helm takes a rollout in which every pod may be unavailable for done before any has started. */
const enough = (ready: number, wanted: number, mayLack: number, what: string): Readiness =>
  ready >= Math.max(wanted - mayLack, Math.min(wanted, 1))
    ? READY
    : waiting(`${Math.max(ready, 0)} of ${wanted} ${what}`);

const isObserved = (object: JsonObject) =>
  count(object, 'status', 'observedGeneration') >= count(object, 'metadata', 'generation');
const isOnDelete = (object: JsonObject) => dig(object, 'spec', 'updateStrategy', 'type') === 'OnDelete';

function deploymentReady(object: JsonObject): Readiness {
  if (dig(object, 'spec', 'paused')) return READY;
  if (!isObserved(object)) return readinessOf(object);
  const [wanted, pace] = [count(object, 'spec', 'replicas'), dig(object, 'spec', 'strategy', 'rollingUpdate')];
  const [unavailable, surge] = [
    share(dig(pace, 'maxUnavailable'), wanted, Math.floor),
    share(dig(pace, 'maxSurge'), wanted, Math.ceil),
  ];
  // The status counts old and new pods together, so every old one is taken to be among the ready.
  const old = count(object, 'status', 'replicas') - count(object, 'status', 'updatedReplicas');
  const mayLack = pace && !unavailable && !surge ? 1 : unavailable;
  return enough(count(object, 'status', 'readyReplicas') - old, wanted, mayLack, 'new replicas are ready');
}

function daemonSetReady(object: JsonObject): Readiness {
  if (!isObserved(object)) return readinessOf(object);
  if (isOnDelete(object)) return READY;
  const wanted = count(object, 'status', 'desiredNumberScheduled');
  if (count(object, 'status', 'updatedNumberScheduled') < wanted) return readinessOf(object);
  const mayLack = share(dig(object, 'spec', 'updateStrategy', 'rollingUpdate', 'maxUnavailable'), wanted, Math.ceil);
  return enough(count(object, 'status', 'numberReady'), wanted, mayLack, 'nodes have a ready pod');
}

/** Helm counts a pod as soon as it is ready, and does not wait for `minReadySeconds`. */
const withReadyAsAvailable = (object: JsonObject): Readiness =>
  readinessOf({
    ...object,
    status: {...(object.status as JsonObject), availableReplicas: dig(object, 'status', 'readyReplicas')},
  });

const BY_KIND: Readonly<Record<string, (object: JsonObject) => Readiness>> = {
  Deployment: deploymentReady,
  DaemonSet: daemonSetReady,
  StatefulSet: (object) => (isOnDelete(object) && isObserved(object) ? READY : withReadyAsAvailable(object)),
  ReplicaSet: withReadyAsAvailable,
  ReplicationController: withReadyAsAvailable,
  Service: (object) => (arrayOf(dig(object, 'spec', 'externalIPs')).length ? READY : readinessOf(object)),
  CustomResourceDefinition: readinessOf,
  PersistentVolumeClaim: readinessOf,
  Pod: readinessOf,
  Job: readinessOf,
};

function customReady(object: JsonObject): Readiness {
  const ready = conditionOf(object, 'Ready');
  const isSaid = ready.status !== undefined && (ready.status !== 'True' || isStale(ready, object));
  return isSaid ? readinessOf(object) : READY;
}

export const releaseReadiness =
  ({waitForJobs, waitForCustomObjects}: {waitForJobs: boolean; waitForCustomObjects: boolean}): ReadinessRule =>
  (object) => {
    const kind = builtInKind(object);
    if (!kind) return waitForCustomObjects ? customReady : undefined;
    return kind === 'Job' && !waitForJobs ? undefined : own(BY_KIND, kind);
  };
