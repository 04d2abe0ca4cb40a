// What a rename, a replacement and a narrower CRD leave alone.
import {scenario} from '../../harness/index.ts';
import {definition, release, setUp, writeChart} from '../helm/support.ts';
import {claim, configMap} from '../objects.ts';
import {bundle, uidOf} from './bundles.ts';

scenario('a rename and -replace keep a claim', async (s) => {
  const config = bundle(s, [claim(s, '1Gi')('data'), configMap(s, {a: 'b'})('settings')], 'wait = false');
  const uids = async () => [await uidOf(s, 'PersistentVolumeClaim', 'data'), await uidOf(s, 'ConfigMap', 'settings')];
  await s.applyOnly(config);
  const [data, settings] = await uids();

  const {actions} = await s.apply(config.replace('name = "shop"', 'name = "store"'));
  s.t.deepEqual([actions, await uids()], [{'kubernetes_bundle.shop': 'update'}, [data, settings]]);

  await s.apply(undefined, ['-replace=kubernetes_bundle.shop']);
  const after = await uids();
  s.t.is(after[0], data);
  s.t.not(after[1], settings);
});

scenario('going back to an earlier chart loses no field of a custom object, nor a stored version', async (s) => {
  const group = `${s.ns}.example.com`;
  const early = definition(group);
  const version = early
    .slice(early.indexOf('    - name: v1'))
    .replace('size: {type: integer}', '$&, ttl: {type: integer}');
  const late = early.replace('storage: true', 'storage: false') + version.replace('name: v1', 'name: v2');
  await setUp(s, {'crds/queue.yaml': early});
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
  await s.applyOnly(release(s));
  writeChart(s.tf.path('chart'), {'crds/queue.yaml': late});
  await s.applyOnly();
  await s.kube.create({apiVersion: `${group}/v2`, kind: 'Queue', metadata: {name: 'theirs'}, spec: {size: 1, ttl: 5}});

  writeChart(s.tf.path('chart'), {'crds/queue.yaml': early});
  s.t.regex((await s.apply()).warnings.join(), /CRD stays as it is/);
  s.t.deepEqual((await s.kube.get(`${group}/v2/Queue`, 'theirs')).spec, {size: 1, ttl: 5});
});

scenario('empty values and nulls arrive, and an unquoted number is not stored as other text', async (s) => {
  const config = (data) => {
    s.tf.write('shop.yaml', `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {${data}}}`);
    return `resource "kubernetes_bundle" "shop" {\nname = "shop"\nnamespace = "${s.ns}"\nfiles = ["shop.yaml"]\n}`;
  };
  await s.apply(config('empty: "", unset: null'));
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {empty: '', unset: ''});
  await s.fails('plan', config('code: 01234'), /in quotes:\s+data\[code\]/);
  config('empty: ""');
});
