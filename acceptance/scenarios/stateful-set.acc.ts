import {eventually, scenario} from '../harness/index.ts';
import {workload} from './workloads.ts';

const claim = (size, more = '') => `
  volume_claim_template {
    metadata {
      name = "data"
    }
    spec {
      access_modes = ["ReadWriteOnce"]
      ${more}
      resources {
        requests = { storage = "${size}" }
      }
    }
  }`;

const set = (s, spec, image = 'app:1') =>
  workload(s, 'stateful_set', {image, spec: `service_name = "web"\nreplicas = 2\n${spec}`}).replace(
    'match_labels = { app = "web" }',
    'match_expressions {\nkey = "app"\noperator = "In"\nvalues = ["web", "db"]\n}',
  );

const uids = async (s, kind) => (await s.kube.list(kind)).map(({metadata}) => metadata.uid);
const images = async (s) => (await s.kube.list('Pod')).map(({spec}) => spec.containers[0].image);
const sizes = async (s) =>
  (await s.kube.list('PersistentVolumeClaim')).map(({spec}) => spec.resources.requests.storage);

scenario('the rollout wait covers create and honours partition and OnDelete', {simulated: true}, async (s) => {
  await s.applyOnly(set(s, ''));
  s.t.is((await s.kube.get('StatefulSet', 'web')).status.readyReplicas, 2);
  await s.applyOnly(set(s, 'update_strategy {\nrolling_update {\npartition = 1\n}\n}', 'app:2'));
  s.t.deepEqual(await images(s), ['app:1', 'app:2']);
  await s.apply(set(s, 'update_strategy {\ntype = "OnDelete"\n}', 'app:3'));
  s.t.deepEqual(await images(s), ['app:1', 'app:2']);
  await s.apply(set(s, '', 'app:3'));
  s.t.deepEqual(await images(s), ['app:3', 'app:3']);

  await s.kube.patch('StatefulSet', 'web', {spec: {updateStrategy: {type: 'OnDelete', rollingUpdate: null}}});
  await s.apply();
  s.t.is(
    (await s.kube.get('StatefulSet', 'web')).spec.updateStrategy.type,
    'RollingUpdate',
    'a hand edit of a default is undone',
  );
});

scenario(
  'a claim template grows with its pods and claims kept, and other changes are refused at plan',
  {simulated: true},
  async (s) => {
    const retention = 'persistent_volume_claim_retention_policy {\nwhen_deleted = "Delete"\n}';
    await s.apply(set(s, claim('1Gi') + `\n${retention}`));
    const before = [await uids(s, 'Pod'), await uids(s, 'PersistentVolumeClaim')];
    await s.apply(set(s, claim('2Gi') + `\n${retention}`));
    s.t.deepEqual([await uids(s, 'Pod'), await uids(s, 'PersistentVolumeClaim')], before);
    s.t.deepEqual(await sizes(s), ['2Gi', '2Gi']);
    s.t.is(
      (await s.kube.get('StatefulSet', 'web')).spec.volumeClaimTemplates[0].spec.resources.requests.storage,
      '2Gi',
    );

    await s.fails('plan', set(s, claim('1Gi')), /shrinks the claim template "data"/);
    await s.fails(
      'plan',
      set(s, claim('2Gi', 'storage_class_name = "premium-rwo"')),
      /more than the size of the claim template "data"/,
    );
    await s.expectNoChanges(set(s, claim('2Gi') + `\n${retention}`));
  },
);

scenario('a resize that was cut short resumes, wherever it stopped', {simulated: true}, async (s) => {
  await s.applyOnly(set(s, claim('1Gi')));
  const pods = await uids(s, 'Pod');
  await s.kube.patch('PersistentVolumeClaim', 'data-web-0', {spec: {resources: {requests: {storage: '2Gi'}}}});
  await s.apply(set(s, claim('2Gi')));
  s.t.deepEqual(await sizes(s), ['2Gi', '2Gi']);

  await s.kube.client.remove(await s.kube.ref('StatefulSet', 'web'), {...s.kube.options, propagation: 'Orphan'});
  await eventually('the set to go', async () => !(await s.kube.find('StatefulSet', 'web')));
  await s.apply();
  s.t.deepEqual(await uids(s, 'Pod'), pods);
});
