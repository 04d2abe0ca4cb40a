// Two clusters of a fleet exchange their names.
import {startCluster} from '../../../test-cluster/index.ts';
import {Kube, scenario} from '../../harness/index.ts';
import {configMap} from '../objects.ts';
import {expectActions, twins} from '../twins.ts';

scenario('swapped names lose no object, whether or not the cluster argument follows', {simulated: true}, async (s) => {
  const second = await startCluster({nodes: 1});
  s.t.teardown(() => second.stop());
  const kubes = [s.kube, new Kube(second.kubeconfig, s.ns)];
  await kubes[1].create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: s.ns}});
  const name = (first, other) =>
    s.tf.provider(
      `cluster {\nname = "${first}"\nconfig_path = "${s.tf.kubeconfig}"\n}\ncluster {\nname = "${other}"\nconfig_path = "${second.kubeconfig}"\n}`,
    );
  const placed = (label, cluster, make) =>
    twins(label, make, {typed: `cluster = "${cluster}"`, manifest: `cluster = "${cluster}"`});
  const shared = (home) => (_name, form) => configMap(s, {home})(`${form}-shared`);
  const config = (first, other) =>
    placed('alone', first, configMap(s, {home: 'first'})) +
    placed('here', first, shared('first')) +
    placed('there', other, shared('second'));
  const contents = () =>
    Promise.all(
      kubes.map(async (kube) =>
        (await kube.list('ConfigMap')).flatMap(({metadata, data}) =>
          data.home ? [[metadata.name, metadata.uid, data.home]] : [],
        ),
      ),
    );
  name('blue', 'green');
  await s.applyOnly(config('blue', 'green'));
  const before = await contents();
  s.t.deepEqual(
    before.map(({length}) => length),
    [4, 2],
  );

  name('green', 'blue');
  await s.applyOnly(undefined, ['-refresh-only']);
  for (const verb of ['apply', 'destroy']) {
    const {errors} = await s.try(verb);
    s.t.deepEqual(
      errors.map((text) => /is not the cluster that it was/.test(text) || text),
      Array(6).fill(true),
      verb,
    );
  }
  s.t.deepEqual([await contents(), s.tf.instances().length], [before, 6]);

  const followed = await s.apply(config('green', 'blue'));
  expectActions(s, followed, {alone: 'update', here: 'update', there: 'update'});
  s.t.deepEqual([await contents(), followed.warnings], [before, []]);
  await s.destroy();
  s.t.deepEqual(await contents(), [[], []]);
});
