// Version 0.1.0 writes state. Today's build opens it, plans what the release would, and takes an edit.
import {readdirSync, realpathSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {ADDRESS, PLATFORM} from '../../../provider/support/release.ts';
import {mirror as today} from '../../harness/environment.ts';
import {kubeconfig, scenario} from '../../harness/index.ts';
import * as manifests from '../manifest/manifests.ts';
import * as fixtures from '../partial/fixtures.ts';
import {configMap, deployment, DEPLOYMENT} from '../workloads.ts';
import {mirrorOf, RELEASES} from './build.ts';

const {manifest} = manifests;

let release;
test.before(async () => (release = await mirrorOf(RELEASES['0.1.0'])));

/** A scenario that starts on the release. */
const fromRelease = (title, needs, body) =>
  scenario(title, needs, async (s) => {
    s.tf.useMirror(release);
    await body(s);
  });

/** Controllers move the first three, `tracking` is the provider's own notes, and the release planned `object` as unknown. */
const UNCOMPARED = new Set(['resource_version', 'generation', 'status', 'tracking', 'object']);

/** Without nulls and empty collections, so that an argument which has been added since is no difference. */
function comparable(value) {
  if (Array.isArray(value)) return value.length ? value.map(comparable) : null;
  if (typeof value !== 'object' || !value) return value;
  const entries = Object.entries(value).map(([name, inner]) => [name, UNCOMPARED.has(name) ? null : comparable(inner)]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== null));
}

/** Terraform also lists the containers around an unknown value, which are no difference. */
const unknownPaths = (marks, path = []) =>
  marks === true
    ? [path.join('.')]
    : Object.entries(marks ?? {}).flatMap(([name, inner]) =>
        UNCOMPARED.has(name) ? [] : unknownPaths(inner, [...path, name]),
      );

/** What the build in `mirror` plans: in outline for the configuration as it is, and in full for the edited one. */
async function plansOf(s, mirror, unedited, edited) {
  const {actions, errors} = await s.try('plan', unedited);
  s.t.deepEqual(errors, []);
  const [version] = readdirSync(join(mirror, ADDRESS));
  const installed = s.tf.path(join('.terraform/providers', ADDRESS, version, PLATFORM));
  s.t.is(realpathSync(installed), realpathSync(join(mirror, ADDRESS, version, PLATFORM)), 'the intended build runs');

  s.t.deepEqual((await s.try('plan', edited, ['-out=edit.tfplan'])).errors, []);
  const {resource_changes} = JSON.parse(await s.tf.must(['show', '-json', 'edit.tfplan']));
  const changes = resource_changes.map(({address, change: {before_sensitive, after_sensitive, ...change}}) => [
    address,
    comparable({...change, after_unknown: unknownPaths(change.after_unknown)}),
  ]);
  return {actions, changes: Object.fromEntries(changes)};
}

/** Goes on with today's build, checks that it plans as the release does, and applies the edit. */
async function upgrade(s, edited, {pending = {}, updates}) {
  const unedited = s.tf.read('main.tf');
  const released = await plansOf(s, release, unedited, edited);
  s.t.deepEqual(released.actions, pending, 'what the release plans without the edit');
  s.tf.useMirror(today);
  s.t.deepEqual(await plansOf(s, today, unedited, edited), released);
  s.t.deepEqual((await s.apply(edited)).actions, updating(...updates));
}

const updating = (...addresses) => Object.fromEntries(addresses.map((address) => [address, 'update']));
const containerOf = async (s, name) => (await s.kube.get('Deployment', name)).spec.template.spec.containers[0];
const tracking = (s, name) => s.attributes(`kubernetes_manifest.${name}`).tracking;

function deploymentObject(s, name, container) {
  return {...manifests.deployment(s.ns, container, {}, name), metadata: {name, namespace: s.ns}};
}

