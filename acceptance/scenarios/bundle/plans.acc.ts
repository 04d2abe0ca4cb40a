import {eventually, kubeconfig, scenario} from '../../harness/index.ts';
import {claim, configMap, podTemplate, secret} from '../objects.ts';
import {bundle, job, uidOf, workload} from './bundles.ts';

const NO_WAIT = 'wait = false';

scenario('a plan has a line for each value that changes, in the input or by hand, and none for a secret', async (s) => {
  const config = (tag, more = []) =>
    bundle(
      s,
      [
        workload('web', {image: `app:${tag}`, env: [{name: 'URL', value: `db://key-${tag}-of-web@db`}]}, {replicas: 0}),
        secret(s, {stringData: {password: `correct-horse-${tag}`, user: 'shop'}})('login'),
        configMap(s, {mode: 'slow', level: 'info'})('settings'),
        configMap(s, {})('spare'),
        ...more,
      ],
      `${NO_WAIT}\nsensitive_values = ["key-${tag}-of-web"]\nignore_fields {\nname = "settings"\npaths = ["data.level"]\n}`,
    );
  await s.applyOnly(config(1));
  await s.kube.patch('ConfigMap', 'settings', {data: {level: 'debug'}});
  await s.kube.patch('Deployment', 'web', {metadata: {labels: {seen: 'yes'}}, spec: {replicas: 2}}, 'autoscaler');
  await s.expectNoChanges();

  await s.kube.patch('ConfigMap', 'settings', {data: {mode: 'edited'}});
  await s.kube.patch('Secret', 'login', {stringData: {user: 'intruder'}});
  await s.kube.delete('ConfigMap', 'spare');
  const {text, changes} = await s.printedPlan(config(2, [configMap(s, {a: 'b'})('new')]));
  s.t.deepEqual(changes, [
    '~ ConfigMap/settings',
    'data.mode: (hidden) -> slow (drift, by kubectl-patch)',
    '~ Deployment/web',
    'containers[app].image: app:1 -> app:2',
    'containers[app].env[URL].value: changes in db://(sensitive)@db',
    '~ Secret/login',
    'data.password: changes (sensitive)',
    'data.user: changes (sensitive) (drift, by kubectl-patch)',
    '+ ConfigMap/new',
    '+ ConfigMap/spare (drift: it was deleted)',
  ]);
  s.t.notRegex(text, /correct-horse|Y29ycmVjdC|of-web|intruder/);

  await s.apply();
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {mode: 'slow', level: 'debug'});
  s.t.deepEqual((await s.kube.get('Secret', 'login')).data, {password: btoa('correct-horse-2'), user: btoa('shop')});
  s.t.like(await s.kube.get('Deployment', 'web'), {metadata: {labels: {seen: 'yes'}}, spec: {replicas: 2}});
});

scenario(
  'a Job is named as replaced, is tried first, and is no drift once it has expired',
  {simulated: true},
  async (s) => {
    const config = (image, spec = {}) => bundle(s, [job('migrate', image, spec)]);
    await s.applyOnly(config('app:1'));
    const first = await uidOf(s, 'Job', 'migrate');
    await s.fails('apply', config('app:2', {completions: -1}), /would refuse the replacement of Job/);
    s.t.is(await uidOf(s, 'Job', 'migrate'), first);

    const {warnings} = await s.applyOnly(config('app:2', {ttlSecondsAfterFinished: 0}));
    s.t.regex(warnings.join(), /Job "\S+migrate" must be replaced: spec.template.spec.containers\[0\].image cannot/);
    await eventually('the Job to expire', async () => !(await uidOf(s, 'Job', 'migrate')));
    await s.expectNoChanges();
    await s.applyOnly(config('app:3'));
    s.t.is((await s.kube.get('Job', 'migrate')).spec.template.spec.containers[0].image, 'app:3');
  },
);

scenario('input that is unknown at plan is applied, and never replaces a claim unseen', async (s) => {
  const config = (mode, access) => `
    resource "terraform_data" "late" { input = {mode = "${mode}", access = "${access}"} }
    resource "kubernetes_bundle" "shop" {
      name = "shop"
      namespace = "${s.ns}"
      ${NO_WAIT}
      manifests = [${JSON.stringify(configMap(s, {mode: '${terraform_data.late.output.mode}', other: 'stays'})('settings'))}]
    }
    resource "kubernetes_bundle" "data" {
      name = "data"
      namespace = "${s.ns}"
      ${NO_WAIT}
      yaml = [jsonencode(${JSON.stringify(claim(s, '1Gi', {accessModes: ['${terraform_data.late.output.access}']})('data'))})]
    }`;
  await s.applyOnly(config('slow', 'ReadWriteOnce'));
  const uid = await uidOf(s, 'PersistentVolumeClaim', 'data');
  const {warnings} = await s.try('plan', config('fast', 'ReadWriteOnce'));
  s.t.regex(warnings.join(), /ConfigMap\/settings\s+data.mode: .*known after apply/);
  await s.apply();
  s.t.is((await s.kube.get('ConfigMap', 'settings')).data.mode, 'fast');

  await s.fails('apply', config('fast', 'ReadOnlyMany'), /PersistentVolumeClaim[^]*prune_data/);
  const allowed = config('fast', 'ReadWriteMany').replace('name = "data"', '$&\nprune_data = true');
  await s.fails('apply', allowed, /inconsistent final plan[^]*data_deletions/);
  s.t.is(await uidOf(s, 'PersistentVolumeClaim', 'data'), uid);
  s.t.regex((await s.try('plan')).warnings.join(), /Deleting PersistentVolumeClaim "\S+" deletes data/);
});

scenario('a claim that is mounted is not replaced, and an ignored value that was sensitive stays hidden', async (s) => {
  const volumes = [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}];
  const config = (key, accessModes) =>
    bundle(
      s,
      [
        claim(s, '1Gi', {accessModes})('data'),
        workload('web', {}, {template: podTemplate('web', {volumes})}),
        configMap(s, {key, n: key.at(-1)})('settings'),
      ],
      `${NO_WAIT}\nprune_data = true\nsensitive_values = ["${key}"]\nignore_fields {\npaths = ["data.key"]\n}`,
    );
  await s.applyOnly(config('sesame-1', ['ReadWriteOnce']));
  await s.fails('plan', config('sesame-1', ['ReadOnlyMany']), /while it is mounted: Deployment "\S+web" mounts it/);
  await s.applyOnly(config('sesame-2', ['ReadWriteOnce']));
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {key: 'sesame-1', n: '2'});
  s.t.notRegex(await s.tf.must(['plan', '-destroy', '-no-color']), /sesame/);
});

scenario('a file that changes after the plan is not applied, and dry_run finds a refusal at plan', async (s) => {
  s.tf.write('main.tf', bundle(s, [configMap(s, {mode: 'planned'})('settings')]));
  await s.tf.must(['plan', '-out=saved']);
  bundle(s, [configMap(s, {mode: 'slipped in'})('settings')]);
  const {code, stderr} = await s.tf.exec(['apply', '-no-color', 'saved']);
  s.t.is(code, 1);
  s.t.regex(stderr, /input_digest/);
  s.t.is(await s.kube.find('ConfigMap', 'settings'), undefined);

  s.tf.provider(`config_path = "${kubeconfig}"\ndry_run = "error"`);
  const misspelled = workload('web', {imagePullPolicy: 'Sometimes'});
  await s.fails('plan', bundle(s, [misspelled]), /would refuse to create Deployment "\S+" from shop.json[^]*Sometimes/);
});
