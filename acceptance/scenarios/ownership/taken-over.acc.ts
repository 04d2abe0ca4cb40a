// A partial resource puts back the value that it took over, and gives it back to its owner.
import {follow} from '../../../provider/objects/path.ts';
import {dig} from '../../../provider/support/json.ts';
import {startFront} from '../../harness/front.ts';
import {kubeconfig, scenario} from '../../harness/index.ts';
import {configMap, deployment, podTemplate, secret} from '../objects.ts';

const ENV = ['spec', 'template', 'spec', 'containers', {key: 'app'}, 'env'];
const each = (entries, block) =>
  Object.entries(entries)
    .map(([key, value]) => block(key, value))
    .join('');
const withMode = (value) =>
  podTemplate('shop', {containers: [{name: 'app', image: 'app:1', env: [{name: 'mode', value}]}]});

/** The six resources, each with these entries in the objects of that name. */
function partials(s, name, entries, more = '') {
  const map = JSON.stringify(entries);
  const workload = `api_version = "apps/v1"\nkind = "Deployment"\n${s.meta(name)}\n`;
  const bodies = {
    labels: `${workload}labels = ${map}`,
    annotations: `${workload}annotations = ${map}`,
    env: `${workload}container = "app"\n${each(entries, (key, value) => `env {\nname = "${key}"\nvalue = "${value}"\n}\n`)}`,
    config_map_v1_data: `${s.meta(name)}\ndata = ${map}`,
    secret_v1_data: `${s.meta(name)}\ndata = ${map}`,
    node_taint: `metadata { name = "${s.ns}-${name}" }\n${each(entries, (key, value) => `taint {\nkey = "${key}"\nvalue = "${value}"\neffect = "NoSchedule"\n}\n`)}`,
  };
  return each(bodies, (type, body) => `resource "kubernetes_${type}" "${name}" {\n${body}\nforce = true\n${more}\n}\n`);
}

const taintsWith = (value) => [{key: 'mode', value, effect: 'NoSchedule'}];

async function install(s, name) {
  const mode = {mode: 'theirs'};
  const node = {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {name: `${s.ns}-${name}`},
    spec: {unschedulable: true, taints: taintsWith('theirs')},
  };
  const workload = deployment(s, {template: withMode('theirs')}, {labels: mode, annotations: mode});
  for (const object of [
    workload(name),
    configMap(s, mode)(name),
    secret(s, {data: {mode: btoa('theirs')}})(name),
    node,
  ])
    await s.kube.create(object, 'installer');
  s.t.teardown(() => s.kube.delete('Node', node.metadata.name));
}

async function overwrite(s, name, value) {
  const mode = {mode: value};
  const {env} = (await s.kube.get('Deployment', name)).spec.template.spec.containers[0];
  const containers = [
    {name: 'app', image: 'app:1', env: env.map((item) => (item.name === 'mode' ? {name: 'mode', value} : item))},
  ];
  await s.kube.patch(
    'Deployment',
    name,
    {metadata: {labels: mode, annotations: mode}, spec: {template: {spec: {containers}}}},
    'upgrader',
  );
  await s.kube.patch('ConfigMap', name, {data: mode}, 'upgrader');
  await s.kube.patch('Secret', name, {data: {mode: btoa(value)}}, 'upgrader');
  await s.kube.edit(
    'Node',
    `${s.ns}-${name}`,
    ({spec}) => (spec.taints.find(({key}) => key === 'mode').value = value),
    'upgrader',
  );
}

const notes = async (s, name) =>
  Object.keys((await s.kube.get('Secret', name)).metadata.annotations ?? {}).filter((key) => /^bowline/.test(key));

