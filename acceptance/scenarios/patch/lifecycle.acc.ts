import {eventually, scenario} from '../../harness/index.ts';
import {definition, manifest} from '../manifest/manifests.ts';
import {configMap, deployment, secret} from '../partial/fixtures.ts';
import {inPod, patch} from './patches.ts';

const dataOf = async (s) => (await s.kube.get('ConfigMap', 'shared')).data;
const managers = ({metadata}) =>
  metadata.managedFields.map(({manager}) => manager).filter((name) => /patch/.test(name));

scenario('patches show what they overwrite, undo drift, and leave the object as it was', async (s) => {
  const original = await s.kube.create(deployment('shared'), 'cloud');
  const containers = [
    {name: 'app', image: 'app:2', resources: {limits: {cpu: 0.5}}, env: [{name: 'THEIRS', $patch: 'delete'}]},
    {name: 'sidecar', image: 'sidecar:1', ports: [{containerPort: '53'}], readinessProbe: {tcpSocket: {port: 53}}},
  ];
  const other = patch(
    s,
    'other',
    'Deployment',
    inPod({serviceAccountName: 'dns', tolerations: [{operator: 'Exists'}]}),
  );
  const config = other + patch(s, 'it', 'Deployment', inPod({containers, initContainers: null}));
  const {warnings} = await s.apply(config);
  s.t.regex(
    warnings.join(),
    /env\[THEIRS\] = .*"\(hidden\)".*\n.*\[app\]\.image = "app:1"\n.*initContainers = .*setup:1/,
  );
  const {spec} = (await s.kube.get('Deployment', 'shared')).spec.template;
  s.t.like(spec, {serviceAccountName: 'dns', initContainers: undefined});
  s.t.like(spec.containers, [
    {image: 'app:2', env: undefined, resources: {limits: {cpu: '500m'}}},
    {name: 'proxy'},
    {name: 'sidecar', ports: [{containerPort: 53, protocol: 'TCP'}]},
  ]);

  await s.kube.edit('Deployment', 'shared', (it) => (it.spec.template.spec.containers[0].image = 'app:3'), 'cloud');
  s.t.deepEqual(await s.changedLines(), ['~ image = "app:3" -> "app:2"', '~ tracking = (sensitive value)']);
  await s.apply();

  await s.destroy();
  const live = await s.kube.get('Deployment', 'shared');
  original.spec.template.spec.containers[0].image = 'app:3';
  s.t.deepEqual(live.spec, original.spec);
  s.t.deepEqual(managers(live), []);
});

scenario('a patch hands its earlier values on when it is replaced, renamed or split', async (s) => {
  await s.kube.create({...configMap('shared'), data: {a: 'theirs', b: 'theirs', gone: 'theirs'}});
  const data = {a: 'ours', b: 'ours', gone: null, added: 'ours'};
  const first = 'lifecycle { create_before_destroy = true }';
  await s.applyOnly(patch(s, 'one', 'ConfigMap', {data}, first));
  await s.apply(undefined, ['-replace=kubernetes_patch.one']);
  await s.apply(patch(s, 'renamed', 'ConfigMap', {data}));
  s.t.deepEqual(await dataOf(s), {a: 'ours', b: 'ours', added: 'ours'});

  const split = patch(s, 'split', 'ConfigMap', {data: {b: 'split', gone: null}});
  await s.fails('plan', patch(s, 'renamed', 'ConfigMap', {data}) + split, /Two patches set one field.*data\.b/);
  await s.apply(patch(s, 'renamed', 'ConfigMap', {data: {a: 'ours', added: 'ours'}}) + split);
  s.t.deepEqual(await dataOf(s), {a: 'ours', b: 'split', added: 'ours'});

  await s.destroy();
  const live = await s.kube.get('ConfigMap', 'shared');
  s.t.deepEqual(live.data, {a: 'theirs', b: 'theirs', gone: 'theirs'});
  s.t.deepEqual([live.metadata.annotations, managers(live)], [undefined, []]);
});

