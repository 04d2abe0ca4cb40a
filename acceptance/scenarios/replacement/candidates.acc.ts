// Who decides that an edit takes a new object: the server, and without it the declarations.
import {readFileSync} from 'node:fs';
import {startFront} from '../../harness/front.ts';
import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {claim, configMap, deployment, objectIn, podTemplate, secret} from '../objects.ts';
import {expectActions, namedIn, twinNames, twins, uidsOf} from '../twins.ts';

const suspended = (s, spec, pod = {}) =>
  objectIn(s, 'batch/v1', 'Job', {
    spec: {suspend: true, template: podTemplate('batch', {restartPolicy: 'Never', ...pod}), ...spec},
  });
const job = (s, spec, pod = {}, label = 'batch') =>
  twins(label, suspended(s, spec, pod), {typed: 'wait_for_completion = false'});
const indexed = (completions, parallelism) => ({completionMode: 'Indexed', completions, parallelism});
const unbound = (s, spec) =>
  twins('spare', claim(s, '1Gi', {storageClassName: 'absent', ...spec}), {typed: 'wait_until_bound = false'});
const selecting = (app) => ({selector: {matchLabels: {app}}, template: podTemplate(app)});

async function behindFront(s) {
  const front = await startFront(s.tf.kubeconfig);
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);
  return front;
}

scenario('what the server takes in place keeps its object, and what it refuses is replaced', async (s) => {
  // The server makes a selector for the first, and fills the second's completions only once it loses its parallelism.
  const others = (selector, parallelism) =>
    job(s, {selector}, {}, 'selected') + manifest('queue', suspended(s, {parallelism})('queue'));
  await s.applyOnly(
    job(s, indexed(2, 2), {dnsPolicy: 'ClusterFirst'}) + unbound(s, {volumeMode: 'Filesystem'}) + others({}, 2),
  );
  const {'Job queue': queue, ...kept} = await uidsOf(s, 'Job', 'PersistentVolumeClaim');

  const {actions, warnings} = await s.apply(job(s, indexed(4, 4)) + unbound(s, {volumeName: 'v'}) + others());
  const {'Job queue': successor, ...after} = await uidsOf(s, 'Job', 'PersistentVolumeClaim');
  s.t.deepEqual([after, warnings], [kept, []]);
  for (const name of twinNames('batch')) s.t.is((await s.kube.get('Job', name)).spec.completions, 4);
  s.t.is(actions['kubernetes_manifest.queue'], 'replace');
  s.t.not(successor, queue);
  s.t.like((await s.kube.get('Job', 'queue')).spec, {completions: 1, parallelism: 1});

  const refused = await s.try('plan', job(s, indexed(6, 4)) + unbound(s, {volumeName: 'another'}) + others());
  expectActions(s, refused, {batch: 'replace', spare: 'replace'});
});

scenario('a plan with no candidate asks for nothing but its refresh', async (s) => {
  const front = await behindFront(s);
  const config = (step, app = 'shop') =>
    twins('web', deployment(s, {...selecting(app), minReadySeconds: step})) +
    twins('settings', configMap(s, {step: String(step)})) +
    twins('disk', claim(s, '1Gi', {storageClassName: 'absent'}, {labels: {step: String(step)}}), {
      typed: 'wait_until_bound = false',
    });
  const requestsOf = async (text, actions) => {
    front.requests.length = 0;
    expectActions(s, await s.try('plan', text), actions);
    return front.requests.toSorted();
  };
  await s.applyOnly(config(1));
  const refresh = await requestsOf(config(1), {});
  s.t.is(refresh.filter((line) => line.includes(s.ns)).length, 6);
  s.t.deepEqual(await requestsOf(config(2), {web: 'update', settings: 'update', disk: 'update'}), refresh);

  const writes = (await requestsOf(config(1, 'till'), {web: 'replace'})).filter((line) => !line.startsWith('GET'));
  s.t.deepEqual(new Set(writes.map((line) => line.split(' ')[0])), new Set(['PATCH', 'POST']));
  for (const line of writes) s.t.regex(line, /dryRun=All/);
});

scenario('credentials that may only read plan the same replacements, with their warnings', async (s) => {
  const config = (later) =>
    twins('web', deployment(s, selecting(later ? 'till' : 'shop'))) +
    twins('login', secret(s, {immutable: true, stringData: {pin: later ? 'two' : 'one'}})) +
    unbound(s, later ? {volumeMode: 'Block'} : {}) +
    job(s, later ? indexed(4, 4) : indexed(2, 2), later ? {} : {dnsPolicy: 'ClusterFirst'});
  await s.applyOnly(config(false));

  const rbac = 'rbac.authorization.k8s.io';
  const rules = [{apiGroups: ['*'], resources: ['*'], verbs: ['get']}];
  const roleRef = {apiGroup: rbac, kind: 'Role', name: 'reader'};
  const subjects = [{kind: 'ServiceAccount', name: 'reader', namespace: s.ns}];
  await s.kube.create(objectIn(s, 'v1', 'ServiceAccount', {})('reader'));
  await s.kube.create(objectIn(s, `${rbac}/v1`, 'Role', {rules})('reader'));
  await s.kube.create(objectIn(s, `${rbac}/v1`, 'RoleBinding', {roleRef, subjects})('reader'));
  const account = await s.kube.ref('ServiceAccount', 'reader');
  const {status} = await s.kube.client.post(account, 'token', {spec: {}}, s.kube.options);
  const settings = JSON.parse(readFileSync(s.tf.kubeconfig, 'utf8'));
  settings.users[0].user = {token: status.token};
  s.tf.write('reader.json', JSON.stringify(settings));

  s.tf.provider('config_path = "reader.json"');
  const plan = await s.try('plan', config(true));
  s.tf.provider(`config_path = "${s.tf.kubeconfig}"`);
  expectActions(s, plan, {web: 'replace', login: 'replace', spare: 'replace', batch: 'update'});
  s.t.deepEqual(namedIn(plan.warnings, /deletes data/), twinNames('spare'));
  s.t.regex(plan.warnings.join(), /has not tried the create of Deployment[^]*cannot create/);
});
