import {mkdirSync} from 'node:fs';
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {startFront} from '../../harness/front.ts';
import {kubeconfig, scenario} from '../../harness/index.ts';
import {claim, configMap, namesOf, objectIn} from '../objects.ts';
import {queue, queueDefinition, queueKind} from '../queues.ts';
import {bundle, job, workload} from './bundles.ts';

scenario(
  'a bundle is installed in order with one watch a kind, and a destroy leaves nothing',
  {simulated: true},
  async (s) => {
    const home = `${s.ns}-home`;
    const after = {annotations: {'config.kubernetes.io/depends-on': `batch/namespaces/${home}/Job/migrate`}};
    const objects = [
      queue(s, {depth: 3})('mail'),
      configMap(s, {}, after)('migrated'),
      ...['a', 'b', 'c'].map((name) => workload(name)),
      job('migrate', 'app:1'),
      claim(s, '1Gi', {storageClassName: 'standard-rwo'})('unused'),
      {apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'default'}, automountServiceAccountToken: false},
      queueDefinition(s, {depth: {type: 'integer'}}),
      {apiVersion: 'v1', kind: 'Namespace', metadata: {name: home}},
    ];
    const config = bundle(s, objects).replace(`namespace = "${s.ns}"`, `namespace = "${home}"`);
    s.tf.provider('');
    s.t.deepEqual(await s.plan(config), {'kubernetes_bundle.shop': 'create'}, 'it plans without a cluster');

    const front = await startFront(kubeconfig);
    s.t.teardown(front.close);
    s.tf.provider(`host = "${front.url}"`);
    await s.apply(undefined, ['-parallelism=1']);
    s.t.is(front.requests.filter((line) => /deployments\?.*watch=true/.test(line)).length <= 1, true);
    s.t.is((await s.kube.get('Deployment', 'c', home)).status.availableReplicas, 1);
    s.t.is((await s.kube.get(queueKind(s), 'mail')).spec.depth, 3);
    const [done, next] = [await s.kube.get('Job', 'migrate', home), await s.kube.get('ConfigMap', 'migrated')];
    s.t.true(Number(done.metadata.resourceVersion) < Number(next.metadata.resourceVersion), 'depends-on is honoured');

    front.requests.length = 0;
    const {errors, warnings} = await s.try('destroy');
    s.t.deepEqual(errors, []);
    s.t.regex(warnings.join(), /Deleting PersistentVolumeClaim "\S+unused" deletes data/);
    const deleted = front.requests.flatMap((line) => /^DELETE .*\/(\w+)\/[^/]+$/.exec(line)?.[1] ?? []);
    const order = ['queues', 'customresourcedefinitions', 'deployments', 'persistentvolumeclaims', 'namespaces'];
    s.t.deepEqual([...new Set(deleted.filter((plural) => order.includes(plural)))], order);
    s.t.is(await s.kube.find('Namespace', home), undefined);
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), []);
  },
);

scenario("a write waits for the bundle's own webhook, and holds back no later stage", {simulated: true}, async (s) => {
  const webhook = (failurePolicy, label) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: {name: `${s.ns}-${label}`},
    webhooks: [
      {
        name: 'guard.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        failurePolicy,
        clientConfig: {service: {namespace: s.ns, name: 'guard'}},
        namespaceSelector: {matchLabels: {'kubernetes.io/metadata.name': s.ns}},
        rules: [{apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['configmaps', 'secrets']}],
        objectSelector: {matchExpressions: [{key: `applyset.kubernetes.io/${label}`, operator: 'Exists'}]},
      },
    ],
  });
  const guarded = objectIn(s, 'v1', 'Secret', {});
  await s.applyOnly(bundle(s, [webhook('Fail', 'part-of')]));
  const failure = await s.fails(
    'apply',
    bundle(s, [webhook('Fail', 'id'), webhook('Fail', 'part-of'), guarded('late')], 'timeouts {\nupdate = "8s"\n}'),
    /Cannot create Secret "\S+late" from shop.json, document 3/,
  );
  s.t.regex(failure, /failed calling webhook "guard.example.com"/);
  // By now the inventory is guarded too.
  await s.apply(bundle(s, [webhook('Ignore', 'id'), webhook('Ignore', 'part-of'), guarded('late')]));
  s.t.deepEqual(await namesOf(s, 'Secret'), ['late']);
});

scenario('a definition loses a version while its objects move to the next, in one apply', async (s) => {
  const release = (versions) =>
    bundle(s, [
      queueDefinition(s, {depth: {type: 'integer'}}, versions),
      queue(s, {depth: versions.length}, versions[0])('mail'),
    ]);
  await s.applyOnly(release(['v1alpha1', 'v1']));
  const {uid} = (await s.kube.get(queueKind(s), 'mail')).metadata;
  await s.apply(release(['v1']));
  s.t.like(await s.kube.get(queueKind(s), 'mail'), {metadata: {uid}, spec: {depth: 1}});
});

scenario('an overlay is rendered by kustomize or kubectl, and a missing program is named', async (s) => {
  mkdirSync(s.tf.path('overlay'));
  const overlay = (mode) =>
    s.tf.write('overlay/kustomization.yaml', `configMapGenerator:\n- name: settings\n  literals: [mode=${mode}]\n`);
  const config = `resource "kubernetes_bundle" "shop" {
    name = "shop"
    namespace = "${s.ns}-new"
    create_namespace = true
    kustomize = "overlay"
  }`;
  s.t.teardown(() => s.kube.delete('Namespace', `${s.ns}-new`));
  const using = (program) => s.tf.provider(`config_path = "${kubeconfig}"\nkustomize_path = "${program}"`);
  const modes = async () =>
    (await s.kube.client.getJson(`/api/v1/namespaces/${s.ns}-new/configmaps`, s.kube.options)).items.flatMap(
      ({data}) => data.mode ?? [],
    );

  overlay('slow');
  using('./nothing');
  await s.fails('plan', config, /kustomize_path is .\/nothing, and there is no such program/);
  using(await resolveTool('kustomize'));
  await s.applyOnly();
  using(await resolveTool('kubectl'));
  await s.expectNoChanges();
  overlay('fast');
  await s.applyOnly();
  s.t.deepEqual(await modes(), ['fast']);
});
