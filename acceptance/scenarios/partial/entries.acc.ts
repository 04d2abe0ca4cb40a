import {scenario} from '../../harness/index.ts';
import {configMap, cronJob, deployment, secret} from './fixtures.ts';

const VERSIONS = {ConfigMap: 'v1', Deployment: 'apps/v1', CronJob: 'batch/v1'};

const on = (s, type, name, kind, body, target = 'shared') =>
  `resource "kubernetes_${type}" "${name}" {\napi_version = "${VERSIONS[kind]}"\nkind = "${kind}"\n${s.meta(target)}\n${body}\n}\n`;
const data = (s, type, name, body) =>
  `resource "kubernetes_${type}_v1_data" "${name}" {\n${s.meta('shared')}\n${body}\n}\n`;
const variable = (name, value) => `env {\nname = "${name}"\nvalue = "${value}"\n}\n`;
const fromField = (name) => `env {\nname = "${name}"\nvalue_from {\nfield_ref { field_path = "metadata.name" }\n}\n}\n`;
const names = (container) => (container.env ?? []).map(({name}) => name);

scenario('partial resources on one object leave each other and its owner alone', async (s) => {
  await s.kube.create(configMap('shared'));
  const many = (count, extra) =>
    on(s, 'labels', 'many', 'ConfigMap', `count = ${count}\nlabels = { "l\${count.index}" = "x" }`) +
    on(s, 'annotations', 'a', 'ConfigMap', `annotations = { owner = "edge" }`) +
    data(s, 'config_map', 'first', `data = { first = "1", empty = "" }`) +
    data(s, 'config_map', 'second', extra);
  await s.apply(many(7, 'data = { second = "2", dropped = "soon" }'));
  let live = await s.kube.get('ConfigMap', 'shared');
  s.t.is(Object.keys(live.metadata.labels).length, 8);

  await s.apply(many(1, 'data = { second = "two" }\nfield_manager = "team"'));
  live = await s.kube.get('ConfigMap', 'shared');
  s.t.deepEqual(live.metadata.labels, {theirs: 'kept', l0: 'x'});
  s.t.deepEqual(live.metadata.annotations, {owner: 'edge'});
  s.t.deepEqual(live.data, {theirs: 'kept', first: '1', empty: '', second: 'two'});

  await s.kube.patch('ConfigMap', 'shared', {data: {first: null}});
  s.t.deepEqual(await s.plan(), {'kubernetes_config_map_v1_data.first': 'update'});

  await s.destroy();
  live = await s.kube.get('ConfigMap', 'shared');
  s.t.deepEqual(
    [live.metadata.labels, live.metadata.annotations, live.data],
    [{theirs: 'kept'}, undefined, {theirs: 'kept'}],
  );
});

scenario('a conflict names the other manager, and a missing object is never made', async (s) => {
  await s.kube.create(secret('shared'), 'vault');
  const password = (more = '') => data(s, 'secret', 'password', `data = { theirs = "hunter2-secret" }\n${more}`);
  const {errors, stdout} = await s.try(
    'apply',
    password() + on(s, 'labels', 'lost', 'ConfigMap', 'labels = { a = "b" }', 'absent'),
  );
  s.t.regex(errors.join('\n'), /data\.theirs: conflict with "vault"[^]*force = true/);
  s.t.regex(errors.join('\n'), /ConfigMap ".*\/absent": It does not exist/);
  s.t.notRegex(stdout, /hunter2|aHVudGVy/);
  s.t.is(await s.kube.find('ConfigMap', 'absent'), undefined);
  s.t.deepEqual(s.tf.instances(), []);

  await s.applyOnly(password('force = true'));
  s.t.is(atob((await s.kube.get('Secret', 'shared')).data.theirs), 'hunter2-secret');

  await s.kube.delete('Secret', 'shared');
  s.t.regex((await s.expectNoChanges()).warnings.join('\n'), /Secret ".*\/shared" does not exist/);
  await s.destroy();
  s.t.is(await s.kube.find('Secret', 'shared'), undefined);
});

