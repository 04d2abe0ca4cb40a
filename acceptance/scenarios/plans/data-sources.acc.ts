// The data sources whose results hashicorp/kubernetes also takes as blocks.
import {eventually, scenario} from '../../harness/index.ts';
import {claim, objectIn} from '../objects.ts';

async function createObjects(s) {
  const shared = async (object) => {
    await s.kube.create({...object, metadata: {name: s.ns}});
    s.t.teardown(() => s.kube.delete(object.kind, s.ns));
  };
  const spec = {capacity: {storage: '3Gi'}, accessModes: ['ReadWriteOnce'], nfs: {server: 'nfs.example', path: '/'}};
  await shared({apiVersion: 'v1', kind: 'PersistentVolume', spec});
  await shared({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    provisioner: 'example.com/disks',
    allowedTopologies: [{matchLabelExpressions: [{key: 'zone', values: ['north']}]}],
  });
  await s.kube.create(claim(s, '2Gi', {storageClassName: '', volumeName: s.ns})('reports'));
  const subsets = [{addresses: [{ip: '192.0.2.7'}], ports: [{port: 5432}]}];
  await s.kube.create(objectIn(s, 'v1', 'Endpoints', {subsets})('database'));
  await s.kube.create(objectIn(s, 'v1', 'Endpoints', {})('idle'));
  await eventually(
    'the binding',
    async () => (await s.kube.get('PersistentVolumeClaim', 'reports')).status.phase === 'Bound',
  );
}

const named = (name) => `metadata {\nname = "${name}"\n}`;

/** Each has a type, its metadata, its optional block, an expression over the result `it`, and that one's value. */
const lookupsIn = (s) => ({
  claim: [
    'persistent_volume_claim_v1',
    s.meta('reports'),
    `spec {\nvolume_name = "${s.ns}"\nselector {\nmatch_labels = { a = "b" }\n}\n}`,
    'it.spec[0].resources[0].requests.storage',
    '2Gi',
  ],
  volume: [
    'persistent_volume_v1',
    named(s.ns),
    'spec {\naccess_modes = ["ReadWriteOnce"]\ncapacity = { storage = "3Gi" }\npersistent_volume_source {\nnfs {\nserver = "nfs.example"\npath = "/"\n}\n}\n}',
    'it.spec[0].persistent_volume_source[0].nfs[0].server',
    'nfs.example',
  ],
  endpoints: [
    'endpoints_v1',
    s.meta('database'),
    'dynamic "subset" {\nfor_each = [5432]\ncontent {\nport {\nport = subset.value\n}\n}\n}',
    'one(one(it.subset).address).ip',
    '192.0.2.7',
  ],
  class: [
    'storage_class_v1',
    named(s.ns),
    'allowed_topologies {\nmatch_label_expressions {\nkey = "zone"\n}\n}',
    'one(it.allowed_topologies[0].match_label_expressions[0].values)',
    'north',
  ],
  idle: ['endpoints_v1', s.meta('idle'), '', 'length(it.subset)', 0],
  no_claim: ['persistent_volume_claim_v1', s.meta('absent'), '', 'it.spec == null', true],
  no_endpoints: ['endpoints_v1', s.meta('absent'), '', 'it.subset == null', true],
  no_class: ['storage_class_v1', named(`${s.ns}-absent`), '', 'it.allowed_topologies == null', true],
});

function configAndOutputs(s, {withBlocks, more = ''}) {
  const reads = Object.entries(lookupsIn(s)).flatMap(([name, [type, metadata, block, expression, value]]) =>
    [...new Set(['', withBlocks ? block : ''])].map((body) => {
      const label = body ? `${name}_with_block` : name;
      const result = expression.replace(/\bit\b/, `data.kubernetes_${type}.${label}`);
      const source = `data "kubernetes_${type}" "${label}" {\n${metadata}\n${body}\n${more}\n}\n`;
      return {label, value, text: `${source}output "${label}" {\nvalue = ${result}\n}\n`};
    }),
  );
  return [reads.map(({text}) => text).join(''), Object.fromEntries(reads.map(({label, value}) => [label, value]))];
}

scenario('a read that is put off is unknown at plan, and whole at apply', {simulated: true}, async (s) => {
  await createObjects(s);
  // Terraform plans a block that is written as it is written, so only one that is left out can be unknown.
  const [config, outputs] = configAndOutputs(s, {more: 'depends_on = [terraform_data.first]'});
  s.t.deepEqual((await s.try('plan', `${config}resource "terraform_data" "first" {}`, ['-out=saved'])).errors, []);
  const planned = JSON.parse(await s.tf.must(['show', '-json', 'saved'])).output_changes;
  s.t.deepEqual(
    Object.keys(lookupsIn(s)).filter((name) => planned[name].after_unknown !== true),
    [],
  );
  await s.apply(undefined, ['saved']);
  s.t.deepEqual(s.tf.outputs(), outputs);
});

scenario('they read as the incumbent does, from its state and back', {simulated: true, cli: 'terraform'}, async (s) => {
  await createObjects(s);
  const [config, outputs] = configAndOutputs(s, {withBlocks: true});
  await s.tf.switchTo('3.1.0');
  // State moves between providers only if it holds a managed resource.
  await s.applyOnly(`${config}resource "kubernetes_config_map_v1" "flags" {\n${s.meta('flags')}\n}`);
  s.t.deepEqual(s.tf.outputs(), outputs);

  await s.tf.switchTo();
  await s.expectNoChanges();
  await s.applyOnly();
  await s.tf.switchTo('3.1.0');
  await s.expectNoChanges();
});
