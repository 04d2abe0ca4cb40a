import {dig} from '../../../provider/support/json.ts';
import {eventually, scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {configMap, definition, hookJob, release, setUp, statuses, values, WEB, writeChart} from './support.ts';

scenario(
  'take_ownership, postrender, reuse_values, recreate_pods and cleanup_on_fail',
  {simulated: true},
  async (s) => {
    const settings = configMap('settings', '{a: "{{ .Values.a }}", b: "{{ .Values.b }}", by: chart}');
    await setUp(s, {...WEB, 'templates/more.yaml': settings + hookJob('verify', 'post-upgrade', 'example/fail:1')});
    await s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'settings'}, data: {by: 'hand'}});
    const common =
      'lint = true\nreuse_values = true\npostrender = {binary_path = "sed", args = ["s/by: chart/by: sed/"]}\n';
    await s.applyOnly(release(s, `${common}take_ownership = true\n${values({a: 1})}`));
    const [pod] = await namesOf(s, 'Pod');

    await s.apply(release(s, `${common}disable_webhooks = true\nrecreate_pods = true\n${values({b: 2})}`));
    s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {a: '1', b: '2', by: 'sed'});
    s.t.regex(pod!, /^web-/);
    await eventually('the old pod to go', async () => !(await s.kube.find('Pod', pod!)));

    await s.fails(
      'apply',
      release(s, `${common}cleanup_on_fail = true\n${values({extra: true})}`),
      /post-upgrade hook/,
    );
    s.t.deepEqual(
      [await namesOf(s, 'ConfigMap'), await statuses(s)],
      [['settings'], ['superseded', 'deployed', 'failed']],
    );
  },
);

scenario(
  "a release of a fleet sees the API that another brings in the same apply, and leaves that one's CRD",
  async (s) => {
    const group = `${s.ns}.example.com`;
    const {path} = await setUp(s, {'crds/queue.yaml': definition(group)});
    s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
    const probe = `{{ if .Capabilities.APIVersions.Has "${group}/v1" }}\n${configMap('found')}{{ end }}`;
    writeChart(s.tf.path('user'), {'templates/a.yaml': probe});
    writeChart(s.tf.path('copy'), {'crds/queue.yaml': definition(group, 'older')});
    s.tf.provider(
      `helm_path = ${JSON.stringify(path)}\ncluster {\nname = "eu"\nconfig_path = ${JSON.stringify(s.tf.kubeconfig)}\n}`,
    );
    const after = (name: string) =>
      release(s, `cluster = "eu"\nchart = "./${name}"\ndepends_on = [kubernetes_helm_release.shop]`).replaceAll(
        '"shop"',
        `"${name}"`,
      );
    const {warnings} = await s.apply(release(s, 'cluster = "eu"') + after('user') + after('copy'));
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['found']);
    s.t.regex(warnings.join(), /left as they are.*belongs to release ".*\/shop"/s);
    s.t.regex(JSON.stringify(dig(await s.kube.get('CustomResourceDefinition', `queues.${group}`), 'spec')), /"size"/);
  },
);
