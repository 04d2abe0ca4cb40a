import {scenario} from '../../harness/index.ts';
import * as manifests from '../manifest/manifests.ts';
import {claim, objectIn, podTemplate, statefulSet} from '../objects.ts';
import * as fixtures from '../partial/fixtures.ts';
import {twins} from '../twins.ts';
import {configMap, deployment} from '../workloads.ts';

const {manifest} = manifests;
const TYPES = {web: 'deployment_v1', settings: 'config_map_v1', key: 'secret_v1'};

const moves = (toTyped) =>
  Object.entries(TYPES)
    .map(([name, type]) => {
      const [from, to] = [`kubernetes_manifest.${name}`, `kubernetes_${type}.${name}`][toTyped ? 'slice' : 'reverse']();
      return `moved {\nfrom = ${from}\nto = ${to}\n}\n`;
    })
    .join('');

const asTyped = (s, image, data) =>
  deployment(s, {image, spec: 'replicas = 0'}) +
  configMap(s, `data = ${JSON.stringify(data)}`) +
  `resource "kubernetes_secret_v1" "key" {\n${s.meta('key')}\ndata = { key = "unseen-value" }\n}\n`;

const asManifests = (s, image, data) =>
  manifest('web', manifests.deployment(s.ns, {image}, {replicas: 0})) +
  manifest('settings', manifests.configMap(s.ns, 'settings', data)) +
  'locals { key = sensitive("unseen-value") }\n' +
  manifest('key', {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {name: 'key', namespace: s.ns},
    stringData: {key: '${local.key}'},
  });

/** The controller writes the Deployment's status when it likes, so that one is judged by its generation. */
const versions = async (s) => {
  const found = await Promise.all([
    s.kube.get('Deployment', 'web'),
    s.kube.get('ConfigMap', 'settings'),
    s.kube.get('Secret', 'key'),
  ]);
  return found.map(({metadata, spec}) => [metadata.uid, spec ?? metadata.resourceVersion]);
};

for (const [title, first, second] of [
  ['manifests move to their typed twins', asManifests, asTyped],
  ['typed resources move to manifests', asTyped, asManifests],
]) {
  scenario(`${title} untouched, and take the next edit`, async (s) => {
    await s.applyOnly(first(s, 'app:1', {kept: 'a', dropped: 'b'}));
    const before = await versions(s);
    s.tf.write('main.tf', second(s, 'app:1', {kept: 'a', dropped: 'b'}) + moves(second === asTyped));
    const said = await s.tf.must(['apply', '-auto-approve', '-no-color']);
    s.t.regex(said, second === asTyped ? /0 added, 0 changed, 0 destroyed/ : /0 added, \d changed, 0 destroyed/);
    s.t.notRegex(said, RegExp(`unseen-value|${btoa('unseen-value')}`));
    s.t.deepEqual(await versions(s), before);

    const {actions} = await s.apply(second(s, 'app:2', {kept: 'a'}));
    s.t.deepEqual(Object.values(actions), ['update', 'update']);
    s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {kept: 'a'});
    const spec = before[0][1];
    spec.template.spec.containers[0].image = 'app:2';
    s.t.deepEqual((await s.kube.get('Deployment', 'web')).spec, spec);
  });
}

