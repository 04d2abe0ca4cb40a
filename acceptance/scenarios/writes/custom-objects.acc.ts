import {eventually, scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {FREE_FORM, installQueues, queue, queueDefinition, queueKind} from '../queues.ts';

const TEXT = {type: 'string'};
const TEXTS = {type: 'object', additionalProperties: TEXT};

scenario('a custom object ends as its manifest says, whatever leaves it or is respelled', async (s) => {
  const consumers = {
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['name'],
    items: {type: 'object', required: ['name'], properties: {name: TEXT, filter: TEXTS, plugin: FREE_FORM}},
  };
  await installQueues(s, {owner: TEXT, quota: TEXT, retention: TEXT, headers: TEXTS, plugin: FREE_FORM, consumers});
  const edits = {
    map: [{headers: {trace: 'on'}}, {headers: {}}],
    everything: [{owner: 'billing'}, {}],
    'free-form': [{plugin: {retry: {limit: 3, on: {timeout: true}}, codec: 'avro'}}, {plugin: {codec: 'avro'}}],
    'in-items': [
      {consumers: [{name: 'a', filter: {tier: 'gold'}, plugin: {batch: {size: 5}}}, {name: 'b'}]},
      {consumers: [{name: 'b'}, {name: 'a', filter: {}}]},
    ],
  };
  const config = (step, owner, retention) =>
    Object.entries(edits)
      .map(([name, specs]) => manifest(name, queue(s, specs[step])(name)))
      .join('') + manifest('respelled', queue(s, {owner, quota: '2048Mi', retention})('respelled'));

  await s.applyOnly(config(0, 'billing', '90m'));
  const spelling = {quota: '2Gi', retention: '1h30m0s'};
  await s.kube.patch(queueKind(s), 'respelled', {spec: spelling}, 'operator');
  await s.expectNoChanges();

  await s.apply(config(1, 'payments', '5400s'));
  for (const [name, [, spec]] of Object.entries(edits))
    s.t.deepEqual((await s.kube.get(queueKind(s), name)).spec, spec, name);
  s.t.deepEqual((await s.kube.get(queueKind(s), 'respelled')).spec, {owner: 'payments', ...spelling});
});

scenario('a map that was emptied beside another edit can be dropped', async (s) => {
  await installQueues(s, {owner: TEXT, headers: TEXTS});
  for (const spec of [{owner: 'a', headers: {trace: 'on'}}, {owner: 'b', headers: {}}, {owner: 'b'}]) {
    await s.applyOnly(manifest('it', queue(s, spec)('it')));
    s.t.deepEqual((await s.kube.get(queueKind(s), 'it')).spec, spec);
  }
});

scenario('objects are updated after their definition has lost a version and changed a type', async (s) => {
  await installQueues(s, {owner: TEXT, shard: TEXT, target: TEXT}, ['v1alpha1', 'v1']);
  const config = (version, owner, target) =>
    manifest('ours', queue(s, {owner}, version)('ours')) +
    manifest('theirs', queue(s, {owner})('theirs')) +
    manifest('emptied', queue(s, version === 'v1' ? {} : {owner})('emptied')) +
    manifest('retyped', queue(s, {target})('retyped'));
  await s.applyOnly(config('v1alpha1', 'billing', 'orders'));
  for (const name of ['theirs', 'emptied'])
    await s.kube.patch(queueKind(s, 'v1alpha1'), name, {spec: {shard: '7'}}, 'operator');

  const {spec, metadata} = queueDefinition(s, {owner: TEXT, shard: TEXT, target: {type: 'array', items: TEXT}});
  await s.kube.patch('CustomResourceDefinition', metadata.name, {spec});
  await eventually('the version to go', () =>
    s.kube.api(queueKind(s, 'v1alpha1')).then(
      () => false,
      () => true,
    ),
  );

  await s.apply(config('v1', 'payments', ['orders', 'refunds']));
  const specs = (await s.kube.list(queueKind(s))).map((object) => [object.metadata.name, object.spec]);
  s.t.deepEqual(Object.fromEntries(specs), {
    ours: {owner: 'payments'},
    theirs: {owner: 'payments', shard: '7'},
    emptied: {shard: '7'},
    retyped: {target: ['orders', 'refunds']},
  });
  // Emptying takes a merge patch, which must not cost the operator its field.
  const {managedFields} = (await s.kube.get(queueKind(s), 'emptied')).metadata;
  s.t.like(
    managedFields.find(({manager}) => manager === 'operator'),
    {fieldsV1: {'f:spec': {'f:shard': {}}}},
  );
});

scenario('a definition and its objects are upgraded in one apply, without depends_on', async (s) => {
  const config = (properties, spec) =>
    manifest('definition', queueDefinition(s, properties)) + manifest('orders', queue(s, spec)('orders'));
  await s.applyOnly(config({mode: {...TEXT, enum: ['fifo']}}, {mode: 'fifo'}));
  const spec = {mode: 'priority', levels: 4};
  await s.apply(config({mode: {...TEXT, enum: ['fifo', 'priority']}, levels: {type: 'integer'}}, spec));
  s.t.deepEqual((await s.kube.get(queueKind(s), 'orders')).spec, spec);
});

scenario('a namespace on a cluster-wide custom object is ignored with a warning', async (s) => {
  await installQueues(s, {owner: TEXT}, ['v1'], 'Cluster');
  const {warnings} = await s.applyOnly(manifest('global', queue(s, {owner: 'billing'})('global')));
  s.t.regex(warnings.join('\n'), /namespace.*Queue/is);
  await s.apply(manifest('global', queue(s, {owner: 'payments'})('global')));
  s.t.like(await s.kube.get(queueKind(s), 'global'), {metadata: {namespace: undefined}, spec: {owner: 'payments'}});
});
