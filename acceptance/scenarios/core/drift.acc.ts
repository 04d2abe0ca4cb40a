import {scenario} from '../../harness/index.ts';
import {configMap, deployment, DEPLOYMENT} from '../workloads.ts';

const podSpec = async (s) => (await s.kube.get('Deployment', 'web')).spec.template.spec;
const editPod = (s, change, manager?) =>
  s.kube.edit('Deployment', 'web', (object) => change(object.spec.template.spec), manager);

scenario(
  'what Autopilot adds or raises is no diff, is told once, and survives an update',
  {autopilot: true},
  async (s) => {
    const config = (image) =>
      deployment(s, {image, container: 'resources {\nrequests = { cpu = "10m", memory = "128Mi" }\n}'});
    const first = await s.apply(config('app:1'));
    s.t.regex(first.warnings.join(), /changed a value.*requests\[cpu\].*"50m"/s);

    s.t.deepEqual(await s.changedLines(config('app:2')), ['~ image = "app:1" -> "app:2"']);
    s.t.deepEqual((await s.apply()).warnings, []);
    const {containers, tolerations} = await podSpec(s);
    s.t.like(containers[0], {image: 'app:2', resources: {requests: {cpu: '50m'}}});
    s.t.is(tolerations.length, 1);

    await editPod(s, (pod) => (pod.containers[0].securityContext.runAsUser = 0));
    s.t.deepEqual(await s.plan(), {[DEPLOYMENT]: 'update'}, 'a hand edit inside an injected block still shows');
    await s.apply();
    s.t.is((await podSpec(s)).containers[0].securityContext.runAsUser, undefined);
  },
);

scenario('hand edits show and are undone, in server-filled fields too', async (s) => {
  await s.apply(deployment(s, {container: 'env {\nname = "MODE"\nvalue = "live"\n}'}));
  const before = await podSpec(s);
  await editPod(s, (pod) => {
    Object.assign(pod, {automountServiceAccountToken: false, serviceAccountName: 'admin'});
    Object.assign(pod.containers[0], {image: 'app:hotfix', resources: {limits: {cpu: '1'}}});
    pod.containers[0].env.unshift({name: 'DEBUG', value: '1'});
  });
  await s.tf.must(['apply', '-refresh-only', '-auto-approve']);
  await s.apply();
  s.t.deepEqual(await podSpec(s), before);
});

scenario(
  "a controller's additions are silent and kept, unless they touch security or the provider is told to show them",
  async (s) => {
    await s.apply(deployment(s));
    await editPod(s, (pod) => (pod.containers[0].env = [{name: 'TRACE', value: 'on'}]), 'tracer');
    await s.kube.patch(
      'Deployment',
      'web',
      {spec: {replicas: 4, template: {metadata: {annotations: {'kubectl.kubernetes.io/restartedAt': 'now'}}}}},
      'kubectl-rollout',
    );
    await s.expectNoChanges();

    await editPod(s, (pod) => pod.containers.unshift({name: 'miner', image: 'miner:1'}), 'intruder');
    await s.apply(deployment(s, {image: 'app:2'}));
    const {spec} = await s.kube.get('Deployment', 'web');
    s.t.like(spec, {replicas: 4, template: {metadata: {annotations: {'kubectl.kubernetes.io/restartedAt': 'now'}}}});
    s.t.deepEqual(
      spec.template.spec.containers.map(({image, env}) => [image, env]),
      [['app:2', [{name: 'TRACE', value: 'on'}]]],
    );

    s.tf.provider(`config_path = "${s.tf.kubeconfig}"\nshow_foreign_changes = true`);
    await s.apply();
    s.t.is((await podSpec(s)).containers[0].env, undefined);
  },
);

scenario('a selector and data come back whole, while ignored and foreign labels stay', async (s) => {
  s.tf.provider(`config_path = "${s.tf.kubeconfig}"\nignore_labels = ["(?i)^COST/"]`);
  const service = `resource "kubernetes_service_v1" "web" {\n${s.meta('web')}\nspec {\nselector = { app = "web" }\nport {\nport = 80\n}\n}\n}`;
  await s.apply(configMap(s, 'data = { mode = "live" }') + service);
  await s.kube.patch('Service', 'web', {metadata: {labels: {mesh: 'on'}}}, 'mesh');
  await s.kube.patch('ConfigMap', 'settings', {metadata: {labels: {'cost/centre': 'a'}}});
  await s.expectNoChanges();

  await s.kube.patch('Service', 'web', {spec: {selector: {track: 'canary'}}}, 'mesh');
  await s.kube.patch('ConfigMap', 'settings', {data: {stray: '1'}}, 'operator');
  await s.apply();
  const [live, settings] = [await s.kube.get('Service', 'web'), await s.kube.get('ConfigMap', 'settings')];
  s.t.deepEqual([live.spec.selector, live.metadata.labels], [{app: 'web'}, {mesh: 'on'}]);
  s.t.deepEqual([settings.data, settings.metadata.labels], [{mode: 'live'}, {'cost/centre': 'a'}]);
});
