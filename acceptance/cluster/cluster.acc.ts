import {randomBytes, KeyObject, webcrypto} from 'node:crypto';
import {once} from 'node:events';
import net from 'node:net';
import {setTimeout as sleep} from 'node:timers/promises';
import {Pkcs10CertificateRequestGenerator} from '@peculiar/x509';
import test from 'ava';
import {Api, readConnection} from '../../test-cluster/api.ts';
import {waitFor} from '../../test-cluster/wait.ts';

const kubeconfig = process.env.BOWLINE_ACC_CLUSTER_KUBECONFIG;
if (!kubeconfig) throw new Error('Set BOWLINE_ACC_CLUSTER_KUBECONFIG to the path that `make cluster-up` prints.');
const connection = readConnection(kubeconfig);
const api = new Api(connection);
test.after.always(() => api.close());

const groups = {deployments: 'apps', jobs: 'batch', ingresses: 'networking.k8s.io'};
const until = (path, check) =>
  waitFor(path, async () => {
    const object = await api.get(path);
    return check(object) && object;
  });
const gone = (path) => waitFor(`the deletion of ${path}`, async () => !(await api.find(path)));

async function namespace(t, labels = {}) {
  const name = `cluster-${randomBytes(4).toString('hex')}`;
  await api.create('/api/v1/namespaces', {metadata: {name, labels}});
  t.teardown(() => api.call('DELETE', `/api/v1/namespaces/${name}`));
  const at = (path) => {
    const group = groups[path.split(/[/?]/)[0]];
    return `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${name}/${path}`;
  };
  await waitFor('the default account', () => api.find(at('serviceaccounts/default')));
  return {
    name,
    at,
    create: (plural, name, body) => api.create(at(plural), {...body, metadata: {name, ...body.metadata}}),
    until: (path, check) => until(at(path), check),
    warnings: async () =>
      (await api.get(at('events?fieldSelector=type=Warning'))).items.map((e) => `${e.reason} ${e.message}`),
  };
}

const podSpec = (container = {}, rest = {}) => ({containers: [{name: 'app', image: 'app:1', ...container}], ...rest});
const deployment = (spec, replicas = 1) => ({
  spec: {replicas, selector: {matchLabels: {app: 'web'}}, template: {metadata: {labels: {app: 'web'}}, spec}},
});
const holds = (type) => (object) => object.status.conditions?.some((c) => c.type === type && c.status === 'True');
const first = (pod) => pod.status.containerStatuses?.[0];
const waitsWith = (reason) => (pod) => first(pod)?.state.waiting?.reason === reason;
const managers = (object) => object.metadata.managedFields.map((entry) => entry.manager);
const address = (object) => object.status.loadBalancer.ingress?.[0].ip;

test('cluster: nodes carry GKE labels and have room for 1,000 pods', async (t) => {
  const {items} = await api.get('/api/v1/nodes?labelSelector=cloud.google.com/gke-nodepool');
  t.true(items.filter(holds('Ready')).reduce((sum, node) => sum + Number(node.status.allocatable.pods), 0) > 1000);
});

test('cluster: a Deployment rolls out after a delay, and Calico annotates its pods', async (t) => {
  const ns = await namespace(t);
  const started = Date.now();
  await ns.create('deployments', 'web', deployment(podSpec({}, {initContainers: [{name: 'init', image: 'tools'}]}), 3));
  const web = await ns.until('deployments/web', ({status}) => status.readyReplicas === 3);
  t.true(Date.now() - started > 600);
  t.deepEqual(web.spec.template.spec.containers[0].resources, {});
  const {items} = await api.get(ns.at('pods'));
  t.is(new Set(items.map((pod) => pod.status.podIP)).size, 3);
  t.is(items[0].metadata.annotations['cni.projectcalico.org/podIP'], `${items[0].status.podIP}/32`);
  t.true(managers(items[0]).includes('calico'));
  await api.call('DELETE', ns.at('deployments/web'));
  await ns.until('pods', (list) => list.items.length === 0);
});

test('cluster: pods fail as their image says, and a new image mends them', async (t) => {
  const ns = await namespace(t);
  for (const image of ['missing', 'crash-7', 'oom', 'unready'])
    await ns.create('pods', image, {spec: podSpec({image})});
  await ns.create('pods', 'fail', {spec: podSpec({image: 'app:fail'}, {restartPolicy: 'Never'})});

  await ns.until('pods/missing', waitsWith('ImagePullBackOff'));
  const crashed = first(await ns.until('pods/crash-7', (pod) => first(pod)?.restartCount > 0));
  t.like(crashed, {state: {waiting: {reason: 'CrashLoopBackOff'}}, lastState: {terminated: {exitCode: 7}}});
  const killed = first(await ns.until('pods/oom', waitsWith('CrashLoopBackOff')));
  t.like(killed.lastState.terminated, {reason: 'OOMKilled', exitCode: 137});
  t.false(holds('Ready')(await ns.until('pods/unready', ({status}) => status.phase === 'Running')));
  t.regex((await ns.warnings()).join('\n'), /Unhealthy Readiness probe failed/);
  await ns.until('pods/fail', ({status}) => status.phase === 'Failed');

  await api.patch(ns.at('pods/missing'), {
    spec: {containers: [{...(await api.get(ns.at('pods/missing'))).spec.containers[0], image: 'app:2'}]},
  });
  t.is(first(await ns.until('pods/missing', holds('Ready'))).image, 'app:2');
});

