import {execFileSync} from 'node:child_process';
import {startFront} from '../../harness/front.ts';
import {eventually, kubeconfig, scenario} from '../../harness/index.ts';
import {configMap, namesOf} from '../objects.ts';
import {bundle, job, uidOf, workload} from './bundles.ts';

scenario('a failed create is resumed, and a failed update prunes nothing', {simulated: true}, async (s) => {
  const [settings, old] = ['settings', 'old'].map(configMap(s, {}));
  const uids = async () => [await uidOf(s, 'ConfigMap', 'settings'), await uidOf(s, 'Deployment', 'web')];
  const first = [
    configMap(s, {})('dropped'),
    settings,
    old,
    workload('web', {env: [{name: 'DEBUG', value: 'on'}]}),
    job('migrate', 'fail:1'),
  ];
  await s.fails('apply', bundle(s, first), /Job "\S+migrate" failed[^]*BackoffLimitExceeded/);
  const before = await uids();
  await s.kube.delete('ConfigMap', 'bowline-bundle-shop');

  const {actions, warnings} = await s.applyOnly(bundle(s, [settings, old, workload('web'), job('migrate', 'app:1')]));
  s.t.deepEqual(actions, {'kubernetes_bundle.shop': 'replace'});
  s.t.regex(warnings.join(), /is unfinished: .* nothing is torn down[^]*prunes[^]*ConfigMap "\S+dropped"/);
  s.t.deepEqual(await uids(), before);
  s.t.is((await s.kube.get('Deployment', 'web')).spec.template.spec.containers[0].env, undefined);

  const broken = bundle(s, [settings, workload('web', {image: 'missing:1'})], 'timeouts {\nupdate = "8s"\n}');
  await s.fails('apply', broken, /Deployment "\S+web" was not ready within 8s[^]*replica/);
  s.t.truthy(await uidOf(s, 'ConfigMap', 'old'));
  await s.apply(bundle(s, [settings, workload('web', {image: 'app:2'})]));
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['bowline-bundle-shop', 'settings']);
  s.t.deepEqual(await uids(), before);
});

scenario('what a killed apply wrote is found again, whatever the input is by then', {simulated: true}, async (s) => {
  let [holding, held] = [false, false];
  const front = await startFront(kubeconfig, ({method, url}) =>
    holding && method !== 'GET' && url.includes('/deployments') ? ((held = true), 'hold') : undefined,
  );
  s.t.teardown(front.close);
  s.tf.provider(`host = "${front.url}"`);
  async function killedAtTheWorkload(objects) {
    s.tf.write('main.tf', bundle(s, objects));
    [holding, held] = [true, false];
    let terraform = 0;
    const applying = s.tf.command('apply', [], (child) => (terraform = child.pid));
    await eventually('the write of the workload', async () => held);
    for (const pid of execFileSync('pgrep', ['-P', String(terraform)], {encoding: 'utf8'})
      .trim()
      .split('\n'))
      process.kill(Number(pid), 'SIGKILL');
    s.t.is((await applying).code, 1);
    holding = false;
  }
  const web = (image) => workload('web', {image}, {replicas: 0});
  const wanted = [configMap(s, {mode: 'slow'})('settings'), web('app:1')];
  const further = (name, image) => [
    configMap(s, {mode: 'fast', extra: 'x'})('settings'),
    configMap(s, {})(name),
    web(image),
  ];

  await killedAtTheWorkload(further('stray', 'app:1'));
  const uid = await uidOf(s, 'ConfigMap', 'settings');
  await s.fails('apply', bundle(s, [configMap(s, {})('unrelated')]), /bundle "\S+shop" already exists/);
  for (const next of [() => killedAtTheWorkload(further('another', 'app:2')), async () => {}]) {
    s.t.notRegex((await s.printedPlan(bundle(s, wanted))).text, /"fast"/, 'it might have been sensitive');
    await s.apply();
    s.t.like(await s.kube.get('ConfigMap', 'settings'), {metadata: {uid}});
    s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {mode: 'slow'});
    s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['bowline-bundle-shop', 'settings']);
    await next();
  }
  await s.destroy();
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), []);
});
