// Version 0.2.0 stores bundles, releases and patches. Today's build plans nothing for them, edits them and takes them back.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {ADDRESS, VERSION} from '../../../provider/support/release.ts';
import {eventually, scenario} from '../../harness/index.ts';
import {bundle, job, uidOf} from '../bundle/bundles.ts';
import * as helm from '../helm/support.ts';
import {configMap, namesOf} from '../objects.ts';
import * as fixtures from '../partial/fixtures.ts';
import {inPod, patch} from '../patch/patches.ts';
import {mirrorOf, RELEASES} from './build.ts';

let release;
test.before(async () => (release = await mirrorOf(RELEASES['0.2.0'])));

const runs = (s, version) => existsSync(s.tf.path(join('.terraform/providers', ADDRESS, version)));

/** Goes on with today's build, and gives its plan of the configuration as it is. */
async function upgrade(s) {
  s.t.true(runs(s, '0.2.0'));
  s.tf.useMirror();
  const actions = await s.plan();
  s.t.true(runs(s, VERSION));
  return actions;
}

const dataOf = async (s, name) => (await s.kube.get('ConfigMap', name)).data;
const configMaps = async (s) => (await namesOf(s, 'ConfigMap')).filter((name) => !name.startsWith('bowline-'));
const uids = (s) => Promise.all(['bundled', 'charted'].map((name) => uidOf(s, 'ConfigMap', name)));

const CHART = {
  'templates/all.yaml': `${helm.configMap('charted', '{mode: "{{ .Values.mode }}"}')}
---
apiVersion: v1
kind: Secret
metadata: {name: charted}
stringData: {pin: "{{ .Values.pin }}"}
{{- if eq .Values.mode "first" }}
${helm.configMap('charted-first')}
{{- end }}
{{- if .Values.fails }}
${helm.hookJob('verify', 'post-install', 'fail:1', 'helm.sh/hook-delete-policy: hook-failed')}
{{- end }}`,
};

/** A bundle and a release, each with an object that only the first mode has. */
function sets(s, mode, fails = false) {
  const secret = {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'bundled'}, stringData: {pin: `pin-${mode}`}};
  const first = mode === 'first' ? [configMap(s, {})('bundled-first')] : [];
  const pin = `set_sensitive = [{ name = "pin", value = "pin-${mode}" }]`;
  return (
    bundle(s, [configMap(s, {mode})('bundled'), secret, ...first, ...(fails ? [job('migrate', 'fail:1')] : [])]) +
    helm.release(s, `${helm.values({mode, fails})}\n${pin}`)
  );
}

async function editsAndDestroys(s) {
  const before = await uids(s);
  s.tf.write('main.tf', sets(s, 'second'));
  s.t.notRegex(await s.tf.must(['plan', '-no-color']), new RegExp(`pin-(first|second)|${btoa('pin-first')}`));
  await s.apply();
  s.t.deepEqual(await configMaps(s), ['bundled', 'charted']);
  s.t.deepEqual(await uids(s), before);
  for (const name of ['bundled', 'charted']) {
    s.t.deepEqual(await dataOf(s, name), {mode: 'second'});
    s.t.deepEqual((await s.kube.get('Secret', name)).data, {pin: btoa('pin-second')});
  }
  await destroysAll(s);
}

async function destroysAll(s) {
  await s.destroy();
  for (const kind of ['ConfigMap', 'Secret', 'Job']) s.t.deepEqual(await namesOf(s, kind), [], kind);
}

scenario('a bundle and a release of 0.2.0', async (s) => {
  s.tf.useMirror(release);
  await helm.setUp(s, CHART);
  await s.applyOnly(sets(s, 'first'));
  s.t.deepEqual(await upgrade(s), {});
  await s.expectNoChanges();
  await editsAndDestroys(s);
});

