// Every kind of plan that deletes data says so, and no other does.
import {eventually, scenario} from '../../harness/index.ts';
import {definition} from '../manifest/manifests.ts';
import {claim, configMap, statefulSet} from '../objects.ts';
import {addressesOf, namedIn, twinNames, twins} from '../twins.ts';

const LOSING = ['disk', 'volume', 'cache', 'used', 'full'];
const spec = {type: 'object'};

const volume = (s, path) => (name) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: {name: `${name}-${s.ns}`},
  spec: {
    capacity: {storage: '1Gi'},
    accessModes: ['ReadWriteMany'],
    storageClassName: s.ns,
    persistentVolumeReclaimPolicy: 'Delete',
    nfs: {server: 'files.example.com', path},
  },
});

function config(s, edited = false) {
  const set = (whenDeleted) =>
    statefulSet(s, '1Gi', {
      replicas: 0,
      serviceName: edited ? 'next' : 'store',
      persistentVolumeClaimRetentionPolicy: {whenDeleted, whenScaled: 'Retain'},
    });
  const defined = (name) => definition(`${name}.${s.ns}.example.${edited ? 'org' : 'com'}`, spec);
  const namespace = (name) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: {name: `${name}-${s.ns}${edited ? '-next' : ''}`},
  });
  return [
    twins('disk', claim(s, '1Gi', {volumeMode: edited ? 'Block' : 'Filesystem'})),
    twins('volume', volume(s, edited ? '/next' : '/first')),
    twins('cache', set('Delete')),
    twins('store', set('Retain')),
    twins('used', defined),
    twins('unused', defined),
    twins('full', namespace),
    twins('empty', namespace),
    twins('settings', (name) => configMap(s, {a: '1'})(edited ? `${name}-next` : name)),
  ].join('');
}

scenario(
  'a destroy, a removal, a replacement and a taint each name the data that goes',
  {simulated: true},
  async (s) => {
    await s.applyOnly(config(s));
    for (const name of twinNames('full'))
      await s.kube.create(claim(s, '1Gi', {storageClassName: 'absent'}, {namespace: `${name}-${s.ns}`})('ledger'));
    for (const name of twinNames('used')) {
      const apiVersion = `${name}.${s.ns}.example.com/v1`;
      await eventually('the kind', () => s.kube.api(`${apiVersion}/Queue`).catch(() => undefined));
      await s.kube.create({apiVersion, kind: 'Queue', metadata: {name: 'orders'}});
    }
    async function expectWarnings(title, text, args = []) {
      const {errors, warnings} = await s.try('plan', text, args);
      s.t.deepEqual([errors, namedIn(warnings, /deletes data/)], [[], twinNames(...LOSING)], title);
      s.t.deepEqual(namedIn(warnings, new RegExp(`${s.ns}/orders`)), twinNames('used'), title);
      s.t.deepEqual(namedIn(warnings, /\/ledger/), twinNames('full'), title);
    }

    s.t.deepEqual((await s.expectNoChanges()).warnings, []);
    await expectWarnings('destroy', config(s), ['-destroy']);
    await expectWarnings('removal', '');
    await expectWarnings('replacement', config(s, true));
    await expectWarnings('replacement without a refresh', config(s, true), ['-refresh=false']);

    const state = JSON.parse(s.tf.read('terraform.tfstate'));
    for (const {instances} of state.resources) instances[0].status = 'tainted';
    s.tf.write('terraform.tfstate', JSON.stringify(state));
    await expectWarnings('tainted', config(s));

    // A namespace takes long to go, so these are deleted without waiting.
    await s.tf.must(['state', 'rm', ...addressesOf(s, 'full', 'empty')]);
    for (const name of twinNames('full', 'empty')) await s.kube.delete('Namespace', `${name}-${s.ns}`);
  },
);
