// Each kind's readiness, under the real helm and under Bowline. No controller runs, so a status stays as it is set.
import {mkdtempSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {releaseReadiness} from '../../provider/helm/readiness.ts';
import {Semaphore} from '../../provider/support/async.ts';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {writeChart} from '../harness/chart.ts';
import {scratch} from '../harness/environment.ts';
import {startServer} from '../model/control-plane.ts';
import {Helm, NAME} from './installers.ts';

const labels = {app: 'web'};
const pod = {containers: [{name: 'app', image: 'app:1'}]};
const template = {metadata: {labels}, spec: pod};
const kind = (apiVersion, name, plural) => (spec, status) => ({apiVersion, kind: name, plural, spec, status});
const workload = (name) => (spec, status) =>
  kind(
    'apps/v1',
    name,
    `${name.toLowerCase()}s`,
  )({selector: {matchLabels: labels}, template, ...spec}, {observedGeneration: 1, ...status});
const rolling = (maxUnavailable) => ({type: 'RollingUpdate', rollingUpdate: {maxUnavailable}});

const deployment = (spec, ready) =>
  workload('Deployment')(spec, {replicas: spec.replicas, updatedReplicas: spec.replicas, readyReplicas: ready});
const daemonSet = (updateStrategy, updated, ready) =>
  workload('DaemonSet')(
    {updateStrategy},
    {desiredNumberScheduled: 3, currentNumberScheduled: 3, updatedNumberScheduled: updated, numberReady: ready},
  );
const statefulSet = (spec, updated, ready) =>
  workload('StatefulSet')(
    {replicas: 3, ...spec},
    {
      replicas: 3,
      updatedReplicas: updated,
      readyReplicas: ready,
      currentRevision: updated === 3 ? 'b' : 'a',
      updateRevision: 'b',
    },
  );
const service = (spec, status = {}) => kind('v1', 'Service', 'services')({ports: [{port: 80}], ...spec}, status);
const claim = (phase) =>
  kind(
    'v1',
    'PersistentVolumeClaim',
    'persistentvolumeclaims',
  )({accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}}, {phase});
const podThat = (status) => kind('v1', 'Pod', 'pods')(pod, {phase: 'Running', conditions: [{type: 'Ready', status}]});
const job = kind('batch/v1', 'Job', 'jobs')({template: {spec: {...pod, restartPolicy: 'Never'}}}, {});
const ingress = kind(
  'networking.k8s.io/v1',
  'Ingress',
  'ingresses',
)({defaultBackend: {service: {name: 'web', port: {number: 80}}}}, {});

/** Whether it is ready under Helm, and under Bowline if the manual says otherwise. */
const ROWS = [
  ['a Deployment with all pods ready', deployment({replicas: 4}, 4), true],
  ['a Deployment that lacks as many pods as it may', deployment({replicas: 4}, 3), true],
  ['a Deployment that lacks more', deployment({replicas: 4}, 2), false],
  [
    'a Deployment that is recreated, and lacks a pod',
    deployment({replicas: 4, strategy: {type: 'Recreate'}}, 3),
    false,
  ],
  ['a Deployment that may lack its only pod', deployment({replicas: 1, strategy: rolling(1)}, 0), true, false],
  ['a paused Deployment', deployment({replicas: 1, paused: true}, 0), true],
  ['a Deployment of no pods', deployment({replicas: 0}, 0), true],
  ['a DaemonSet with one bad node', daemonSet(rolling(1), 3, 2), true],
  ['a DaemonSet with two bad nodes', daemonSet(rolling(1), 3, 1), false],
  ['a DaemonSet with an old pod', daemonSet(rolling(1), 2, 3), false],
  ['a DaemonSet that is updated on delete', daemonSet({type: 'OnDelete'}, 0, 0), true],
  ['a StatefulSet with all pods ready', statefulSet({minReadySeconds: 600}, 3, 3), true],
  ['a StatefulSet that lacks a pod', statefulSet({}, 3, 2), false],
  ['a StatefulSet with an old pod', statefulSet({}, 2, 3), false],
  ['a StatefulSet at its partition', statefulSet({updateStrategy: {rollingUpdate: {partition: 2}}}, 1, 3), true],
  ['a StatefulSet that is updated on delete', statefulSet({updateStrategy: {type: 'OnDelete'}}, 0, 0), true],
  ['a Service', service({}), true],
  ['a load balancer without an address', service({type: 'LoadBalancer'}), false],
  ['a load balancer with one', service({type: 'LoadBalancer'}, {loadBalancer: {ingress: [{ip: '192.0.2.1'}]}}), true],
  ['a load balancer with an external address', service({type: 'LoadBalancer', externalIPs: ['192.0.2.2']}), true],
  ['a bound claim', claim('Bound'), true],
  ['a pending claim', claim('Pending'), false],
  ['a ready Pod', podThat('True'), true],
  ['a Pod that runs and is not ready', podThat('False'), false],
  ['a Job that has not completed', job, true],
  ['an Ingress without an address', ingress, true],
];

const turns = new Semaphore(6);
let running;
test.before(async () => void (running = await startServer()));
test.after.always(() => running?.stop());

/** Helm counts a Deployment's pods in its ReplicaSet. */
async function addReplicaSet(api, namespace, {metadata: {name, uid}, spec, status}) {
  const path = `/apis/apps/v1/namespaces/${namespace}/replicasets`;
  const ownerReferences = [{apiVersion: 'apps/v1', kind: 'Deployment', name, uid, controller: true}];
  const {replicas, selector} = spec;
  await api.create(path, {metadata: {name, labels, ownerReferences}, spec: {replicas, selector, template}});
  await api.patch(`${path}/${name}/status`, {
    status: {observedGeneration: 1, replicas, readyReplicas: status.readyReplicas},
  });
}

async function verdicts(namespace, {plural, status, ...object}, timeout) {
  const {api, connection} = running.server;
  const folder = mkdtempSync(join(scratch, 'readiness-'));
  writeChart(join(folder, 'chart'), {'templates/a.yaml': JSON.stringify({...object, metadata: {name: 'web'}})});
  const path = await resolveTool('helm', {version: '3'});
  const helm = new Helm({namespace, folder, connection, helm: {path, version: '3'}});
  await api.create('/api/v1/namespaces', {metadata: {name: namespace}});
  await api.create(`/api/v1/namespaces/${namespace}/serviceaccounts`, {metadata: {name: 'default'}});
  const refusal = await helm.run('install', NAME, './chart');
  if (refusal) throw new Error(refusal);

  const group = object.apiVersion === 'v1' ? 'api' : 'apis';
  const live = await api.patch(`/${group}/${object.apiVersion}/namespaces/${namespace}/${plural}/web/status`, {status});
  if (object.kind === 'Deployment') await addReplicaSet(api, namespace, live);
  const error = await helm.run('upgrade', NAME, './chart', ...helm.waiting({wait: true, timeout}));
  if (error && !/deadline/.test(error)) throw new Error(error);
  const rule = releaseReadiness({waitForJobs: false, waitForCustomObjects: true})(live);
  return [!error, rule?.(live).ready ?? true];
}

for (const [i, [title, object, underHelm, underBowline = underHelm]] of ROWS.entries()) {
  test(`${title} is ${underBowline ? 'ready' : 'waited for'}`, async (t) => {
    const found = await turns.run(new AbortController().signal, () => verdicts(`row-${i}`, object, underHelm ? 60 : 3));
    t.deepEqual(found, [underHelm, underBowline]);
  });
}