test('cluster: pods wait for their ConfigMaps and Secrets', async (t) => {
  const ns = await namespace(t);
  await ns.create('pods', 'env', {spec: podSpec({envFrom: [{configMapRef: {name: 'settings'}}]})});
  const volumes = [{name: 'keys', secret: {secretName: 'keys'}}];
  await ns.create('pods', 'volume', {spec: podSpec({volumeMounts: [{name: 'keys', mountPath: '/keys'}]}, {volumes})});
  await ns.until('pods/env', waitsWith('CreateContainerConfigError'));
  await ns.until('pods/volume', waitsWith('ContainerCreating'));
  t.regex((await ns.warnings()).join('\n'), /FailedMount .*secret "keys" not found/);
  await ns.create('configmaps', 'settings', {});
  await ns.create('secrets', 'keys', {});
  await ns.until('pods/env', holds('Ready'));
  await ns.until('pods/volume', holds('Ready'));
});

test('cluster: Jobs complete, fail and run out of time', async (t) => {
  const ns = await namespace(t);
  const initContainers = [{name: 'proxy', image: 'proxy', restartPolicy: 'Always'}];
  const job = (command, rest = {}) => ({
    spec: {backoffLimit: 0, ...rest, template: {spec: podSpec({command}, {restartPolicy: 'Never', initContainers})}},
  });
  await ns.create('jobs', 'good', job(['sh', '-c', 'sleep 2; migrate']));
  await ns.create('jobs', 'bad', job(['false']));
  await ns.create('jobs', 'late', job(['sleep', '3600'], {activeDeadlineSeconds: 2}));
  const {status} = await ns.until('jobs/good', holds('Complete'));
  t.true(Date.parse(status.completionTime) - Date.parse(status.startTime) >= 2000);
  t.is((await ns.until('jobs/bad', holds('Failed'))).status.conditions.at(-1).reason, 'BackoffLimitExceeded');
  t.is((await ns.until('jobs/late', holds('Failed'))).status.conditions.at(-1).reason, 'DeadlineExceeded');
});

test('cluster: disks are provisioned for their first consumer, grown and deleted', async (t) => {
  const ns = await namespace(t);
  const spec = {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}};
  await ns.create('persistentvolumeclaims', 'lazy', {spec});
  await ns.create('persistentvolumeclaims', 'eager', {spec: {...spec, storageClassName: 'standard'}});
  const eager = await ns.until('persistentvolumeclaims/eager', ({status}) => status.phase === 'Bound');
  const lazy = ns.at('persistentvolumeclaims/lazy');
  t.like(await api.get(lazy), {spec: {storageClassName: 'standard-rwo'}, status: {phase: 'Pending'}});

  await ns.create('pods', 'db', {
    spec: podSpec({}, {volumes: [{name: 'data', persistentVolumeClaim: {claimName: 'lazy'}}]}),
  });
  await ns.until('pods/db', holds('Ready'));
  await until(lazy, ({status}) => status.phase === 'Bound');
  await api.patch(lazy, {spec: {resources: {requests: {storage: '5Gi'}}}});
  const grown = await until(lazy, ({status}) => status.capacity.storage === '5Gi');
  t.is((await api.get(`/api/v1/persistentvolumes/${grown.spec.volumeName}`)).spec.capacity.storage, '5Gi');

  await api.call('DELETE', ns.at('persistentvolumeclaims/eager'));
  await gone(`/api/v1/persistentvolumes/${eager.spec.volumeName}`);
});

test('cluster: Services and Ingresses get addresses, finalizers and endpoint groups', async (t) => {
  const ns = await namespace(t);
  await ns.create('services', 'web', {spec: {type: 'LoadBalancer', ports: [{port: 80}]}});
  const service = await ns.until('services/web', address);
  t.regex(address(service), /^127\./);
  t.is(service.metadata.annotations['cloud.google.com/neg'], '{"ingress":true}');
  t.true(service.metadata.finalizers.includes('service.kubernetes.io/load-balancer-cleanup'));

  await ns.create('ingresses', 'web', {spec: {defaultBackend: {service: {name: 'web', port: {number: 80}}}}});
  const ingress = await ns.until('ingresses/web', address);
  t.not(address(ingress), address(service));
  t.deepEqual(ingress.metadata.finalizers, ['networking.gke.io/ingress-finalizer-V2']);
  const negStatus = ({metadata}) => metadata.annotations['cloud.google.com/neg-status'];
  const routed = await ns.until('services/web', negStatus);
  t.deepEqual(Object.keys(JSON.parse(negStatus(routed)).network_endpoint_groups), ['80']);
  t.true(managers(routed).includes('glbc'));

  await api.call('DELETE', ns.at('ingresses/web'));
  await gone(ns.at('ingresses/web'));
  await api.patch(ns.at('services/web'), {spec: {type: 'ClusterIP'}});
  await ns.until('services/web', (web) => !negStatus(web) && !address(web) && !web.metadata.finalizers);
});