/** Checks the entry "mode" in all six places. Taints are owned as one list, so they have no owner of their own. */
async function expectMode(s, name, value, owner, taint = value) {
  const places = {
    labels: ['Deployment', ['metadata', 'labels', 'mode']],
    annotations: ['Deployment', ['metadata', 'annotations', 'mode']],
    env: ['Deployment', [...ENV, {key: 'mode'}, 'value']],
    data: ['ConfigMap', ['data', 'mode']],
    secret: ['Secret', ['data', 'mode']],
  };
  const [found, wanted] = [{}, {taint}];
  for (const [place, [kind, path]] of Object.entries(places)) {
    const object = await s.kube.get(kind, name);
    const field = path.map((step) => (step.key ? `k:{"name":"${step.key}"}` : `f:${step}`));
    const owners = object.metadata.managedFields.filter(({fieldsV1}) => dig(fieldsV1, ...field));
    found[place] = [follow(object, path), ...owners.map(({manager}) => manager)];
    wanted[place] = [kind === 'Secret' ? btoa(value) : value, owner];
  }
  found.taint = (await s.kube.get('Node', `${s.ns}-${name}`)).spec.taints.find(({key}) => key === 'mode')?.value;
  s.t.deepEqual({[name]: found}, {[name]: wanted});
}

scenario(
  'the earlier value returns however it is given up, unless there is a newer one',
  {simulated: true},
  async (s) => {
    const names = ['edited', 'dropped', 'replaced', 'renamed', 'newer', 'retaken'];
    for (const name of names) await install(s, name);
    const ours = {mode: 'ours', extra: 'ours'};
    await s.applyOnly(names.map((name) => partials(s, name, ours)).join(''));
    for (const name of names) await expectMode(s, name, 'ours', 'Terraform');

    for (const name of ['newer', 'retaken']) await overwrite(s, name, 'upgraded');
    const replaced = s.tf.instances().filter(({address}) => address.endsWith('.replaced'));
    const {warnings} = await s.apply(
      partials(s, 'edited', {...ours, mode: 'again'}) +
        partials(s, 'dropped', {extra: 'ours'}) +
        partials(s, 'replaced', ours) +
        partials(s, 'renamed', ours, 'field_manager = "platform"') +
        partials(s, 'retaken', ours),
      replaced.map(({address}) => `-replace=${address}`),
    );
    s.t.deepEqual(warnings, []);
    await expectMode(s, 'edited', 'again', 'Terraform');
    await expectMode(s, 'dropped', 'theirs', 'installer');
    await expectMode(s, 'replaced', 'ours', 'Terraform');
    await expectMode(s, 'renamed', 'ours', 'platform');
    await expectMode(s, 'newer', 'upgraded', 'upgrader');

    await s.destroy();
    for (const name of ['edited', 'dropped', 'replaced', 'renamed']) await expectMode(s, name, 'theirs', 'installer');
    await expectMode(s, 'retaken', 'upgraded', 'upgrader');
    for (const name of names) s.t.deepEqual(Object.keys((await s.kube.get('ConfigMap', name)).data), ['mode']);
  },
);

scenario('the earlier value goes with an entry whose successor is written first', {simulated: true}, async (s) => {
  const names = ['replaced', 'moved', 'edited'];
  for (const name of names) await install(s, name);
  const first = 'lifecycle { create_before_destroy = true }';
  const replaced = partials(s, 'replaced', {mode: 'ours'}, first);
  // The old resource gives the entry up only after the new one has written it.
  const moved = (name, mode, more = '') =>
    partials(s, name, {mode}, more).replaceAll(`" "${name}" {`, `" "${name}_next" {`) +
    partials(s, name, {extra: 'ours'}).replace(
      /resource "(\w+)" "\w+" \{/g,
      (line, type) => `${line}\ndepends_on = [${type}.${name}_next]`,
    );
  await s.applyOnly(replaced + ['moved', 'edited'].map((name) => partials(s, name, {mode: 'ours'})).join(''));

  const addresses = s.tf.instances().filter(({address}) => address.endsWith('.replaced'));
  const config = replaced + moved('moved', 'next', 'field_manager = "next"');
  await s.apply(
    config + moved('edited', 'ours'),
    addresses.map(({address}) => `-replace=${address}`),
  );
  await expectMode(s, 'replaced', 'ours', 'Terraform');
  await expectMode(s, 'moved', 'next', 'next');
  await s.applyOnly(config + moved('edited', 'again'), ['-refresh=false']);
  s.t.is((await notes(s, 'edited')).length, 1);

  // A destroy that fails between putting a value back and returning it to its owner.
  let isFailing = true;
  const front = await startFront(kubeconfig, ({headers}) =>
    isFailing && headers['content-type']?.includes('merge-patch') ? 403 : undefined,
  );
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);
  s.t.is((await s.try('destroy', undefined, ['-refresh=false', '-target=kubernetes_env.replaced'])).code, 1);
  isFailing = false;

  await s.destroy();
  for (const name of names) {
    await expectMode(s, name, 'theirs', 'installer');
    s.t.deepEqual(await notes(s, name), []);
  }
});

