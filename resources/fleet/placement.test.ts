import test from 'ava';
import {Fleet} from '../../provider/config/fleet.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {UNKNOWN} from '../../provider/terraform/value.ts';
import placement from './placement.ts';

const CLUSTERS = [
  {name: 'us', labels: {tier: 'prod', cores: '64'}, host: UNKNOWN},
  {name: 'eu', labels: {tier: 'prod', cores: '8', zone: UNKNOWN}},
  {name: 'lab', labels: null},
];

function place(config, {cluster = CLUSTERS, canDefer = false} = {}) {
  const fleet = new Fleet();
  fleet.configure({cluster});
  return placement(fleet).read({replicas: 2, ...config}, {diagnostics: new Diagnostics(), defer: () => canDefer});
}

const where = (key, operator, ...values) => ({cluster_selector: [{match_expressions: [{key, operator, values}]}]});

function complaints(config) {
  const diagnostics = new Diagnostics();
  placement(new Fleet()).validate({replicas: 2, ...config}, diagnostics);
  return diagnostics.all.map(({detail}) => detail).join('\n');
}

test('each operator selects', async (t) => {
  const selected = async (...expression) => (await place(where(...expression))).clusters;
  t.deepEqual(await selected('tier', 'In', 'prod', 'test'), ['eu', 'us']);
  t.deepEqual(await selected('tier', 'NotIn', 'prod'), ['lab']);
  t.deepEqual(await selected('cores', 'Exists'), ['eu', 'us']);
  t.deepEqual(await selected('cores', 'DoesNotExist'), ['lab']);
  t.deepEqual(await selected('cores', 'Gt', '9'), ['us']);
  t.deepEqual(await selected('cores', 'Lt', '64'), ['eu']);
});

test('a selected cluster without a share is listed with 0', async (t) => {
  t.deepEqual((await place({})).replicas_by_cluster, {eu: 1, lab: 1, us: 0});
  t.deepEqual((await place({replicas: 0})).replicas_by_cluster, {eu: 0, lab: 0, us: 0});
});

test('"*" stands for the clusters that are not named', async (t) => {
  const preference = [{cluster: '*', max_replicas: 1}, {cluster: 'us'}];
  t.deepEqual((await place({replicas: 9, preference})).replicas_by_cluster, {eu: 1, lab: 1, us: 7});
});

test('weights of 0 that leave replicas over are an error', async (t) => {
  await t.throwsAsync(place({preference: [{cluster: '*', weight: 0}]}), {message: /weight 0 takes its minimum only/});
});

test('an unknown name or tested label is never guessed', async (t) => {
  await t.throwsAsync(place(where('zone', 'DoesNotExist')), {message: /The labels of cluster "eu" depend/});
  await t.throwsAsync(place({}, {cluster: [...CLUSTERS, {name: UNKNOWN}]}), {message: /names of the provider's/});
  t.is((await place({}, {cluster: UNKNOWN, canDefer: true})).clusters, undefined);
});

test('malformed arguments are refused', (t) => {
  t.regex(complaints({replicas: -1}), /replicas must be a whole number from 0/);
  t.regex(complaints({replicas: null}), /replicas must not be null/);
  t.regex(complaints(where('tier', 'In')), /In takes one or more values/);
  t.regex(complaints(where('tier', 'Exists', 'x')), /Exists takes no values/);
  t.regex(complaints(where('cores', 'Gt', '1', '2')), /Gt takes exactly one whole number/);
  t.regex(complaints({preference: [{cluster: 'eu', weight: 0.5}]}), /weight must be a whole number/);
  t.regex(complaints({preference: [{cluster: 'eu'}, {cluster: 'eu'}]}), /Two preference blocks have the cluster "eu"/);
  t.regex(complaints({preference: [{cluster: 'eu', min_replicas: 1, max_replicas: 0}]}), /min_replicas \(1\) is above/);
  t.is(complaints(where('cores', 'Gt', UNKNOWN)), '');
});
