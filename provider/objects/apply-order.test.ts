import test from 'ava';
import {applyOrder, DEPENDS_ON} from './apply-order.ts';

const object = (apiVersion, kind, name, namespace?, dependsOn?, rest = {}) => ({
  apiVersion,
  kind,
  metadata: {name, namespace, annotations: dependsOn && {[DEPENDS_ON]: dependsOn}},
  ...rest,
});
const definition = (dependsOn?) =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'crd', undefined, dependsOn, {
    spec: {group: 'example.com', names: {kind: 'Queue'}},
  });
const order = (...objects) => applyOrder(objects, (it) => it);
const names = (groups) => groups.map((group) => group.map(({metadata}) => metadata.name).join('+')).join(' ');

test('objects are written by stage, and a definition is deleted while its operator runs', (t) => {
  const {writes, deletions} = order(
    object('example.com/v1', 'Queue', 'queue', 'shop'),
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'webhook'),
    object('apps/v1', 'Deployment', 'operator', 'shop'),
    object('example.com/v1', 'Deployment', 'custom', 'shop'),
    object('v1', 'Service', 'service', 'shop'),
    object('rbac.authorization.k8s.io/v1', 'Role', 'role', 'shop'),
    definition(),
    object('v1', 'Namespace', 'shop'),
  );
  t.is(names(writes), 'shop crd role service operator webhook queue+custom');
  t.is(names(deletions), 'queue+custom crd webhook operator service role shop');
});

test('what depends on an object goes after every stage, and takes its own contents along', (t) => {
  const {writes, deletions, faults} = order(
    object('v1', 'ConfigMap', 'late', 'shop', ' batch/namespaces/shop/Job/job , /Namespace/shop'),
    definition('/namespaces/shop/ConfigMap/late'),
    object('example.com/v1', 'Queue', 'queue', 'shop'),
    object('example.com/v1', 'Topic', 'topic', 'shop'),
    object('batch/v1', 'Job', 'job', 'shop'),
    object('v1', 'Namespace', 'shop'),
  );
  t.deepEqual(faults, []);
  t.is(names(writes), 'shop job topic late crd queue');
  t.is(names(deletions), 'queue crd late topic job shop');
});

for (const [title, objects, fault] of [
  ['a missing object', [object('v1', 'Secret', 'a', 'shop', '/namespaces/shop/Secret/b')], /is not among/],
  ['itself', [object('v1', 'Secret', 'a', 'shop', '/namespaces/shop/Secret/a')], /leads back/],
  [
    'an object within it',
    [object('v1', 'Namespace', 'shop', undefined, '/namespaces/shop/Secret/a'), object('v1', 'Secret', 'a', 'shop')],
    /leads back/,
  ],
])
  test(`depending on ${title} is a fault`, (t) => t.regex(order(...objects).faults[0].fault, fault));
