import {startFront} from '../../harness/front.ts';
import {kubeconfig, scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {claim, configMap, namesOf} from '../objects.ts';
import {bundle, uidOf, workload} from './bundles.ts';

const variables = (...names) => ({env: names.map((name) => ({name, value: 'on'}))});

scenario(
  'what exists is refused untouched, or adopted without a rollout, and a dropped field then leaves',
  async (s) => {
    const web = (name, ...names) => ({
      ...workload(name, variables(...names), {replicas: 0}),
      metadata: {name, namespace: s.ns},
    });
    await s.kube.create(web('by-kubectl', 'MODE', 'DEBUG'), 'kubectl-client-side-apply');
    const restarted = {'kubectl.kubernetes.io/restartedAt': 'earlier'};
    await s.kube.patch(
      'Deployment',
      'by-kubectl',
      {spec: {template: {metadata: {annotations: restarted}}}},
      'kubectl-rollout',
    );
    await s.applyOnly(manifest('web', web('by-manifest', 'MODE', 'DEBUG')));
    s.tf.remove('terraform.tfstate');
    const look = async () =>
      (await s.kube.list('Deployment')).map(({metadata, spec}) => [metadata.uid, metadata.generation, spec.template]);
    const before = await look();

    const config = (more, ...names) =>
      bundle(s, [configMap(s, {})('first'), web('by-kubectl', ...names), web('by-manifest', ...names)], more);
    await s.fails('apply', config('', 'MODE', 'DEBUG'), /2 objects already exist[^]*by-kubectl[^]*adopt = true/);
    s.t.deepEqual([await namesOf(s, 'ConfigMap'), s.tf.instances()], [[], []]);

    const {warnings} = await s.apply(config('adopt = true', 'MODE', 'DEBUG'));
    s.t.regex(warnings.join(), /will be adopted[^]*by-manifest/);
    s.t.deepEqual(await look(), before);
    await s.applyOnly(config('', 'MODE'));
    for (const {spec} of await s.kube.list('Deployment'))
      s.t.deepEqual(spec.template.spec.containers[0].env, variables('MODE').env);
  },
);

scenario("pruning and a destroy spare what is kept or another bundle's, and pruning spares data", async (s) => {
  const kept = configMap(s, {}, {annotations: {'helm.sh/resource-policy': 'keep'}})('kept');
  const [stays, goes, moves] = ['stays', 'goes', 'moves'].map(configMap(s, {}));
  const data = claim(s, '1Gi')('data');
  await s.applyOnly(bundle(s, [stays, goes, moves, kept, data], 'wait = false'));
  const uids = [await uidOf(s, 'ConfigMap', 'moves'), await uidOf(s, 'PersistentVolumeClaim', 'data')];

  const other = () => bundle(s, [moves], 'adopt = true', 'other');
  const {warnings} = await s.apply(other() + bundle(s, [stays, kept], 'depends_on = [kubernetes_bundle.other]'));
  s.t.regex(warnings.join(), /left behind[^]*PersistentVolumeClaim "\S+", since it may hold data/);
  s.t.deepEqual([await uidOf(s, 'ConfigMap', 'moves'), await uidOf(s, 'PersistentVolumeClaim', 'data')], uids);
  s.t.is(await uidOf(s, 'ConfigMap', 'goes'), undefined);

  await s.applyOnly(other() + bundle(s, [stays, kept, data], 'wait = false'));
  const {metadata} = await s.kube.get('PersistentVolumeClaim', 'data');
  s.t.deepEqual([metadata.uid, Object.keys(metadata.labels)], [uids[1], ['applyset.kubernetes.io/part-of']]);
  const pruned = await s.applyOnly(other() + bundle(s, [stays, kept], 'prune_data = true'));
  s.t.regex(pruned.warnings.join(), /Deleting PersistentVolumeClaim "\S+" deletes data/);
  s.t.deepEqual(await namesOf(s, 'PersistentVolumeClaim'), []);

  await s.applyOnly(other());
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['bowline-bundle-other', 'kept', 'moves']);
});

scenario(
  'an object that appears after the check is refused, and one whose answer was lost is not',
  {simulated: true},
  async (s) => {
    await s.kube.create(configMap(s, {mode: 'theirs'})('theirs'));
    const seen = new Set();
    const front = await startFront(kubeconfig, ({method, url}) => {
      const request = `${method} ${url.split('?')[0].split('/').at(-1)}`;
      if (seen.has(request) || !seen.add(request)) return undefined;
      return {'GET theirs': 'not found', 'PATCH ours': 'lose answer'}[request];
    });
    s.t.teardown(front.close);
    s.tf.provider(`host = "${front.url}"`);
    const repeated = workload('web', {env: [...variables('A').env, ...variables('A').env]}, {replicas: 0});
    const errors = await s.fails(
      'apply',
      bundle(s, ['ours', 'theirs'].map(configMap(s, {mode: 'ours'}))),
      /"\S+theirs" already exists/,
    );
    s.t.notRegex(errors, /\/ours/);
    s.t.deepEqual((await s.kube.get('ConfigMap', 'theirs')).data, {mode: 'theirs'});
    await s.apply(bundle(s, [configMap(s, {mode: 'ours'})('ours'), repeated]));
    await s.destroy();
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['theirs']);
  },
);

scenario('a finished bundle of the same name is refused, and its import writes no object', async (s) => {
  const config = bundle(s, [configMap(s, {token: 'open-sesame'})('settings'), workload('web', {}, {replicas: 0})]);
  await s.applyOnly(config);
  const versions = async () => [
    (await s.kube.get('ConfigMap', 'settings')).metadata.resourceVersion,
    (await s.kube.get('Deployment', 'web')).metadata.generation,
  ];
  const before = await versions();
  s.tf.remove('terraform.tfstate');
  await s.fails('apply', undefined, /bundle "\S+shop" already exists[^]*import \{/);

  s.tf.write('import.tf', `import {\nto = kubernetes_bundle.shop\nid = "${s.ns}/shop"\n}`);
  s.t.notRegex(await s.tf.must(['plan', '-no-color']), /open-sesame|^ +[-+~] "(data|spec)\./m);
  await s.apply();
  s.t.deepEqual(await versions(), before);
  s.tf.remove('import.tf');
});
