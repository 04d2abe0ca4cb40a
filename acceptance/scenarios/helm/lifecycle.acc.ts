import {dig} from '../../../provider/support/json.ts';
import {eventually, scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {
  ADDRESS,
  configMap,
  containerOf,
  definition,
  identityOf,
  job,
  release,
  setUp,
  statuses,
  values,
  variablesOf,
  WEB,
  writeChart,
} from './support.ts';

scenario('a release is installed, upgraded by a short plan, repaired and pruned', {simulated: true}, async (s) => {
  const hook = configMap('ran-{{ .Release.Revision }}', '{}', '{helm.sh/hook: "post-install,post-upgrade"}');
  const {helm} = await setUp(s, {...WEB, 'templates/hook.yaml': hook});
  await s.apply(release(s, `max_history = 2\n${values({extra: true})}`));
  s.t.like(s.attributes(ADDRESS), {
    id: 'shop',
    version: '1.0.0',
    status: 'deployed',
    metadata: {revision: 1, notes: 'Runs example/web:1.'},
  });
  s.t.is(dig(await s.kube.get('Deployment', 'web'), 'status', 'availableReplicas'), 1);

  const upgraded = release(s, `max_history = 2\nset = [{name = "image", value = "example/web:2"}]`);
  s.t.deepEqual((await s.printedPlan(upgraded)).changes, [
    '~ Deployment/web',
    'containers[web].image: example/web:1 -> example/web:2',
    '- ConfigMap/extra',
    '> post-upgrade hook ConfigMap/ran-2',
  ]);
  await s.applyOnly();
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['ran-1', 'ran-2']);

  await s.kube.delete('Service', 'web');
  await s.kube.patch('Deployment', 'web', {spec: {replicas: 0}});
  s.t.regex((await s.printedPlan()).text, /spec.replicas: 0 -> 1 \(drift, by kubectl-patch\)/);
  await s.apply();
  s.t.deepEqual(await namesOf(s, 'Service'), ['web']);
  s.t.deepEqual(await statuses(s), ['superseded', 'deployed'], 'a repair is no revision');

  s.tf.write('chart/values.yaml', 'debug: false');
  await s.applyOnly();
  s.t.deepEqual(await variablesOf(s), ['MODE']);
  s.t.regex(await helm('history', 'shop'), /^REVISION.*\n2\s.*superseded.*\n3\s.*deployed.*Upgrade complete\s*$/);
  await s.destroy();
  s.t.deepEqual([await statuses(s), await namesOf(s, 'Deployment'), await namesOf(s, 'Service')], [[], [], []]);
});

scenario(
  'a failed install is carried on with, and an interrupted upgrade is neither pending nor lost',
  {simulated: true},
  async (s) => {
    await setUp(s, {...WEB, 'templates/job.yaml': job('load', '{{ .Values.job | default "example/job:1" }}')});
    const failing = release(s, `wait_for_jobs = true\n${values({job: 'example/crash-7:1', extra: true})}`);
    await s.fails('apply', failing, /Job ".*\/load".*Pod load-\w+: .*7/s);
    s.t.deepEqual(await statuses(s), ['failed']);
    const service = await identityOf(s, 'Service', 'web');
    await s.apply(release(s));
    s.t.is(await identityOf(s, 'Service', 'web'), service);
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), []);

    const secret = 'set_sensitive = [{name = "mode", value = "hunter"}]';
    s.tf.write('main.tf', release(s, `${secret}\n${values({image: 'example/missing:2', extra: true})}`));
    const state = s.tf.read('terraform.tfstate');
    await s.tf.command('apply', [], (child) => {
      const isWritten = async () => dig(await containerOf(s), 'image') === 'example/missing:2';
      void eventually('the upgrade', isWritten).finally(() => child.kill('SIGINT'));
    });
    // A run that is killed saves no state.
    s.tf.write('terraform.tfstate', state);
    s.t.deepEqual(await statuses(s), ['failed', 'deployed', 'failed']);
    const {text} = await s.printedPlan(release(s));
    s.t.regex(text, /env\[MODE\].value: \(sensitive\) -> slow/);
    s.t.notRegex(text, /hunter/);
    await s.apply();
    s.t.is(dig(await containerOf(s), 'image'), 'example/web:1');
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), []);
    s.t.deepEqual(await statuses(s), ['failed', 'superseded', 'failed', 'deployed']);
  },
);

