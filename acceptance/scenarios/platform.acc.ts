import {cpSync} from 'node:fs';
import {delimiter, dirname} from 'node:path';
import {startCluster} from '../../test-cluster/index.ts';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {Kube, kubeconfig, scenario} from '../harness/index.ts';

const EXAMPLE = new URL('../../examples/hcl/platform/', import.meta.url);
const QUEUE = 'platform.example.com/v1/Queue';
const TOKENS = ['first-broker-token', 'second-broker-token'];
const SECRETS = new RegExp(TOKENS.flatMap((token) => [token, btoa(token)]).join('|'));

const uidOf = ({metadata}) => metadata.uid;
const coreDns = (namespace) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {name: 'coredns', namespace},
  spec: {
    replicas: 1,
    selector: {matchLabels: {app: 'dns'}},
    template: {metadata: {labels: {app: 'dns'}}, spec: {containers: [{name: 'coredns', image: 'dns:1'}]}},
  },
});

scenario('the platform is installed, upgraded, repaired and destroyed', {simulated: true}, async (s) => {
  const second = await startCluster({nodes: 1});
  s.t.teardown(() => second.stop());
  const namespace = `${s.ns}-platform`;
  const [staging, production] = [second.kubeconfig, kubeconfig].map((path) => new Kube(path, namespace));
  const inBoth = (read) => Promise.all([staging, production].map(read));
  const deployments = (name, pick, where = namespace) =>
    inBoth(async (kube) => pick(await kube.get('Deployment', name, where)));
  const images = (name) => deployments(name, ({spec}) => spec.template.spec.containers[0].image);
  const dnsReplicas = () => deployments('coredns', ({spec}) => spec.replicas, s.ns);
  const queues = () =>
    inBoth(async (kube) => (await kube.list(QUEUE)).map(({metadata, spec}) => `${metadata.name} ${spec.partitions}`));
  const edit = (file, from, to) => s.tf.write(file, s.tf.read(file).replace(from, to));
  await staging.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: s.ns}});
  await inBoth((kube) => kube.create(coreDns(s.ns), 'cloud'));

  s.tf.remove('versions.tf');
  cpSync(EXAMPLE, s.tf.directory, {recursive: true});
  const tools = [await resolveTool('helm'), await resolveTool('kustomize')];
  Object.assign(s.tf.env, {
    PATH: [...tools.map(dirname), s.tf.env.PATH].join(delimiter),
    BOWLINE_CACHE_DIR: s.tf.path('cache'),
    TF_VAR_clusters: JSON.stringify({staging: second.kubeconfig, production: kubeconfig}),
    TF_VAR_namespace: namespace,
    TF_VAR_system_namespace: s.ns,
    TF_VAR_broker_token: TOKENS[0],
  });

  await s.apply();
  s.t.deepEqual(await deployments('mailer', ({status}) => status.availableReplicas), [1, 2]);
  s.t.deepEqual(await deployments('shop', ({status}) => status.availableReplicas), [1, 2]);
  s.t.deepEqual(await dnsReplicas(), [2, 2]);
  s.t.deepEqual(await queues(), Array(2).fill(['mail 1', 'orders 4']));
  const uids = () => Promise.all(['queue-operator', 'mailer', 'shop'].map((it) => deployments(it, uidOf)));
  const installed = await uids();

  // The upgrade: new images, a rotated token, a new field of the CRD and its first use, and a new setting.
  Object.assign(s.tf.env, {
    TF_VAR_operator_image: 'example.com/queue-operator:2',
    TF_VAR_shop_image: 'example.com/shop:2',
    TF_VAR_broker_token: TOKENS[1],
  });
  edit('queues/definition.yaml', /( +)partitions: .*/, '$&\n$1durable: {type: boolean}');
  edit('queues/queues.yaml', /partitions: 4[^]*/, 'partitions: 8\n  durable: true\n');
  edit('mailer/base/kustomization.yaml', 'shop@', 'orders@');
  const {text: upgrade} = await s.printedPlan();
  s.t.regex(upgrade, /containers\[operator\].image: example.com\/queue-operator:1 -> .*:2/);
  s.t.regex(upgrade, /data.BROKER_TOKEN: changes \(/);
  s.t.notRegex(upgrade, SECRETS);
  await s.apply();
  s.t.deepEqual(await images('queue-operator'), Array(2).fill('example.com/queue-operator:2'));
  s.t.deepEqual(await queues(), [['orders 8'], ['orders 8']]);
  s.t.true((await production.get(QUEUE, 'orders')).spec.durable);
  const settings = (await staging.list('ConfigMap')).filter(({metadata}) => metadata.name.startsWith('mailer-'));
  s.t.deepEqual(
    settings.map(({data}) => data),
    [{DELIVER: 'false', SENDER: 'orders@example.com'}],
  );

  // A hand edit under each sort of resource, in one cluster.
  await staging.delete('RoleBinding', 'queue-operator');
  await staging.patch(QUEUE, 'orders', {spec: {partitions: 2}});
  await staging.patch('Deployment', 'mailer', {spec: {replicas: 0}});
  await staging.patch('Service', 'shop', {spec: {selector: {app: 'other'}}});
  await new Kube(second.kubeconfig, s.ns).patch('Deployment', 'coredns', {spec: {replicas: 1}}, 'cloud');
  const edited = ['helm_release.queue_operator', 'bundle.queues', 'bundle.mailer', 'service_v1.shop', 'patch.coredns'];
  s.t.deepEqual(
    (await s.apply()).actions,
    Object.fromEntries(edited.map((name) => [`kubernetes_${name}["staging"]`, 'update'])),
  );
  s.t.truthy(await staging.find('RoleBinding', 'queue-operator'));
  s.t.deepEqual([await queues(), await dnsReplicas()], [Array(2).fill(['orders 8']), [2, 2]]);

  // A rollout that fails holds back what depends on it, and the next apply finishes both.
  s.tf.env.TF_VAR_shop_image = 'example.com/shop:3';
  s.tf.env.TF_VAR_operator_image = 'example.com/missing:3';
  s.tf.write('hasty_override.tf', 'resource "kubernetes_helm_release" "queue_operator" {\ntimeout = 10\n}');
  await s.fails('apply', undefined, /Deployment ".*\/queue-operator" was not ready.*example.com\/missing:3/s);
  s.tf.remove('hasty_override.tf');
  s.t.deepEqual(await images('shop'), Array(2).fill('example.com/shop:2'));
  s.tf.env.TF_VAR_operator_image = 'example.com/queue-operator:3';
  await s.apply();
  s.t.deepEqual(await deployments('queue-operator', ({status}) => status.updatedReplicas), [1, 1]);
  s.t.deepEqual(await images('shop'), Array(2).fill('example.com/shop:3'));
  s.t.deepEqual(await uids(), installed);

  await s.destroy();
  const remains = await inBoth(async (kube) => [
    await kube.find('Namespace', namespace),
    await kube.find('CustomResourceDefinition', 'queues.platform.example.com'),
  ]);
  s.t.deepEqual([remains.flat().filter(Boolean), await dnsReplicas()], [[], [1, 1]]);
});
