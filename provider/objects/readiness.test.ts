import test from 'ava';
import {readiness, rolloutReadiness, typesThatWait} from '../engine/typed/lifecycle.test-support.ts';

const ready = {status: 'ready'};
const waiting = (reason) => ({status: 'waiting', reason});
const failed = (reason) => ({status: 'failed', reason});
const UNSEEN = waiting('the controller has not seen the change yet');

/** Builds objects that differ from a finished rollout in some of their status and spec. */
const workload =
  (finished, ownSpec = {replicas: 3}) =>
  (status = {}, spec = {}) => ({
    metadata: {generation: 2},
    spec: {...ownSpec, ...spec},
    status: {observedGeneration: 2, ...finished, ...status},
  });
const counts = {replicas: 3, readyReplicas: 3, availableReplicas: 3};
const deployment = workload({...counts, updatedReplicas: 3});
const statefulSet = workload({...counts, updatedReplicas: 3, currentRevision: 'web-2', updateRevision: 'web-2'});
const replicaSet = workload(counts);
const daemonSet = workload({desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 3}, {});

const justCreated = {metadata: {generation: 1}, spec: {replicas: 3}, status: {}};
const scaledToZero = {metadata: {generation: 2}, spec: {replicas: 0}, status: {observedGeneration: 2}};
const stale = {observedGeneration: 1};
const pastDeadline = {conditions: [{type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded'}]};
const onDelete = {updateStrategy: {type: 'OnDelete'}};
const partition = (at) => ({updateStrategy: {type: 'RollingUpdate', rollingUpdate: {partition: at}}});
const conditions = (...list) => ({status: {conditions: list}});
const phase = (name) => ({status: {phase: name}});
const address = (ingress) => ({status: {loadBalancer: {ingress}}});
const NO_ADDRESS = waiting('no load balancer has given it an address');
const quota = (hard) => ({spec: {hard: {cpu: '0.5', pods: '4'}}, status: {hard}});
const TOKEN = 'kubernetes.io/service-account-token';

/** By type: a title, the object, the verdict, and any arguments of the resource. */
const ROWS = {
  deployment_v1: [
    ['rolled out', deployment(), ready],
    ['just created', justCreated, UNSEEN],
    ['with the status of an earlier generation', deployment(stale), UNSEEN],
    ['with old pods', deployment({updatedReplicas: 1}), waiting('1 of 3 replicas are up to date')],
    ['with a pod that is not available', deployment({availableReplicas: 2}), waiting('2 of 3 replicas are available')],
    ['with a pod too many', deployment({replicas: 4}), waiting('1 old replica is still there')],
    ['with two pods too many', deployment({replicas: 5}), waiting('2 old replicas are still there')],
    ['scaled to zero', scaledToZero, ready],
    ['paused', deployment({updatedReplicas: 0}, {paused: true}), ready],
    [
      'past its deadline',
      deployment({...pastDeadline, availableReplicas: 0}),
      failed('The rollout passed its progress deadline: 0 of 3 replicas are available'),
    ],
    [
      'past the deadline of an earlier generation',
      deployment({...pastDeadline, ...stale, availableReplicas: 0}),
      UNSEEN,
    ],
    ['rolled out after its deadline', deployment(pastDeadline), ready],
  ],
  stateful_set_v1: [
    ['rolled out', statefulSet(), ready],
    ['just created', justCreated, UNSEEN],
    ['with the status of an earlier generation', statefulSet(stale), UNSEEN],
    ['with old pods', statefulSet({updatedReplicas: 2}), waiting('2 of 3 replicas are up to date')],
    [
      'with a pod that is not ready',
      statefulSet({readyReplicas: 2, availableReplicas: 2}),
      waiting('2 of 3 replicas are ready'),
    ],
    ['with a pod that is not available', statefulSet({availableReplicas: 2}), waiting('2 of 3 replicas are available')],
    ['scaling down', statefulSet({replicas: 4}), waiting('1 old replica is still there')],
    ['between revisions', statefulSet({currentRevision: 'web-1'}), waiting('revision web-2 is still being rolled out')],
    [
      'rolled out down to its partition',
      statefulSet({updatedReplicas: 1, currentRevision: 'web-1'}, partition(2)),
      ready,
    ],
    [
      'short of its partition',
      statefulSet({updatedReplicas: 1}, partition(1)),
      waiting('1 of 2 replicas are up to date'),
    ],
    ['with old pods under OnDelete', statefulSet({updatedReplicas: 0, currentRevision: 'web-1'}, onDelete), ready],
    [
      'with a pod that is not ready under OnDelete',
      statefulSet({readyReplicas: 2}, onDelete),
      waiting('2 of 3 replicas are ready'),
    ],
    [
      'scaled to zero between revisions',
      {...scaledToZero, status: {observedGeneration: 2, currentRevision: 'web-1', updateRevision: 'web-2'}},
      ready,
    ],
  ],
  daemon_set_v1: [
    ['rolled out', daemonSet(), ready],
    ['with the status of an earlier generation', daemonSet(stale), UNSEEN],
    ['with old pods', daemonSet({updatedNumberScheduled: 1}), waiting('1 of 3 nodes have an up-to-date pod')],
    [
      'with a pod that is not available',
      daemonSet({numberAvailable: 2}),
      waiting('2 of 3 nodes have an available pod'),
    ],
    ['with old pods under OnDelete', daemonSet({updatedNumberScheduled: 0}, onDelete), ready],
    ['that fits no node', daemonSet({desiredNumberScheduled: 0, updatedNumberScheduled: 0, numberAvailable: 0}), ready],
  ],
  replica_set_v1: [
    ['with all pods available', replicaSet(), ready],
    ['with the status of an earlier generation', replicaSet(stale), UNSEEN],
    ['with a pod that is not available', replicaSet({availableReplicas: 2}), waiting('2 of 3 replicas are available')],
    ['scaling down', replicaSet({replicas: 4}), waiting('1 old replica is still there')],
    ['scaled to zero', scaledToZero, ready],
  ],
  replication_controller_v1: [
    ['whose pods exist and are not ready', replicaSet({readyReplicas: 0, availableReplicas: 0}), ready],
    ['with the status of an earlier generation', replicaSet(stale), UNSEEN],
    ['with a pod missing', replicaSet({replicas: 2}), waiting('2 of 3 replicas exist')],
    ['scaling down', replicaSet({replicas: 4}), waiting('1 old replica is still there')],
  ],
  job_v1: [
    ['complete', conditions({type: 'Complete', status: 'True'}), ready],
    ['just created', {status: {}}, waiting('0 pods active, 0 succeeded, 0 failed')],
    ['retrying', {status: {active: 1, succeeded: 2, failed: 3}}, waiting('1 pods active, 2 succeeded, 3 failed')],
    ['suspended', {spec: {suspend: true}, status: {}}, ready],
    [
      'with conditions that are false',
      conditions({type: 'Complete', status: 'False'}, {type: 'Failed', status: 'False'}),
      waiting('0 pods active, 0 succeeded, 0 failed'),
    ],
    [
      'out of retries',
      conditions({type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded', message: 'too many tries'}),
      failed('BackoffLimitExceeded: too many tries'),
    ],
  ],
  pod_v1: [
    ['running', phase('Running'), ready],
    ['without a status', {}, waiting('it is Pending, not Running')],
    ['that has already succeeded', phase('Succeeded'), ready],
    ['that has failed', phase('Failed'), failed('It ended: it is Failed, not Running')],
    [
      'running, when it is to succeed',
      phase('Running'),
      waiting('it is Running, not Succeeded'),
      {target_state: ['Succeeded']},
    ],
    ['pending, when that is enough', phase('Pending'), ready, {target_state: ['Pending', 'Running']}],
    ['that has failed, when it is to', phase('Failed'), ready, {target_state: ['Failed']}],
    [
      'that has succeeded, when it is to fail',
      phase('Succeeded'),
      failed('It ended: it is Succeeded, not Failed'),
      {target_state: ['Failed']},
    ],
  ],
  service_v1: [
    ['of type ClusterIP', {spec: {type: 'ClusterIP'}, ...address()}, ready],
    ['of type LoadBalancer with an address', {spec: {type: 'LoadBalancer'}, ...address([{ip: '192.0.2.1'}])}, ready],
    ['of type LoadBalancer without one', {spec: {type: 'LoadBalancer'}, ...address()}, NO_ADDRESS],
  ],
  ingress_v1: [
    ['with a host name', address([{hostname: 'web.example.com'}]), ready],
    ['without an address', address([]), NO_ADDRESS],
  ],
  persistent_volume_claim_v1: [
    ['bound', phase('Bound'), ready],
    ['pending', phase('Pending'), waiting('it is Pending, not Bound')],
  ],
  persistent_volume_v1: [
    ['available', phase('Available'), ready],
    ['bound', phase('Bound'), ready],
    ['pending', phase('Pending'), waiting('it is Pending, not Available or Bound')],
  ],
  custom_resource_definition_v1: [
    ['established', conditions({type: 'NamesAccepted', status: 'True'}, {type: 'Established', status: 'True'}), ready],
    ['just created', {status: {conditions: null}}, waiting('it is not established yet')],
    ['being installed', conditions({type: 'Established', status: 'False'}), waiting('it is not established yet')],
    [
      'whose names are taken',
      conditions({type: 'NamesAccepted', status: 'False', message: 'the plural is taken'}),
      failed('Its names were not accepted: the plural is taken'),
    ],
  ],
  resource_quota_v1: [
    ['in force, in another spelling', quota({cpu: '500m', pods: '4'}), ready],
    ['just created', quota(), waiting('the quota is not in force yet')],
    ['with earlier limits', quota({cpu: '500m', pods: '2'}), waiting('the quota is not in force yet')],
  ],
  secret_v1: [
    ['of type Opaque', {type: 'Opaque'}, ready],
    ['with its token', {type: TOKEN, data: {token: btoa('made-up')}}, ready],
    ['without its token', {type: TOKEN, data: {namespace: btoa('default')}}, waiting('it has no token yet')],
  ],
};

for (const [type, rows] of Object.entries(ROWS)) {
  for (const [title, object, verdict, state] of rows) {
    test(`${type} ${title}: ${verdict.status}`, async (t) =>
      t.deepEqual(await readiness(type, object, state), verdict));
  }
}

test('every type that waits has rows', async (t) => {
  t.deepEqual((await typesThatWait()).sort(), Object.keys(ROWS).sort());
});

for (const type of ['deployment_v1', 'stateful_set_v1', 'daemon_set_v1', 'replica_set_v1']) {
  test(`a manifest's rollout is judged as that of ${type}`, async (t) => {
    for (const [title, object, verdict] of ROWS[type])
      t.deepEqual(await rolloutReadiness(type, object), verdict, title);
  });
}

test("a manifest's rollout of a ReplicationController needs its pods to be available", async (t) => {
  const judged = (status) => rolloutReadiness('replication_controller_v1', replicaSet(status));
  t.deepEqual(await judged(), ready);
  t.deepEqual(await judged({availableReplicas: 0}), waiting('0 of 3 replicas are available'));
});
