import {scenario} from '../../harness/index.ts';
import {definition, deployment, manifest} from './manifests.ts';

const WEB = 'kubernetes_manifest.web';
const containerOf = async (s) => (await s.kube.get('Deployment', 'web')).spec.template.spec.containers[0];

scenario('admission is no diff, a hand edit is, and a conflict says how to force it', {autopilot: true}, async (s) => {
  const web = (container, more, spec = {}, app = 'web') =>
    manifest(
      'web',
      deployment(s.ns, {resources: {requests: {cpu: '1m'}}, ...container}, {replicas: 0, ...spec}, app),
      more,
    );
  await s.apply(web({env: [{name: 'A', value: '1'}]}));
  s.t.not((await containerOf(s)).resources.requests.cpu, '1m');

  await s.kube.edit('Deployment', 'web', ({spec}) => void (spec.template.spec.containers[0].image = 'app:hotfix'));
  s.t.true((await s.changedLines()).includes('~ image = "app:hotfix" -> "app:1"'));
  await s.fails('apply', undefined, /containers\[name="app"\]\.image is owned by "kubectl-edit".*force_conflicts/s);

  const force = 'field_manager { force_conflicts = true }';
  await s.apply(web({}, force, {strategy: {type: 'Recreate'}}));
  s.t.like(await containerOf(s), {image: 'app:1', env: undefined});
  await s.fails('apply', web({imagePolicy: 'Always'}, force), /does not know the field .*imagePolicy/);
  s.t.deepEqual(await s.plan(web({}, force, {}, 'other')), {[WEB]: 'replace'});
});

scenario("a Secret's drift is noticed without being shown, and a dropped key goes", async (s) => {
  const login = (stringData) =>
    manifest(
      'login',
      {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'login', namespace: s.ns}, stringData},
      'field_manager { force_conflicts = true }',
    );
  await s.apply(login({user: 'ada', pin: 'first'}));
  s.t.false('data' in s.attributes('kubernetes_manifest.login').object.value);
  await s.kube.patch('Secret', 'login', {stringData: {user: 'intruder'}});
  const plan = await s.tf.must(['plan', '-no-color']);
  s.t.regex(plan, /~ user += null -> "ada"/);
  s.t.notRegex(plan, new RegExp(`intruder|${btoa('intruder')}`));
  await s.apply(login({user: 'ada'}));
  s.t.deepEqual((await s.kube.get('Secret', 'login')).data, {user: btoa('ada')});
});

scenario('a failed wait names its cause, and the next apply waits again', {simulated: true}, async (s) => {
  const web = (image, update) =>
    manifest('web', deployment(s.ns, {image}), `wait { rollout = true }\ntimeouts { update = "${update}" }`);
  await s.applyOnly(web('app:1', '1m'));
  s.t.is((await s.kube.get('Deployment', 'web')).status.availableReplicas, 1);
  await s.fails('apply', web('missing:2', '4s'), /not ready within 4s.*next apply waits again/s);
  s.t.is(s.attributes(WEB).object.value.spec.template.spec.containers[0].image, 'missing:2');
  await s.fails('apply', undefined, /not ready within 4s.*missing:2/s);
  await s.apply(web('app:3', '1m'));
});

scenario('a field that a definition holds fixed replaces the object, and others change in place', async (s) => {
  const group = `${s.ns}.example.com`;
  const engine = {type: 'string', 'x-kubernetes-validations': [{rule: 'self == oldSelf'}]};
  const config = (spec) =>
    manifest('definition', definition(group, {type: 'object', properties: {engine, depth: {type: 'integer'}}})) +
    manifest('mail', {apiVersion: `${group}/v1`, kind: 'Queue', metadata: {name: 'mail', namespace: s.ns}, spec}) +
    'output "depth" { value = [kubernetes_manifest.mail.object.spec.depth] }';
  await s.apply(config({engine: 'disk'}));
  s.t.deepEqual(s.tf.outputs(), {depth: [null]});
  s.t.deepEqual((await s.apply(config({engine: 'disk', depth: 2}))).actions, {'kubernetes_manifest.mail': 'update'});
  s.t.deepEqual((await s.apply(config({engine: 'memory'}))).actions, {'kubernetes_manifest.mail': 'replace'});
  s.t.deepEqual((await s.kube.get(`${group}/v1/Queue`, 'mail')).spec, {engine: 'memory'});
});

scenario('references into object give what they give with the incumbent', async (s) => {
  const web = (container) =>
    manifest('web', deployment(s.ns, {readinessProbe: {httpGet: {port: 80}}, ...container}, {replicas: 0})) +
    `locals { pod = ${WEB}.object.spec.template.spec }
    output "read" {
      value = [
        ${WEB}.object.spec.paused,
        local.pod.nodeSelector,
        local.pod.securityContext.runAsUser,
        local.pod.containers[0].args,
        local.pod.containers[0].readinessProbe.httpGet.port,
      ]
    }`;
  await s.tf.switchTo('3.1.0');
  await s.apply(web());
  const expected = s.tf.outputs();
  s.t.deepEqual(expected, {read: [null, null, null, null, '80']});
  await s.destroy();

  await s.tf.switchTo();
  await s.apply(web());
  s.t.deepEqual(s.tf.outputs(), expected);
  await s.apply(web({args: ['-v']}));
  await s.apply(web());
  s.t.deepEqual(s.tf.outputs(), expected);
  await s.reimport(() => `apiVersion=apps/v1,kind=Deployment,namespace=${s.ns},name=web`);
  s.t.deepEqual(s.tf.outputs(), expected);
});

scenario('64-bit integers stay exact, in HCL and in YAML, and are no diff', async (s) => {
  const [group, big, most] = [`${s.ns}.example.com`, '9007199254740993', '9223372036854775807'];
  const properties = {seed: {type: 'integer'}, ratio: {type: 'number', maximum: 'MOST'}};
  const config = (seed) =>
    manifest('definition', definition(group, {type: 'object', properties})).replace('"MOST"', most) +
    `resource "kubernetes_manifest" "mail" {
      manifest = {
        apiVersion = "${group}/v1"
        kind       = "Queue"
        metadata   = { name = "mail", namespace = "${s.ns}" }
        spec       = { seed = provider::kubernetes::manifest_decode("{apiVersion: a, kind: b, metadata: ${seed}}").metadata, ratio = 1 / 3 }
      }
    }
    output "seed" { value = tostring(kubernetes_manifest.mail.object.spec.seed) }
    output "yaml" { value = provider::kubernetes::manifest_encode(kubernetes_manifest.mail.manifest) }`;
  await s.apply(config(big));
  s.t.is(s.tf.outputs().seed, big);
  s.t.regex(s.tf.outputs().yaml, new RegExp(`seed: ${big}\n`));
  // As doubles, the two are one number.
  s.t.deepEqual((await s.apply(config('9007199254740992'))).actions, {'kubernetes_manifest.mail': 'update'});
  s.t.is(s.tf.outputs().seed, '9007199254740992');
});
