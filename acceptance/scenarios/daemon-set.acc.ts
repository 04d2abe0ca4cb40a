import {scenario} from '../harness/index.ts';
import {workload} from './workloads.ts';

const daemonSet = (s, strategy) =>
  'resource "terraform_data" "on_delete" { input = "OnDelete" }' +
  workload(s, 'daemon_set', {name: 'logs', top: 'wait_for_rollout = false', spec: `strategy {\n${strategy}\n}`});

const PACE = 'rolling_update { max_unavailable = "2" }';

scenario('OnDelete drops the pace that the server filled, and keeps a configured one', async (s) => {
  const after = async (strategy) => {
    await s.apply(daemonSet(s, strategy));
    return (await s.kube.get('DaemonSet', 'logs')).spec.updateStrategy;
  };
  s.t.truthy((await after('')).rollingUpdate);
  s.t.deepEqual(await after('type = "OnDelete"'), {type: 'OnDelete'});
  await after(PACE);
  s.t.like(await after(`type = "OnDelete"\n${PACE}`), {type: 'OnDelete', rollingUpdate: {maxUnavailable: 2}});
  s.t.deepEqual(await after('type = "OnDelete"'), {type: 'OnDelete'});

  await after('');
  await s.apply(daemonSet(s, 'type = terraform_data.on_delete.output'), ['-replace=terraform_data.on_delete']);
  s.t.deepEqual((await s.kube.get('DaemonSet', 'logs')).spec.updateStrategy, {type: 'OnDelete'});
});