scenario('a saved plan meets a newer value, and a Secret shows none', async (s) => {
  await s.kube.create({...secret('shared'), stringData: {key: 'first-secret', other: 'other-secret'}});
  const config = patch(s, 'it', 'Secret', {stringData: {key: '${local.key}'}, data: {other: null}});
  s.tf.write('main.tf', `locals { key = sensitive("our-secret") }\n${config}`);
  let said = await s.tf.must(['plan', '-no-color', '-out=saved']);
  s.t.regex(said, /data\.key = \(sensitive value\)/);
  await s.kube.patch('Secret', 'shared', {stringData: {key: 'newer-secret'}});
  said += await s.tf.must(['apply', '-no-color', 'saved']);
  s.t.deepEqual((await s.kube.get('Secret', 'shared')).data, {key: btoa('our-secret')});

  await s.kube.patch('Secret', 'shared', {stringData: {other: 'back-secret'}});
  said += await s.tf.must(['destroy', '-no-color', '-auto-approve']);
  s.t.deepEqual((await s.kube.get('Secret', 'shared')).data, {key: btoa('newer-secret'), other: btoa('back-secret')});
  for (const word of ['first', 'other', 'our', 'newer', 'back'].map((start) => `${start}-secret`))
    s.t.false(said.includes(word) || said.includes(btoa(word)), word);
});

scenario('free text that someone else wrote is not printed, and its placeholder is never written', async (s) => {
  await s.kube.create({...configMap('shared'), data: {mode: 'first-unknown'}});
  const config = (more = '', data = {}) => patch(s, 'it', 'ConfigMap', {data: {mode: 'ours', ...data}}, more);
  const {stdout, warnings} = await s.applyOnly(config());
  s.t.regex(warnings.join(), /data\.mode = \(hidden\)/);
  s.t.notRegex(stdout, /first-unknown/);

  await s.kube.patch('ConfigMap', 'shared', {data: {mode: 'second-unknown'}});
  s.t.is((await s.changedLines())[0], '~ mode = "(hidden)" -> "ours"');
  await s.applyOnly(config('force = true\nlifecycle { ignore_changes = [patch.data.mode] }', {added: 'ours'}));
  s.t.deepEqual(await dataOf(s), {mode: 'second-unknown', added: 'ours'});
});

scenario('a patch is planned before its kind exists, and follows an object that is made anew', async (s) => {
  const group = `${s.ns}.example.com`;
  const kind = `${group}/v1/Queue`;
  const routes = {
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['topic'],
    items: {type: 'object', required: ['topic'], properties: {topic: {type: 'string'}, weight: {type: 'integer'}}},
  };
  const queue = {
    apiVersion: `${group}/v1`,
    kind: 'Queue',
    metadata: {name: 'shared', namespace: s.ns},
    spec: {routes: [{topic: 'a', weight: 1}, {topic: 'b'}]},
  };
  const config = (route) =>
    manifest('definition', definition(group, {type: 'object', properties: {routes}})) +
    'resource "terraform_data" "weight" { input = 7 }\n' +
    patch(s, 'it', kind, {spec: {routes: [{topic: 'b', ...route}]}});
  const weight = '${terraform_data.weight.output}';
  s.tf.provider('config_path = "not-written-yet"');
  s.t.is((await s.plan(config({weight})))['kubernetes_patch.it'], 'create');
  s.tf.provider(`config_path = ${JSON.stringify(s.tf.kubeconfig)}`);
  const made = eventually('the kind', () => s.kube.create(queue).catch(() => undefined));
  await s.apply(config({weight}));
  await made;
  const patched = [queue.spec.routes[0], {topic: 'b', weight: 7}];
  s.t.deepEqual((await s.kube.get(kind, 'shared')).spec.routes, patched);

  await s.kube.delete(kind, 'shared');
  await s.kube.create(queue);
  s.t.deepEqual((await s.apply()).actions, {'kubernetes_patch.it': 'update'});
  s.t.deepEqual((await s.kube.get(kind, 'shared')).spec.routes, patched);

  await s.fails('apply', config({weight, wieght: 1}), /does not know the field spec\.routes\[1\]\.wieght/);
  await s.fails('apply', config({weight, wieght: null}), /does not know the field spec\.routes\[b\]\.wieght/);
  await s.kube.delete(kind, 'shared');
  s.t.deepEqual((await s.try('destroy', config({weight}), ['-refresh=false'])).errors, []);
});

