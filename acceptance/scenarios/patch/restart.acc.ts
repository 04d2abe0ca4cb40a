// The manual's restart for OpenTofu, which has no actions.
import {scenario} from '../../harness/index.ts';
import {configMap, deployment} from '../workloads.ts';
import {patch} from './patches.ts';

scenario('a patch restarts a workload when its settings change', {simulated: true, cli: 'tofu'}, async (s) => {
  const annotations = {'example.com/settings': '${sha256(jsonencode(kubernetes_config_map_v1.settings.data))}'};
  const more = 'restore = false\nwait { rollout = true }\ndepends_on = [kubernetes_deployment_v1.web]';
  const restart = patch(s, 'restart', 'Deployment', {spec: {template: {metadata: {annotations}}}}, more, 'web');
  const application = (level) => deployment(s) + configMap(s, `data = { level = "${level}" }`);
  const rollouts = async () => (await s.kube.list('apps/v1/ReplicaSet')).length;

  await s.apply(application('info') + restart);
  s.t.is(await rollouts(), 2);
  await s.apply(application('debug') + restart);
  s.t.is(await rollouts(), 3);

  const {template} = (await s.kube.get('Deployment', 'web')).spec;
  await s.apply(application('debug'));
  s.t.deepEqual((await s.kube.get('Deployment', 'web')).spec.template, template);
});