scenario(
  'the partial resources are imported, with only the entries that are asked for',
  {simulated: true},
  async (s) => {
    const shared = fixtures.configMap('shared');
    await s.kube.create({
      ...shared,
      metadata: {...shared.metadata, annotations: {note: 'a'}},
      data: {theirs: 'kept', named: 'a'},
    });
    await s.kube.create(fixtures.secret('shared'));
    const taints = ['gpu', 'theirs'].map((key) => ({key, value: 'yes', effect: 'NoSchedule'}));
    await s.kube.create({apiVersion: 'v1', kind: 'Node', metadata: {name: s.ns}, spec: {unschedulable: true, taints}});
    s.t.teardown(() => s.kube.delete('Node', s.ns));
    const applied = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'shared', labels: {ours: 'a'}}};
    await s.kube.client.apply(await s.kube.ref('ConfigMap', 'shared'), applied, {
      ...s.kube.options,
      fieldManager: 'Terraform',
      force: false,
    });

    const anyKind = `api_version = "v1"\nkind = "ConfigMap"\n${s.meta('shared')}\n`;
    const longId = `apiVersion=v1,kind=ConfigMap,name=shared,namespace=${s.ns}`;
    const parts = {
      labels: [`${anyKind}labels = { ours = "a" }`, longId],
      annotations: [`${anyKind}annotations = { note = "a" }`, `${longId},keys=note`],
      config_map_v1_data: [`${s.meta('shared')}\ndata = { named = "a" }`, `${s.ns}/shared,keys=named`],
      secret_v1_data: [`${s.meta('shared')}\ndata = { ours = "a" }`, `${s.ns}/shared`],
      node_taint: [
        `metadata { name = "${s.ns}" }\ntaint {\nkey = "gpu"\nvalue = "yes"\neffect = "NoSchedule"\n}`,
        `${s.ns},gpu:NoSchedule`,
      ],
    };
    const config = Object.entries(parts)
      .map(
        ([type, [body, id]]) =>
          `resource "kubernetes_${type}" "it" {\n${body}\n}\nimport {\nto = kubernetes_${type}.it\nid = "${id}"\n}\n`,
      )
      .join('');
    const errors = await s.fails(
      'plan',
      config.replace('keys=named', 'keys=absent').replace(',gpu:NoSchedule', ''),
      /no "absent"/,
    );
    s.t.regex(errors, /Invalid import id.*NODE,KEY:EFFECT/);
    const {actions} = await s.apply(config);
    s.t.deepEqual(
      Object.keys(actions).filter((address) => actions[address] !== 'import'),
      ['kubernetes_secret_v1_data.it'],
    );

    await s.destroy();
    s.t.like(await s.kube.get('ConfigMap', 'shared'), {
      metadata: {labels: {theirs: 'kept', ours: undefined}},
      data: {theirs: 'kept'},
    });
    s.t.deepEqual((await s.kube.get('Secret', 'shared')).data, {theirs: btoa('kept')});
    const keys = (await s.kube.get('Node', s.ns)).spec.taints.map(({key}) => key);
    s.t.deepEqual(
      keys.filter((key) => !key.includes('/')),
      ['theirs'],
    );
  },
);

scenario('objects with immutable fields that the server filled move both ways', {simulated: true}, async (s) => {
  const objects = {
    stateful_set: statefulSet(s, '1Gi', {replicas: 0}),
    persistent_volume_claim: claim(s, '1Gi'),
    service: objectIn(s, 'v1', 'Service', {spec: {type: 'NodePort', ports: [{port: 80}]}}),
    job: objectIn(s, 'batch/v1', 'Job', {spec: {template: podTemplate('task', {restartPolicy: 'Never'})}}),
  };
  const [first, second] = [[], []];
  for (const [type, make] of Object.entries(objects)) {
    const label = type.replaceAll('_', '');
    const [typed, untyped] = [`kubernetes_${type}_v1.${label}`, `kubernetes_manifest.${label}`];
    first.push(twins(label, make));
    second.push(
      twins(`${label}2`, (_name, form) => make(`${form === 'typed' ? 'manifest' : 'typed'}-${label}`)),
      `moved {\nfrom = ${typed}\nto = ${untyped}2\n}\nmoved {\nfrom = ${untyped}\nto = ${typed}2\n}\n`,
    );
  }
  const all = async () =>
    (await Promise.all(Object.values(objects).map((make) => s.kube.list(make('').kind))))
      .flat()
      .map(({metadata: {name, uid, labels}, spec}) => ({name, uid, labels, spec: {...spec, volumeName: undefined}}));
  await s.applyOnly(first.join(''));
  const before = await all();
  await s.apply(second.join(''));
  s.t.deepEqual(await all(), before);
});