scenario('variables are set, reordered, imported and moved to another container', async (s) => {
  // The workload belongs to the same manager, as one from kubernetes_manifest does.
  const ref = await s.kube.ref('Deployment', 'shared');
  await s.kube.client.apply(ref, deployment('shared'), {...s.kube.options, fieldManager: 'Terraform', force: false});
  const original = await s.kube.get('Deployment', 'shared');
  const pod = async () => (await s.kube.get('Deployment', 'shared')).spec.template.spec;
  const env = (container, body) => on(s, 'env', 'e', 'Deployment', `${container}\n${body}`);

  await s.applyOnly(env('container = "proxy"', variable('A', '1') + fromField('B')));
  await s.apply(env('container = "proxy"', variable('B', '') + fromField('A')));
  s.t.deepEqual((await pod()).containers[1].env, [
    {name: 'B'},
    {name: 'A', valueFrom: {fieldRef: {apiVersion: 'v1', fieldPath: 'metadata.name'}}},
  ]);
  await s.reimport(({attributes}) => `${attributes.id},container=proxy`);

  await s.fails(
    'apply',
    env('container = "typo"', variable('A', '1')),
    /no container named "typo". It has "app", "proxy"/,
  );
  await s.applyOnly(env('init_container = "setup"', variable('A', '1')));
  const {containers, initContainers} = await pod();
  s.t.deepEqual([...containers, ...initContainers].map(names), [['THEIRS'], [], ['A']]);

  await s.destroy();
  s.t.deepEqual((await s.kube.get('Deployment', 'shared')).spec, original.spec);
});

scenario('a malformed import id of a variable shows the right form', async (s) => {
  await s.fails(
    'plan',
    on(s, 'env', 'e', 'Deployment', `container = "app"\n${variable('A', '1')}`) +
      'import {\nto = kubernetes_env.e\nid = "default/web"\n}',
    /The id is "apiVersion=apps\/v1,kind=Deployment,name=NAME/,
  );
});

scenario('partial resources switch from the incumbent and back', async (s) => {
  for (const make of [configMap, secret, deployment, cronJob]) await s.kube.create(make('shared'));
  await s.kube.create(configMap('labelled'));
  const key = `env {\nname = "KEY"\nvalue_from {\nsecret_key_ref {\nname = "shared"\nkey = "theirs"\n}\n}\n}\n`;
  const config = (value) =>
    on(s, 'labels', 'l', 'ConfigMap', `labels = { ${value} = "x" }`, 'labelled') +
    on(s, 'annotations', 'a', 'CronJob', `template_annotations = { ${value} = "x" }`) +
    on(s, 'env', 'e', 'Deployment', `container = "app"\n${variable(value, 'x')}${key}`) +
    data(s, 'config_map', 'c', `data = { ${value} = "x" }\nforce = true`) +
    data(s, 'secret', 's', `data = { ${value} = "x" }`);

  await s.tf.switchTo('3.1.0');
  await s.apply(config('old'));
  await s.tf.switchTo();
  await s.expectNoChanges();
  await s.applyOnly(config('new'));

  s.t.deepEqual((await s.kube.get('ConfigMap', 'labelled')).metadata.labels, {theirs: 'kept', new: 'x'});
  s.t.deepEqual((await s.kube.get('CronJob', 'shared')).spec.jobTemplate.spec.template.metadata.annotations, {
    new: 'x',
  });
  const [app] = (await s.kube.get('Deployment', 'shared')).spec.template.spec.containers;
  s.t.deepEqual(names(app), ['THEIRS', 'new', 'KEY']);
  s.t.deepEqual(Object.keys((await s.kube.get('Secret', 'shared')).data), ['new', 'theirs']);

  await s.tf.switchTo('3.1.0');
  await s.expectNoChanges();
});
