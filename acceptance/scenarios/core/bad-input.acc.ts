import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {run} from '../../../test-cluster/tools/run.ts';
import {packageInMirror} from '../../harness/environment.ts';
import {scenario} from '../../harness/index.ts';
import {configMap, deployment} from '../workloads.ts';

scenario('an invalid name, quantity, mode and enum each fail at their attribute', {everyLaunch: true}, async (s) => {
  const config = deployment(s, {
    container: 'image_pull_policy = "Sometimes"\nresources {\nlimits = { memory = "lots" }\n}',
    pod: 'volume {\nname = "v"\nsecret {\ndefault_mode = "644"\n}\n}',
  });
  const errors = await s.fails('plan', config + configMap(s, '', 'Not_A_Name'), /Invalid value/);
  for (const pattern of [
    /metadata\[0\]\.name must be .*\nat: name = "Not_A_Name"/,
    /limits\["memory"\] must be a quantity.*\nat: limits/,
    /default_mode must be an octal mode.*\nat: default_mode = "644"/,
    /image_pull_policy must be one of "Always".*\nat: image_pull_policy/,
  ])
    s.t.regex(errors, pattern);
});

scenario('an object that exists is refused untouched, and one deleted outside is planned anew', async (s) => {
  const theirs = await s.kube.create({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {name: 'settings'},
    data: {theirs: '1'},
  });
  await s.fails(
    'apply',
    configMap(s, 'data = { ours = "1" }'),
    new RegExp(`already exists.*import {.*id = "${s.ns}/settings"`, 's'),
  );
  s.t.deepEqual(await s.kube.get('ConfigMap', 'settings'), theirs);
  s.t.deepEqual(s.tf.instances(), []);

  await s.kube.delete('ConfigMap', 'settings');
  await s.apply();
  await s.kube.delete('ConfigMap', 'settings');
  s.t.deepEqual((await s.apply()).actions, {'kubernetes_config_map_v1.settings': 'create'});
});

scenario('with no cluster configured a new object plans, and the apply says what to set', async (s) => {
  s.tf.provider('');
  s.t.deepEqual(await s.plan(configMap(s)), {'kubernetes_config_map_v1.settings': 'create'});
  await s.fails('apply', undefined, /config_path.*host/s);
});

scenario('a malformed import id shows the right form, and newer state is refused untouched', async (s) => {
  await s.fails(
    'plan',
    `${configMap(s)}import {\nto = kubernetes_config_map_v1.settings\nid = "settings"\n}`,
    /"NAMESPACE\/NAME"/,
  );

  await s.applyOnly(configMap(s));
  const current = s.tf.read('terraform.tfstate');
  for (const change of [{schema_version: 7}, {private: btoa('{"bowline/v2":""}')}]) {
    const state = JSON.parse(current);
    Object.assign(state.resources[0].instances[0], change);
    s.tf.write('terraform.tfstate', JSON.stringify(state));
    await s.fails('apply', undefined, /newer (release|provider)/);
    s.t.deepEqual(
      JSON.parse(s.tf.read('terraform.tfstate')).resources[0].instances[0].attributes,
      state.resources[0].instances[0].attributes,
    );
  }
  s.tf.write('terraform.tfstate', current);
});

scenario('run by hand, the executable says what it is', async (s) => {
  const executable = join(
    packageInMirror,
    readdirSync(packageInMirror).find((name) => name.startsWith('terraform-provider-')),
  );
  const [bare, help] = [await run(executable, []), await run(executable, ['--help'])];
  s.t.like(bare, {code: 1, stdout: ''});
  s.t.regex(bare.stderr, /a Kubernetes provider/);
  s.t.deepEqual(help, {code: 0, stdout: bare.stderr, stderr: ''});
});