for (const [title, finish] of [
  ['is carried on with', editsAndDestroys],
  ['is destroyed', destroysAll],
]) {
  scenario(`a failed first apply of a bundle and a release of 0.2.0 ${title}`, {simulated: true}, async (s) => {
    s.tf.useMirror(release);
    await helm.setUp(s, CHART);
    s.t.regex(await s.fails('apply', sets(s, 'first', true), /migrate" failed/), /post-install hook/);
    s.t.deepEqual(await configMaps(s), ['bundled', 'bundled-first', 'charted', 'charted-first']);
    s.t.deepEqual(await upgrade(s), {'kubernetes_bundle.shop': 'replace', [helm.ADDRESS]: 'replace'});
    await finish(s);
  });
}

scenario('a patch of 0.2.0, and values that its partial resources took over', async (s) => {
  s.tf.useMirror(release);
  const theirs = {a: 'theirs', b: 'theirs', gone: 'theirs', tainted: 'theirs', succeeded: 'theirs'};
  await s.kube.create(configMap(s, theirs)('shared'), 'installer');
  const partial = (key, more = '') =>
    `resource "kubernetes_config_map_v1_data" "${key}" {\n${s.meta('shared')}\ndata = { ${key} = "ours" }\nforce = true\n${more}\n}\n`;
  const config = (data) =>
    patch(s, 'it', 'ConfigMap', {data}) +
    partial('tainted') +
    partial('succeeded', 'lifecycle { create_before_destroy = true }');
  await s.applyOnly(config({a: 'first', gone: null, added: 'first'}));
  // This earlier value is then in an annotation alone, and the other in private state alone.
  await s.applyOnly(undefined, ['-replace=kubernetes_config_map_v1_data.succeeded']);
  s.t.deepEqual(await upgrade(s), {});

  await s.tf.must(['taint', 'kubernetes_config_map_v1_data.tainted']);
  await s.apply(config({a: 'second', b: 'second'}));
  s.t.deepEqual(await dataOf(s, 'shared'), {...theirs, a: 'second', b: 'second', tainted: 'ours', succeeded: 'ours'});
  await s.destroy();
  const {data, metadata} = await s.kube.get('ConfigMap', 'shared');
  s.t.deepEqual([data, metadata.annotations], [theirs, undefined]);
});

scenario('patches of 0.2.0 whose first apply failed, or whose update was killed', {simulated: true}, async (s) => {
  s.tf.useMirror(release);
  const made = (name) => ({...fixtures.deployment(name), spec: {...fixtures.deployment(name).spec, replicas: 1}});
  const [failed, killed] = [await s.kube.create(made('failed')), await s.kube.create(made('killed'))];
  const specOf = async (name) => (await s.kube.get('Deployment', name)).spec;
  const patched = (name, app) => {
    const wait = `wait { rollout = true }\ntimeouts { create = "${app.image === 'app:unready' ? '2s' : '2m'}" }`;
    return patch(s, name, 'Deployment', inPod({containers: [{name: 'app', ...app}]}), wait, name);
  };
  const [unready, ready] = [{image: 'app:unready'}, {image: 'app:2'}];
  await s.fails('apply', patched('failed', unready) + patched('killed', ready), /was not ready within 2s/);
  s.tf.write('main.tf', patched('failed', unready) + patched('killed', {...unready, workingDir: '/new'}));
  await s.tf.command('apply', ['-lock=false', '-target=kubernetes_patch.killed'], async (child) => {
    await eventually('the write', async () => (await specOf('killed')).template.spec.containers[0].workingDir);
    child.kill('SIGKILL');
  });
  s.t.deepEqual(await upgrade(s), {'kubernetes_patch.failed': 'replace', 'kubernetes_patch.killed': 'update'});

  await s.apply(patched('failed', ready) + patched('killed', ready));
  for (const name of ['failed', 'killed'])
    s.t.like((await specOf(name)).template.spec.containers[0], {image: 'app:2', workingDir: undefined});
  await s.destroy();
  s.t.deepEqual([await specOf('failed'), await specOf('killed')], [failed.spec, killed.spec]);
  s.t.notRegex(Object.keys((await s.kube.get('Deployment', 'killed')).metadata.annotations).join(), /bowline/);
});