fromRelease('typed resources and manifests that admission changed', {autopilot: true}, async (s) => {
  const config = (image, dropped, data) =>
    deployment(s, {image, container: `${dropped}\nresources {\nrequests = { cpu = "1m" }\n}`}) +
    configMap(s, `data = ${JSON.stringify(data)}`) +
    manifest('api', deploymentObject(s, 'api', {image, resources: {requests: {cpu: '1m'}}})) +
    manifest('options', manifests.configMap(s.ns, 'options', data));
  await s.applyOnly(config('app:1', 'image_pull_policy = "Always"', {mode: 'slow', dropped: 'soon'}));
  const {requests} = (await containerOf(s, 'web')).resources;
  s.t.not(requests.cpu, '1m', 'admission has raised the request');
  s.t.regex(tracking(s, 'api'), /overruled/);
  await s.kube.patch('ConfigMap', 'settings', {data: {byHand: 'yes'}});
  await s.kube.patch('Deployment', 'web', {metadata: {labels: {theirs: 'kept'}}}, 'operator');

  const settings = 'kubernetes_config_map_v1.settings';
  await upgrade(s, config('app:2', '', {mode: 'fast'}), {
    pending: updating(settings),
    updates: [DEPLOYMENT, settings, 'kubernetes_manifest.api', 'kubernetes_manifest.options'],
  });
  for (const name of ['web', 'api'])
    s.t.like(await containerOf(s, name), {image: 'app:2', imagePullPolicy: 'IfNotPresent', resources: {requests}});
  for (const name of ['settings', 'options']) s.t.deepEqual((await s.kube.get('ConfigMap', name)).data, {mode: 'fast'});
  s.t.deepEqual((await s.kube.get('Deployment', 'web')).metadata.labels, {theirs: 'kept'});
});

fromRelease('partial resources and a write-only Secret', {}, async (s) => {
  await s.kube.create(fixtures.configMap('shared'));
  await s.kube.create(fixtures.deployment('shared'));
  const config = (revision, entries) => `
    resource "kubernetes_labels" "it" {
      api_version = "v1"
      kind = "ConfigMap"
      ${s.meta('shared')}
      labels = ${JSON.stringify(entries)}
    }
    resource "kubernetes_config_map_v1_data" "it" {
      ${s.meta('shared')}
      data = ${JSON.stringify(entries)}
      field_manager = "team"
    }
    resource "kubernetes_env" "it" {
      api_version = "apps/v1"
      kind = "Deployment"
      ${s.meta('shared')}
      container = "app"
      ${Object.entries(entries)
        .map(([name, value]) => `env {\nname = "${name}"\nvalue = "${value}"\n}`)
        .join('\n')}
    }
    resource "kubernetes_secret_v1" "it" {
      ${s.meta('password')}
      data_wo = ${JSON.stringify(entries)}
      data_wo_revision = ${revision}
    }`;
  await s.applyOnly(config(1, {ours: 'one', dropped: 'soon'}));
  await s.kube.patch('Secret', 'password', {data: {theirs: btoa('kept')}}, 'operator');

  const types = ['labels', 'config_map_v1_data', 'env', 'secret_v1'];
  await upgrade(s, config(2, {ours: 'two'}), {updates: types.map((type) => `kubernetes_${type}.it`)});
  const {metadata, data} = await s.kube.get('ConfigMap', 'shared');
  for (const entries of [metadata.labels, data]) s.t.deepEqual(entries, {theirs: 'kept', ours: 'two'});
  s.t.deepEqual((await containerOf(s, 'shared')).env, [
    {name: 'THEIRS', value: 'kept'},
    {name: 'ours', value: 'two'},
  ]);
  s.t.deepEqual((await s.kube.get('Secret', 'password')).data, {theirs: btoa('kept'), ours: btoa('two')});
});

fromRelease('an imported typed resource and an imported manifest', {}, async (s) => {
  const env = [{name: 'DROPPED', value: 'soon'}];
  await s.kube.create(deploymentObject(s, 'web', {env, resources: {limits: {cpu: '1'}}}), 'helm');
  await s.kube.create(deploymentObject(s, 'api', {env}), 'helm');
  // Only the release's private state says that this key was imported, and never configured.
  const annotations = {'example.kubernetes.io/note': 'kept'};
  await s.kube.patch('Deployment', 'web', {metadata: {annotations}}, 'helm');
  await s.kube.patch('Deployment', 'web', {metadata: {labels: {theirs: 'kept'}}}, 'operator');
  const config = (image, container, more) =>
    deployment(s, {image, container}) + manifest('api', deploymentObject(s, 'api', {image, ...more}));
  // The import command applies nothing, so the state holds no record of the configuration.
  const api = 'kubernetes_manifest.api';
  s.tf.write('main.tf', config('app:1', 'env {\nname = "DROPPED"\nvalue = "soon"\n}', {env}));
  await s.tf.must(['import', DEPLOYMENT, `${s.ns}/web`]);
  await s.tf.must(['import', api, `apiVersion=apps/v1,kind=Deployment,namespace=${s.ns},name=api`]);
  s.t.regex(tracking(s, 'api'), /imported/);

  // The imported manifest has the server's defaults, which the configuration lacks.
  await upgrade(s, config('app:2'), {pending: updating(api), updates: [DEPLOYMENT, api]});
  s.t.like(await containerOf(s, 'web'), {image: 'app:2', env: undefined, resources: {limits: {cpu: '1'}}});
  s.t.like(await containerOf(s, 'api'), {image: 'app:2', env: undefined});
  s.t.like((await s.kube.get('Deployment', 'web')).metadata, {labels: {theirs: 'kept'}, annotations});
});

