import {startFront} from '../../harness/front.ts';
import {eventually, kubeconfig, scenario} from '../../harness/index.ts';
import {deployment, secret} from '../partial/fixtures.ts';
import {inPod, patch} from './patches.ts';

scenario('an update that is killed while it waits can be taken back', {simulated: true}, async (s) => {
  const made = deployment('shared');
  made.spec.template.spec = {...made.spec.template.spec, serviceAccountName: 'default'};
  const original = await s.kube.create({...made, spec: {...made.spec, replicas: 1}});
  const config = (app) =>
    patch(
      s,
      'it',
      'Deployment',
      inPod({serviceAccountName: null, containers: [{name: 'app', ...app}]}),
      'wait { rollout = true }',
    );
  const notes = ({metadata}) => Object.keys(metadata.annotations ?? {}).filter((name) => /patch/.test(name));
  await s.applyOnly(config({image: 'app:2'}));
  const {spec} = await s.kube.get('Deployment', 'shared');
  s.t.like(spec.template.spec, {serviceAccountName: undefined, serviceAccount: undefined});

  s.tf.write('main.tf', config({image: 'app:unready', workingDir: '/new'}));
  await s.tf.command('apply', ['-lock=false'], async (child) => {
    await eventually(
      'the write',
      async () => (await s.kube.get('Deployment', 'shared')).spec.template.spec.containers[0].workingDir,
    );
    child.kill('SIGKILL');
  });
  await s.apply(config({image: 'app:2'}));
  const live = await s.kube.get('Deployment', 'shared');
  s.t.deepEqual([live.spec, notes(live).length], [spec, 1]);

  await s.destroy();
  const left = await s.kube.get('Deployment', 'shared');
  s.t.deepEqual([left.spec, notes(left)], [original.spec, []]);
});

scenario('applies that never reach state lose no earlier value', async (s) => {
  const names = ['destroyed', 'reverted', 'edited', 'tainted'];
  const theirs = {a: 'theirs', b: 'theirs', gone: 'theirs'};
  for (const name of names) await s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name}, data: theirs});
  const config = (data, only = names) => only.map((name) => patch(s, name, 'ConfigMap', {data}, '', name)).join('');
  const dataOf = async (name) => (await s.kube.get('ConfigMap', name)).data;

  await s.applyOnly(config({a: 'first'}));
  await s.tf.must(['state', 'rm', ...names.map((name) => `kubernetes_patch.${name}`)]);
  await s.applyOnly(config({a: 'first'}));
  const state = s.tf.read('terraform.tfstate');
  for (const data of [
    {a: 'second', b: 'second'},
    {b: 'third', gone: null, added: 'third'},
  ]) {
    await s.applyOnly(config(data));
    s.tf.write('terraform.tfstate', state);
  }

  await s.tf.must(['taint', 'kubernetes_patch.tainted']);
  await s.apply(config({a: 'first'}, ['reverted', 'tainted']) + config({b: 'last'}, ['edited']));
  s.t.deepEqual(await Promise.all(names.map(dataOf)), [
    theirs,
    {...theirs, a: 'first'},
    {...theirs, b: 'last'},
    {...theirs, a: 'first'},
  ]);
  await s.destroy();
  for (const name of names) {
    const {data, metadata} = await s.kube.get('ConfigMap', name);
    s.t.deepEqual([data, metadata.annotations], [theirs, undefined], name);
  }
});

scenario('a run that is killed just after its write keeps the earlier values', {simulated: true}, async (s) => {
  const original = await s.kube.create({...secret('shared'), stringData: {a: 'theirs', b: 'theirs', c: 'theirs'}});
  let [writes, running] = [0];
  const front = await startFront(kubeconfig, ({method, url}) => {
    if (!running || method !== 'PATCH' || url.includes('dryRun') || ++writes !== 2) return undefined;
    running.kill('SIGKILL');
    return 'hold';
  });
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);

  // The note of a Secret's removed value goes with the second write, unless a key from state can guard it.
  for (const stringData of [
    {a: null, added: 'ours'},
    {a: 'ours', b: null},
  ]) {
    s.tf.write('main.tf', patch(s, 'it', 'Secret', {stringData}));
    const {code} = await s.tf.command('apply', ['-lock=false'], (child) => ([writes, running] = [0, child]));
    running = undefined;
    s.t.not(code, 0);
    await s.apply();
  }
  s.t.deepEqual((await s.kube.get('Secret', 'shared')).data, {a: btoa('ours'), c: btoa('theirs')});
  await s.destroy();
  const {data, metadata} = await s.kube.get('Secret', 'shared');
  s.t.deepEqual([data, metadata.annotations], [original.data, undefined]);
});

scenario('what the server removed in answer to a patch comes back, as far as it can', async (s) => {
  const service = (name, spec) => s.kube.create({apiVersion: 'v1', kind: 'Service', metadata: {name}, spec});
  const exposed = {type: 'NodePort', externalTrafficPolicy: 'Local', ports: [{port: 80}]};
  const [shared, robbed] = [await service('shared', exposed), await service('robbed', exposed)];
  const config = (metadata) =>
    ['shared', 'robbed'].map((name) => patch(s, name, 'Service', {metadata, spec: {type: 'ClusterIP'}}, '', name));
  await s.applyOnly(config({labels: {a: 'b'}}).join(''));
  await s.applyOnly(config(undefined).join(''));
  s.t.like((await s.kube.get('Service', 'shared')).spec, {type: 'ClusterIP', externalTrafficPolicy: undefined});

  await service('rival', {type: 'NodePort', ports: robbed.spec.ports});
  const {warnings} = await s.try('destroy');
  s.t.deepEqual((await s.kube.get('Service', 'shared')).spec, shared.spec);
  s.t.like((await s.kube.get('Service', 'robbed')).spec, {type: 'NodePort', externalTrafficPolicy: 'Local'});
  s.t.like(
    warnings.map((text) => /Not all of Service "\S+\/(\w+)"[^]*removed (\S+) in answer/.exec(text)?.slice(1)),
    [['robbed', 'spec.ports[80/TCP].nodePort']],
  );
});
