// The provider's connection comes to point at another cluster.
import {readFileSync} from 'node:fs';
import {startCluster} from '../../../test-cluster/index.ts';
import {eventually, Kube, scenario} from '../../harness/index.ts';
import {configMap} from '../objects.ts';
import {twins} from '../twins.ts';

const config = (s, stage) => `${twins('settings', configMap(s, {stage}))}
  resource "kubernetes_bundle" "b" {
    name = "b"
    namespace = "${s.ns}"
    yaml = ["{apiVersion: v1, kind: ConfigMap, metadata: {name: member}, data: {stage: ${stage}}}"]
  }
  resource "kubernetes_config_map_v1_data" "dns" {
    ${s.meta('dns')}
    data = { zone = "${stage}" }
    force = true
  }
  resource "kubernetes_patch" "dns" {
    api_version = "v1"
    kind = "ConfigMap"
    ${s.meta('dns')}
    patch = { data = { upstream = "${stage}" } }
  }
  resource "kubernetes_default_service_account_v1" "default" {
    metadata { namespace = "${s.ns}" }
    image_pull_secret { name = "${stage}" }
  }`;

scenario('a rebuilt cluster installs in one apply, and the wrong one is left alone', {simulated: true}, async (s) => {
  const second = await startCluster({nodes: 1});
  s.t.teardown(() => second.stop());
  const other = new Kube(second.kubeconfig, s.ns);
  await other.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: s.ns}});
  for (const [i, kube] of [s.kube, other].entries())
    await kube.create(configMap(s, {zone: `stock-${i}`, upstream: `stock-${i}`})('dns'), 'kubeadm');
  await eventually('the default account', () => other.find('ServiceAccount', 'default'));
  const connect = (path, more = '') => {
    s.tf.write('kubeconfig', readFileSync(path, 'utf8'));
    s.tf.provider(`config_path = "kubeconfig"\n${more}`);
  };
  const contents = () => Promise.all(['ConfigMap', 'ServiceAccount'].map((kind) => other.list(kind)));

  connect(s.tf.kubeconfig);
  await s.applyOnly(config(s, 'staging'));
  const staging = s.tf.read('terraform.tfstate');
  s.t.is(s.tf.instances().find(({type}) => type === 'kubernetes_manifest').private, '');

  connect(second.kubeconfig);
  s.t.deepEqual(Object.values((await s.apply(config(s, 'of-prod'))).actions), Array(6).fill('create'));
  const before = await contents();

  s.tf.write('terraform.tfstate', staging);
  const expectRefusal = ({stdout}, title) => {
    s.t.is(new Set(stdout.match(/"summary":".*? belongs to another cluster"/g)).size, 6, title);
    s.t.notRegex(stdout + s.tf.read('terraform.tfstate'), /of-prod/, title);
  };
  for (const [verb, ...args] of [['apply'], ['destroy'], ['apply', '-refresh=false']])
    expectRefusal(await s.try(verb, config(s, 'edited'), args), `${verb} ${args}`);
  for (const args of [[], ['-destroy']]) {
    connect(s.tf.kubeconfig);
    await s.tf.must(['plan', '-out=saved', ...args]);
    connect(second.kubeconfig);
    expectRefusal(await s.tf.exec(['apply', '-json', 'saved']), `saved plan ${args}`);
  }
  s.t.deepEqual([await contents(), s.tf.instances().length], [before, 6]);

  // The bundle's inventory names another owner, so it is no copy of this state's.
  await s.tf.must(['state', 'rm', 'kubernetes_bundle.b']);
  connect(second.kubeconfig, 'allow_cluster_change = true');
  await s.applyOnly(config(s, 'of-prod'), ['-refresh-only']);
  connect(second.kubeconfig);
  await s.tf.must(['destroy', '-auto-approve']);
  s.t.deepEqual(
    (await other.list('ConfigMap')).filter(({metadata}) => metadata.name.includes('settings')),
    [],
  );
});