scenario('a wait that is killed or runs out loses no earlier value', {simulated: true}, async (s) => {
  const made = deployment('shared');
  const original = await s.kube.create({...made, spec: {...made.spec, replicas: 1}});
  const config = (limit) =>
    patch(
      s,
      'it',
      'Deployment',
      inPod({containers: [{name: 'app', image: 'app:unready'}]}),
      `wait { rollout = true }\ntimeouts { create = "${limit}" }`,
    );
  const notes = async () =>
    Object.keys((await s.kube.get('Deployment', 'shared')).metadata.annotations ?? {}).filter((name) =>
      /patch/.test(name),
    );
  s.tf.write('main.tf', config('2m'));
  await s.tf.command('apply', ['-lock=false'], async (child) => {
    await eventually('the note', async () => (await notes()).length > 0);
    child.kill('SIGKILL');
  });
  s.t.deepEqual(s.tf.instances(), []);
  await s.fails('apply', config('2m').replace('app:unready', 'app:2'), /apply the patch as it was then/);

  await s.fails('apply', config('4s'), /was not ready within 4s[^]*Still waiting/);
  await s.destroy();
  s.t.deepEqual(await notes(), []);
  s.t.deepEqual((await s.kube.get('Deployment', 'shared')).spec, original.spec);
});

scenario('a bad patch names its field and changes nothing', async (s) => {
  const {metadata} = await s.kube.create(deployment('shared'));
  const several = (...bodies) => bodies.map((body, i) => patch(s, `n${i}`, 'Deployment', body)).join('');
  const invalid = await s.fails('plan', several({kind: 'Pod', metadata: {name: 'x', namespace: 'y'}}, 'text'), /./);
  for (const pattern of [/patch\.kind says/, /metadata\.name says/, /metadata\.namespace says/, /must be an object/])
    s.t.regex(invalid, pattern);

  const refused = await s.fails(
    'plan',
    several(
      {spec: {replicsa: null}},
      {spec: {selector: {matchLabels: {app: 'x'}}}},
      inPod({containers: [{image: 'x'}]}),
    ),
    /does not know the field spec\.replicsa/,
  );
  s.t.regex(refused, /spec\.selector\.matchLabels cannot be changed in place/);
  s.t.regex(refused, /containers\[0\] needs name/);

  const absent = patch(s, 'absent', 'ConfigMap', {data: {a: 'b'}}, 'timeouts { create = "2s" }', 'absent');
  const failed = await s.fails('apply', absent + several({spec: {replicas: -1}}), /spec\.replicas: Invalid value/);
  s.t.regex(failed, /absent" did not appear within 2s/);
  s.t.is(await s.kube.find('ConfigMap', 'absent'), undefined);
  s.t.is((await s.kube.get('Deployment', 'shared')).spec.replicas, 0);
  s.t.is((await s.kube.get('Deployment', 'shared')).metadata.uid, metadata.uid);
});

scenario('a patch that brought an item back lets go of it', async (s) => {
  await s.kube.create(deployment('shared'), 'cloud');
  const withVariable = (variable) => inPod({containers: [{name: 'app', env: [{name: 'THEIRS', ...variable}]}]});
  const first = (body) => patch(s, 'first', 'Deployment', {metadata: {labels: {patched: 'yes'}}, ...body});
  await s.applyOnly(first(withVariable({$patch: 'delete'})));
  await s.applyOnly(first(withVariable({value: 'ours'})));
  await s.applyOnly(first({}));
  await s.apply(first({}) + patch(s, 'second', 'Deployment', withVariable({$patch: 'delete'})));
  s.t.is((await s.kube.get('Deployment', 'shared')).spec.template.spec.containers[0].env, undefined);
});