fromRelease('an unfinished wait of a typed resource and of a manifest', {simulated: true}, async (s) => {
  const config = (image, limit) => {
    const timeouts = `timeouts { update = "${limit}" }`;
    return (
      deployment(s, {image, top: timeouts}) +
      manifest('api', deploymentObject(s, 'api', {image}), `wait { rollout = true }\n${timeouts}`)
    );
  };
  await s.applyOnly(config('app:1', '3s'));
  await s.fails('apply', config('app:unready', '3s'), /was not ready[^]*was not ready/);
  s.t.regex(tracking(s, 'api'), /unfinished/);

  const both = [DEPLOYMENT, 'kubernetes_manifest.api'];
  await upgrade(s, config('app:2', '2m'), {pending: updating(...both), updates: both});
  for (const name of ['web', 'api']) {
    s.t.like(await containerOf(s, name), {image: 'app:2'});
    s.t.like((await s.kube.get('Deployment', name)).status, {replicas: 1, updatedReplicas: 1, availableReplicas: 1});
  }
});

fromRelease('a manifest whose create was answered early', {}, async (s) => {
  const group = `${s.ns}.example.com`;
  const properties = {depth: {type: 'integer', default: 3}, owner: {type: 'string'}, unset: {type: 'string'}};
  // More queues than Terraform has parallel slots wait for their definition, which the pause holds back.
  const names = Array.from({length: 14}, (_, i) => `n${i}`);
  const queue = (name, spec) => ({apiVersion: `${group}/v1`, kind: 'Queue', metadata: {name, namespace: s.ns}, spec});
  const config = (edited) =>
    'resource "terraform_data" "pause" {\nprovisioner "local-exec" { command = "sleep 3" }\n}\n' +
    manifest(
      'definition',
      manifests.definition(group, {type: 'object', properties}),
      'depends_on = [terraform_data.pause]',
    ) +
    names.map((name) => manifest(name, queue(name, {owner: name === edited ? 'b' : 'a'}))).join('');
  await s.applyOnly(config());
  const answeredEarly = () => names.filter((name) => tracking(s, name).includes('unseen'));
  const [early, ...unedited] = answeredEarly();
  s.t.notDeepEqual(unedited, [], 'the release answered several creates early');
  const {uid} = (await s.kube.get(`${group}/v1/Queue`, early)).metadata;

  await upgrade(s, config(early), {updates: [`kubernetes_manifest.${early}`]});
  s.t.like(await s.kube.get(`${group}/v1/Queue`, early), {metadata: {uid}, spec: {owner: 'b', depth: 3}});
  s.t.deepEqual(answeredEarly(), []);
  for (const name of names)
    s.t.like(s.attributes(`kubernetes_manifest.${name}`).object.value.spec, {depth: 3, unset: null});
});

fromRelease('a fleet', {}, async (s) => {
  // Both names lead to the one test cluster. The provider has no connection of its own to fall back on.
  const clusters = ['eu', 'us'];
  s.tf.provider(clusters.map((name) => `cluster {\nname = "${name}"\nconfig_path = "${kubeconfig}"\n}`).join('\n'));
  const placed = 'for_each = data.kubernetes_placement.it.replicas_by_cluster\ncluster = each.key';
  const config = (replicas) => `
    data "kubernetes_placement" "it" { replicas = ${replicas} }
    resource "kubernetes_config_map_v1" "it" {
      ${placed}
      ${s.meta('typed-${each.key}')}
      data = { share = each.value }
    }
    ${manifest('it', manifests.configMap(s.ns, 'manifest-${each.key}', {share: 'of ${each.value}'}), placed)}`;
  await s.applyOnly(config(2));

  const updates = ['config_map_v1', 'manifest'].flatMap((type) =>
    clusters.map((name) => `kubernetes_${type}.it["${name}"]`),
  );
  await upgrade(s, config(4), {updates});
  for (const name of clusters) {
    s.t.deepEqual((await s.kube.get('ConfigMap', `typed-${name}`)).data, {share: '2'});
    s.t.deepEqual((await s.kube.get('ConfigMap', `manifest-${name}`)).data, {share: 'of 2'});
    s.t.is(s.attributes(`kubernetes_manifest.it["${name}"]`).cluster, name);
  }
});
