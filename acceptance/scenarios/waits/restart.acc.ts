import {scenario} from '../../harness/index.ts';
import {deployment, manifest} from '../manifest/manifests.ts';
import {workload} from '../workloads.ts';

const restart = (s, name, kind, target, more = '') =>
  `action "kubernetes_rollout_restart" "${name}" {\nconfig {\nkind = "${kind}"\n${s.meta(target)}\n${more}\n}\n}\n`;

const trigger = (input, ...names) => `resource "terraform_data" "trigger" {
  input = "${input}"
  lifecycle {
    action_trigger {
      events = [after_update]
      actions = [${names.map((name) => `action.kubernetes_rollout_restart.${name}`)}]
    }
  }
}\n`;

scenario(
  'a restart replaces the pods, reports progress and causes no diff',
  {simulated: true, cli: 'terraform'},
  async (s) => {
    s.tf.provider(`config_path = ${JSON.stringify(s.tf.kubeconfig)}\nshow_foreign_changes = true`);
    const config = (input) =>
      manifest('web', deployment(s.ns), 'wait { rollout = true }') +
      workload(s, 'stateful_set', {name: 'db', spec: 'service_name = "db"'}) +
      restart(s, 'web', 'Deployment', 'web') +
      restart(s, 'db', 'StatefulSet', 'db') +
      restart(s, 'absent', 'DaemonSet', 'absent') +
      trigger(input, 'web', 'db');
    const pods = async () =>
      (await s.kube.list('Pod')).filter(({metadata}) => !metadata.deletionTimestamp).map(({metadata}) => metadata.uid);
    await s.applyOnly(config('one'));
    const before = await pods();

    const {stdout} = await s.apply(config('two'));
    for (const kind of ['Deployment', 'StatefulSet']) s.t.regex(stdout, RegExp(`${kind} \\S+: it is rolled out`));
    const after = await pods();
    s.t.deepEqual([before.length, after.length, after.filter((uid) => before.includes(uid))], [2, 2, []]);

    const invoke = async (name) =>
      (await s.try('apply', undefined, [`-invoke=action.kubernetes_rollout_restart.${name}`])).errors.join();
    s.t.regex(await invoke('absent'), /Cannot restart DaemonSet .*no such object/);
    await s.kube.patch('Deployment', 'web', {spec: {paused: true}});
    s.t.regex(await invoke('web'), /It is paused/);
    await s.kube.patch('StatefulSet', 'db', {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}});
    s.t.regex(await invoke('db'), /partition holds back every replica/);
  },
);
