import {eventually, scenario} from '../../harness/index.ts';
import {definition, deployment, manifest} from '../manifest/manifests.ts';
import {secret} from '../partial/fixtures.ts';

const output = (name, value) => `output "${name}" { value = ${value} }\n`;

scenario('a read waits for its kind, its object and its status', {simulated: true}, async (s) => {
  const group = `${s.ns}.example.com`;
  const queue = (name, limit) => `data "kubernetes_resource" "${name}" {
    api_version = "${group}/v1"
    kind = "Queue"
    ${s.meta('orders')}
    wait { fields = { "spec.phase" = "^${name}$" } }
    timeouts { read = "${limit}" }
  }\n`;
  const service = (limit, name = 'web') =>
    `data "kubernetes_service_v1" "${name}" {\n${s.meta(name)}\nwait_for_load_balancer = true\ntimeouts { read = "${limit}" }\n}\n`;
  const ingress = service('1m').replace('service', 'ingress');
  const everywhere = `data "kubernetes_resources" "all" {
    api_version = "v1"
    kind = "Service"
    all_namespaces = true
    depends_on = [data.kubernetes_service_v1.web]
  }\n`;
  const operator = async () => {
    await eventually('the reads to start', async () => s.tf.read('terraform.log').includes('does not serve Queue'));
    await s.kube.create(definition(group, {type: 'object', properties: {phase: {type: 'string'}}}));
    const made = {apiVersion: `${group}/v1`, kind: 'Queue', metadata: {name: 'orders'}, spec: {phase: 'new'}};
    await eventually('the kind', () => s.kube.create(made).catch(() => undefined));
    const spec = {type: 'LoadBalancer', ports: [{port: 80}]};
    await s.kube.create({apiVersion: 'v1', kind: 'Service', metadata: {name: 'web'}, spec});
    await s.kube.create({
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: {name: 'web'},
      spec: {defaultBackend: {service: {name: 'web', port: {number: 80}}}},
    });
    await s.kube.patch(`${group}/v1/Queue`, 'orders', {spec: {phase: 'ready'}});
  };
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
  s.tf.env.TF_LOG_PROVIDER = 'info';
  const outputs =
    output('phase', 'data.kubernetes_resource.ready.object.spec.phase') +
    output('ip', 'data.kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip') +
    output('entry', 'data.kubernetes_ingress_v1.web.status[0].load_balancer[0].ingress[0].ip') +
    output('namespaces', 'data.kubernetes_resources.all.objects[*].metadata.namespace');
  await Promise.all([s.applyOnly(queue('ready', '1m') + service('1m') + ingress + everywhere + outputs), operator()]);
  const {phase, ip, entry, namespaces} = s.tf.outputs();
  s.t.is(entry, (await s.kube.get('networking.k8s.io/v1/Ingress', 'web')).status.loadBalancer.ingress[0].ip);
  s.t.deepEqual([phase, ip], ['ready', (await s.kube.get('Service', 'web')).status.loadBalancer.ingress[0].ip]);
  s.t.true(namespaces.includes('default') && namespaces.includes(s.ns));

  const errors = await s.fails('plan', queue('done', '3s') + service('3s', 'absent'), /spec\.phase is "ready", which/);
  s.t.regex(errors, /absent" did not appear within 3s: Still waiting: the cluster has no such object/);
});

scenario("a manifest's status is that of its last wait, and the way back stays open", {simulated: true}, async (s) => {
  const web = (replicas) => manifest('web', deployment(s.ns, {}, {replicas}), 'wait { rollout = true }');
  const ready = output('ready', 'kubernetes_manifest.web.status.readyReplicas');
  await s.applyOnly(web(1) + ready);
  s.t.is(s.tf.outputs().ready, 1);

  await s.kube.patch('Deployment', 'web', {spec: {replicas: 3}}, 'autoscaler');
  await eventually('three pods', async () => (await s.kube.get('Deployment', 'web')).status.readyReplicas === 3);
  await s.expectNoChanges();
  await s.applyOnly(web(3).replace('app:1', 'app:2') + ready);
  s.t.is(s.tf.outputs().ready, 3);

  await s.tf.switchTo('3.1.0');
  await s.applyOnly(web(3).replace('app:1', 'app:2'), ['-refresh-only']);
  await s.tf.switchTo();
  await s.applyOnly(web(3).replace('app:1', 'app:2') + ready, ['-refresh-only']);
  s.t.is(s.tf.outputs().ready, 3);
});

scenario('an ephemeral Secret reaches neither a plan nor state', async (s) => {
  await s.kube.create({...secret('source'), stringData: {key: 'from-an-operator', bytes: 'as-bytes'}});
  const read = (name, more = '') => `ephemeral "kubernetes_secret_v1" "${name}" {\n${s.meta(name)}\n${more}\n}\n`;
  const written = (name, data) =>
    `resource "kubernetes_secret_v1" "${name}" {\n${s.meta(name)}\ndata_wo = ${data}\ndata_wo_revision = 1\n}\n`;
  const from = (name, attribute) => `ephemeral.kubernetes_secret_v1.${name}.${attribute}`;
  s.tf.write(
    'main.tf',
    read('source') +
      written('copy', `{ key = ${from('source', 'data.key')}, bytes = ${from('source', 'binary_data.bytes')} }`) +
      read('copy', 'depends_on = [kubernetes_secret_v1.copy]') +
      written('second', from('copy', 'data')),
  );
  await s.tf.must(['plan', '-out=saved']);
  const kept = (await s.tf.must(['show', '-json', 'saved'])) + (await s.tf.must(['apply', 'saved']));
  const {data} = await s.kube.get('Secret', 'second');
  s.t.deepEqual(data, {key: btoa('from-an-operator'), bytes: btoa(btoa('as-bytes'))});
  for (const text of ['from-an-operator', data.key]) s.t.false((kept + s.tf.read('terraform.tfstate')).includes(text));

  const config = s.tf.read('main.tf');
  await s.fails('plan', read('absent') + written('other', from('absent', 'data')), /absent": The cluster has no such/);
  s.tf.write('main.tf', config);
});