scenario('crds/ are installed before their objects, upgraded, repaired and never deleted', async (s) => {
  const [group, off] = [`${s.ns}.example.com`, `off.${s.ns}.example.com`];
  const chart = (field: string) => ({
    'Chart.yaml':
      'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: crds, version: 1.0.0}, {name: unused, version: 1.0.0, condition: unused.enabled}]',
    'values.yaml': 'unused: {enabled: false}',
    'charts/crds/Chart.yaml': 'apiVersion: v2\nname: crds\nversion: 1.0.0',
    'charts/crds/crds/queue.yaml': definition(group, field),
    'charts/unused/Chart.yaml': 'apiVersion: v2\nname: unused\nversion: 1.0.0',
    'charts/unused/crds/queue.yaml': definition(off),
    'templates/queue.yaml': `{{ if .Capabilities.APIVersions.Has "${group}/v1/Queue" }}\n{apiVersion: ${group}/v1, kind: Queue, metadata: {name: mail}, spec: {${field}: 1}}\n{{ end }}`,
  });
  await setUp(s, chart('size'), '3');
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
  await s.apply(release(s));
  s.t.falsy(await s.kube.find('CustomResourceDefinition', `queues.${off}`));

  writeChart(s.tf.path('chart'), chart('depth'));
  await s.applyOnly();
  s.t.deepEqual((await s.kube.get(`${group}/v1/Queue`, 'mail')).spec, {depth: 1});

  await s.kube.delete('CustomResourceDefinition', `queues.${group}`);
  await eventually(
    'the definition to go',
    async () => !(await s.kube.find('CustomResourceDefinition', `queues.${group}`)),
  );
  await s.apply();
  s.t.deepEqual(await statuses(s), ['superseded', 'deployed']);
  await s.destroy();
  s.t.deepEqual(await s.kube.list(`${group}/v1/Queue`), []);
});

scenario('a release plans before its cluster, its values and what it looks up exist', async (s) => {
  const lookup = `{{ required "no source" (lookup "v1" "ConfigMap" .Release.Namespace "source").data.word }}`;
  const {path} = await setUp(s, {
    'templates/a.yaml': configMap('copy', `{word: "${lookup}", late: "{{ .Values.late }}"}`),
  });
  const config = (late: string) =>
    `resource "terraform_data" "cluster" { input = ${JSON.stringify(s.tf.kubeconfig)} }
     resource "terraform_data" "late" { input = "${late}" }
     resource "kubernetes_config_map_v1" "source" {\n${s.meta('source')}\ndata = { word = "found" }\n}
     ${release(s, 'set = [{name = "late", value = terraform_data.late.output}]\ndepends_on = [kubernetes_config_map_v1.source]')}`;
  s.tf.provider(`config_path = terraform_data.cluster.output\nhelm_path = ${JSON.stringify(path)}`);
  await s.applyOnly(config('one'));
  await s.apply(config('two'));
  s.t.deepEqual((await s.kube.get('ConfigMap', 'copy')).data, {word: 'found', late: 'two'});
});

scenario("what is another's is refused, and nothing is written", async (s) => {
  const {helm} = await setUp(s, {'templates/a.yaml': configMap('a', '{by: chart}') + configMap('b')});
  await s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'a'}, data: {by: 'hand'}});
  await s.fails('apply', release(s), /ConfigMap ".*\/a" already exists.*take_ownership/s);
  s.t.deepEqual([await namesOf(s, 'ConfigMap'), await statuses(s), s.tf.instances()], [['a'], [], []]);

  await s.kube.delete('ConfigMap', 'a');
  await helm('install', 'shop', './chart');
  await s.fails('apply', undefined, /release ".*\/shop" already exists.*import/s);
  await s.apply(release(s, 'upgrade_install = true'));
  s.t.deepEqual(await statuses(s), ['deployed']);
});