test('cluster: Autopilot mutates workloads once and refuses privileges', async (t) => {
  const ns = await namespace(t, {'bowline.test/autopilot': 'true'});
  // The API server learns a namespace's labels through a cache.
  await sleep(200);
  const web = await ns.create(
    'deployments',
    'web',
    deployment(podSpec({resources: {requests: {cpu: '10m', memory: '64Mi'}}})),
  );
  t.deepEqual(web.spec.template.spec.containers[0].resources.requests, {
    cpu: '50m',
    memory: '64Mi',
    'ephemeral-storage': '1Gi',
  });
  t.true(JSON.parse(web.metadata.annotations['autopilot.gke.io/resource-adjustment']).modified);
  await ns.until('deployments/web', ({status}) => status.readyReplicas === 1);
  const relabelled = await api.patch(ns.at('deployments/web'), {metadata: {labels: {tier: 'front'}}});
  t.is(relabelled.metadata.generation, 1);
  const privileged = {spec: podSpec({securityContext: {privileged: true}})};
  await t.throwsAsync(ns.create('pods', 'root', privileged), {message: /container app is privileged/});
});

test('cluster: signed certificates and account tokens authenticate, under RBAC', async (t) => {
  const ns = await namespace(t);
  const signingAlgorithm = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
  const keys = await webcrypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const request = await Pkcs10CertificateRequestGenerator.create({name: `CN=${ns.name}`, keys, signingAlgorithm});
  const requests = '/apis/certificates.k8s.io/v1/certificatesigningrequests';
  await api.create(requests, {
    metadata: {name: ns.name},
    spec: {
      request: btoa(request.toString('pem')),
      signerName: 'kubernetes.io/kube-apiserver-client',
      usages: ['client auth'],
    },
  });
  const path = `${requests}/${ns.name}`;
  t.teardown(() => api.call('DELETE', path));
  await api.patch(`${path}/approval`, {status: {conditions: [{type: 'Approved', status: 'True'}]}});
  const cert = atob((await until(path, ({status}) => status.certificate)).status.certificate);
  const key = KeyObject.from(keys.privateKey).export({type: 'pkcs8', format: 'pem'});
  const {token} = (await api.create(ns.at('serviceaccounts/default/token'), {spec: {}})).status;

  for (const [credentials, user] of [
    [{cert, key}, ns.name],
    [{token}, `system:serviceaccount:${ns.name}:default`],
  ]) {
    const client = new Api({server: connection.server, ca: connection.ca, ...credentials});
    t.teardown(() => client.close());
    const review = await client.create('/apis/authentication.k8s.io/v1/selfsubjectreviews', {});
    t.is(review.status.userInfo.username, user);
    await t.throwsAsync(client.get(ns.at('secrets')), {message: /answered 403/});
  }
});

test('cluster: the API server does not dial a Service', async (t) => {
  const ns = await namespace(t);
  const service = await ns.create('services', 'hook', {spec: {ports: [{port: 443}]}});
  let connections = 0;
  const listener = net.createServer((socket) => {
    connections++;
    socket.destroy();
  });
  // Cluster addresses are on loopback, so this test can stand where the Service would.
  await once(listener.listen(0, service.spec.clusterIP), 'listening');
  t.teardown(() => listener.close());
  const {port} = listener.address();
  await api.patch(ns.at('services/hook'), {spec: {ports: [{port}]}});
  const configurations = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
  const webhook = {
    name: 'egress.bowline.test',
    clientConfig: {service: {namespace: ns.name, name: 'hook', port}},
    namespaceSelector: {matchLabels: {'kubernetes.io/metadata.name': ns.name}},
    rules: [{operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['secrets']}],
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  };
  await api.create(configurations, {metadata: {name: ns.name}, webhooks: [webhook]});
  t.teardown(() => api.call('DELETE', `${configurations}/${ns.name}`));
  const attempt = () => api.create(ns.at('secrets?dryRun=All'), {metadata: {name: 'any'}});
  t.regex(await waitFor('the webhook', () => attempt().then(() => '', String)), /refuses egress/);
  t.is(connections, 0);
});
