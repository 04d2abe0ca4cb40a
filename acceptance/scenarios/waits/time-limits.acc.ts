import {startFront} from '../../harness/front.ts';
import {eventually, kubeconfig, scenario} from '../../harness/index.ts';
import {configMap as configMapIn, manifest} from '../manifest/manifests.ts';
import {claim, configMap} from '../objects.ts';
import {namedIn, twinNames, twins} from '../twins.ts';

async function behindFront(s, fault) {
  const front = await startFront(kubeconfig, fault);
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);
  return front;
}

scenario('a missing namespace is waited for once, however many batches need it', async (s) => {
  const front = await behindFront(s);
  const config = ['a', 'b', 'c'].map((name) => manifest(name, configMapIn(`${s.ns}-absent`, name, {}))).join('');
  const {errors} = await s.try('apply', config, ['-parallelism=1']);
  s.t.is(errors.filter((text) => text.includes(`"${s.ns}-absent" does not exist`)).length, 3);
  // One wait tries about once a second for 30 seconds, and a slow machine only tries less.
  s.t.true(front.requests.filter((request) => /^POST (?!.*dryRun)/.test(request)).length < 45);
});

scenario('a time limit says what the server kept answering', async (s) => {
  let refused;
  await behindFront(s, ({method, url}) => (refused?.test(method) && !url.includes('dryRun') ? 503 : undefined));
  const limits = 'timeouts {\nupdate = "3s"\ndelete = "3s"\n}';
  const config = (mode) => twins('flags', configMap(s, {mode}), {typed: limits, manifest: limits});
  await s.applyOnly(config('slow'));

  refused = /PUT|PATCH|DELETE/;
  for (const verb of ['apply', 'destroy']) {
    const {errors} = await s.try(verb, config('fast'));
    s.t.deepEqual(namedIn(errors, /limit of 3s ran out.*HTTP 503/s), twinNames('flags'), errors.join('\n'));
  }
  refused = undefined;
});

scenario('a volume that cannot go names the claim that holds it', {simulated: true}, async (s) => {
  const spec = {capacity: {storage: '1Gi'}, accessModes: ['ReadWriteOnce'], nfs: {server: 'nfs.example', path: '/'}};
  const volume = {apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name: s.ns}, spec};
  await s.applyOnly(manifest('share', volume, 'timeouts {\ndelete = "3s"\n}'));
  await s.kube.create(claim(s, '1Gi', {storageClassName: '', volumeName: s.ns})('reports'));
  await eventually('the binding', async () => (await s.kube.get('PersistentVolume', s.ns)).status.phase === 'Bound');

  await s.fails('destroy', undefined, new RegExp(`was not gone.*the claim ${s.ns}/reports`, 's'));
  await s.kube.delete('PersistentVolumeClaim', 'reports');
  await eventually('the volume to go', async () => !(await s.kube.find('PersistentVolume', s.ns)));
});

scenario('a token Secret that comes before its account names that account', async (s) => {
  const annotations = 'annotations = { "kubernetes.io/service-account.name" = "builder" }';
  const config = `resource "kubernetes_secret_v1" "token" {
    metadata {\nname = "token"\nnamespace = "${s.ns}"\n${annotations}\n}
    type = "kubernetes.io/service-account-token"
  }`;
  s.t.notRegex(await s.fails('apply', config, /was deleted before[^]*ServiceAccount "builder"/), /object exists/);
});