scenario('the earlier value outlives applies that never reached state', {simulated: true}, async (s) => {
  const [edited, added] = [
    ['destroyed', 'reverted'],
    ['added-destroyed', 'added-reverted'],
  ];
  const names = [...edited, ...added, 'created', 'handed-over'];
  for (const name of names) await install(s, name);
  const config = (only, entries, more?) => only.map((name) => partials(s, name, entries, more)).join('');
  await s.applyOnly(config([...edited, 'handed-over'], {mode: 'ours'}) + config(added, {extra: 'ours'}));
  const state = s.tf.read('terraform.tfstate');
  await s.applyOnly(
    config([...edited, 'created'], {mode: 'unsaved'}) +
      config(added, {extra: 'ours', mode: 'unsaved'}) +
      config(['handed-over'], {mode: 'ours'}, 'field_manager = "platform"'),
  );
  s.tf.write('terraform.tfstate', state);
  await s.apply(config(['reverted', 'created'], {mode: 'ours'}) + config(['added-reverted'], {extra: 'ours'}));
  await expectMode(s, 'added-reverted', 'theirs', 'installer');
  await s.destroy();
  for (const name of names) {
    await expectMode(s, name, 'theirs', 'installer');
    s.t.deepEqual(await notes(s, name), []);
  }
});

scenario('the earlier value outlives a taint, also in an apply without a refresh', {simulated: true}, async (s) => {
  const names = ['deleted-first', 'created-first'];
  for (const name of names) await install(s, name);
  const first = 'lifecycle { create_before_destroy = true }';
  const config = (mode) => partials(s, 'deleted-first', {mode}) + partials(s, 'created-first', {mode}, first);
  await s.applyOnly(config('ours'));
  const state = JSON.parse(s.tf.read('terraform.tfstate'));
  for (const {instances} of state.resources) instances[0].status = 'tainted';
  s.tf.write('terraform.tfstate', JSON.stringify(state));
  await s.applyOnly(config('next'), ['-refresh=false']);
  for (const name of names) await expectMode(s, name, 'next', 'Terraform');
  await s.destroy();
  for (const name of names) await expectMode(s, name, 'theirs', 'installer');
});

scenario('a value that someone wrote after the last refresh stays too', {simulated: true}, async (s) => {
  for (const name of ['gone', 'edited']) await install(s, name);
  await s.applyOnly(partials(s, 'gone', {mode: 'ours'}) + partials(s, 'edited', {mode: 'ours', extra: 'one'}));
  for (const name of ['gone', 'edited']) await overwrite(s, name, 'upgraded');
  await s.applyOnly(partials(s, 'edited', {mode: 'ours', extra: 'two'}), ['-refresh=false']);
  for (const name of ['gone', 'edited']) await expectMode(s, name, 'upgraded', 'upgrader');
  s.t.is((await s.kube.get('ConfigMap', 'edited')).data.extra, 'two');
  await s.destroy();
  await expectMode(s, 'edited', 'upgraded', 'upgrader');
});

scenario('an object that is re-created after the plan gets every entry', async (s) => {
  const config = (extra) =>
    `resource "kubernetes_config_map_v1_data" "tuning" {\n${s.meta('dns')}\ndata = { mode = "ours", extra = "${extra}" }\nforce = true\n}`;
  await s.kube.create(configMap(s, {mode: 'theirs'})('dns'), 'installer');
  await s.applyOnly(config('one'));
  await s.kube.delete('ConfigMap', 'dns');
  await s.kube.create(configMap(s, {mode: 'reinstalled'})('dns'), 'installer');
  await s.applyOnly(config('two'), ['-refresh=false']);
  s.t.deepEqual((await s.kube.get('ConfigMap', 'dns')).data, {mode: 'ours', extra: 'two'});
  await s.destroy();
  s.t.deepEqual((await s.kube.get('ConfigMap', 'dns')).data, {mode: 'reinstalled'});
});
