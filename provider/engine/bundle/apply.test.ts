import test from 'ava';
import {ApiError} from '../../kube/index.ts';
import {BundleApply} from './apply.ts';
import {ownerOf} from './inventory.ts';
import {bundleOptions, definition, MemoryCluster, object, queue} from './memory-cluster.test-support.ts';
import {newRecord} from './record.ts';
import {refreshMembers} from './refresh.ts';
import {removeMembers} from './removal.ts';
import {wantedObjects} from './wanted.ts';

const INTEGER = {type: 'integer'};
const ours = bundleOptions().owner.marks.labels;
const anothers = ownerOf({name: 'other', namespace: 'shop'}).marks.labels;
const forbidden = new ApiError('User "ci" cannot list resource "x" in API group ""', {status: 403});
const settings = (mode, metadata = {}) => object('ConfigMap', 'settings', {data: {mode}}, metadata);

/** Gives the errors, which are empty if it has applied. */
async function apply(cluster, record, manifests, more = {}) {
  const {staysIfUsed, replaced = new Map(), ...rest} = more;
  const [options, session] = [bundleOptions(rest), cluster.session()];
  const placed = manifests.map((manifest) => ({manifest, place: () => 'a file'}));
  const wanted = new Map([...wantedObjects(placed, options)].map(([key, it]) => [key, {...it, staysIfUsed}]));
  const run = new BundleApply(record, wanted, replaced, options);
  try {
    await run.check(session);
    await run.write(session);
    await run.prune(session);
  } catch (error) {
    session.diagnostics.caught(error);
  }
  return session.diagnostics.all
    .flatMap(({severity, summary, detail}) => (severity === 'error' ? `${summary}: ${detail}` : []))
    .join();
}

async function installed(...manifests) {
  const [cluster, record] = [new MemoryCluster(), newRecord()];
  const errors = await apply(cluster, record, manifests);
  if (errors) throw new Error(errors);
  cluster.writes.length = 0;
  return {cluster, record};
}

for (const [title, labels, options, mode] of [
  ["nobody's", undefined, {}, 'theirs'],
  ["another set's", anothers, {}, 'theirs'],
  ["nobody's, with adopt", undefined, {adopt: true}, 'ours'],
  ["another set's, with adopt", anothers, {adopt: true}, 'ours'],
  ['marked as ours', ours, {}, 'ours'],
])
  test(`an object that exists and is ${title}`, async (t) => {
    const cluster = new MemoryCluster(settings('theirs', {labels}));
    const errors = await apply(cluster, newRecord(), [settings('ours')], options);
    t.is(cluster.find('ConfigMap', 'settings').data.mode, mode);
    t.is(/already exists/.test(errors), mode === 'theirs');
  });

for (const [title, change, isDeleted] of [
  ['is as it was made', () => ({}), true],
  ['has lost its label', () => ({labels: {}}), true],
  ['was restored from a backup', () => ({uid: 'other'}), true],
  ['was made anew by someone else', () => ({uid: 'other', labels: {}}), false],
  ['was adopted by another set', () => ({labels: anothers}), false],
  ['was marked to be kept since', () => ({annotations: {'helm.sh/resource-policy': 'keep'}}), false],
])
  test(`pruning a member that ${title}`, async (t) => {
    const {cluster, record} = await installed(settings('ours'));
    Object.assign(cluster.find('ConfigMap', 'settings').metadata, change());
    t.is(await apply(cluster, record, [object('Secret', 'next')]), '');
    t.is(!cluster.find('ConfigMap', 'settings'), isDeleted);
    t.deepEqual([...record.members.keys()], ['Secret/next']);
  });

const inTeam = (kind, name, metadata = {}) => object(kind, name, {}, {namespace: 'team', ...metadata});
const ownedBy = (name, uid, kind = 'ConfigMap') => ({ownerReferences: [{apiVersion: 'v1', kind, name, uid}]});
const database = object(
  'StatefulSet',
  'db',
  {spec: {volumeClaimTemplates: [{metadata: {name: 'data'}}]}},
  {namespace: 'team'},
  'apps/v1',
);
const byControlPlane = {managedFields: [{manager: 'kube-controller-manager'}]};

for (const [title, others, left, options = {}] of [
  ['nothing', () => [], []],
  ["another's Secret", () => [inTeam('Secret', 'key')], ['Namespace']],
  ["another's Secret, with prune_data", () => [inTeam('Secret', 'key')], [], {pruneData: true}],
  ["another's queue", () => [queue('theirs', {})], ['CustomResourceDefinition']],
  [
    'what every namespace has',
    () => [inTeam('ServiceAccount', 'default'), inTeam('ConfigMap', 'kube-root-ca.crt')],
    [],
  ],
  ['what the control plane made', () => [inTeam('ConfigMap', 'made', byControlPlane)], []],
  ["the claims of the set's StatefulSet", () => [inTeam('PersistentVolumeClaim', 'data-db-0', byControlPlane)], []],
  [
    'the claims of another StatefulSet',
    () => [inTeam('PersistentVolumeClaim', 'data-old-0', byControlPlane)],
    ['Namespace'],
  ],
  ['what a member owns', (uid) => [inTeam('Pod', 'a', ownedBy('own', uid)), queue('b', {}, ownedBy('own', uid))], []],
  [
    'what a member owns through another object',
    (uid) => [
      inTeam('Secret', 'a', {uid: 'a', ...ownedBy('own', uid)}),
      inTeam('Pod', 'b', ownedBy('a', 'a', 'Secret')),
    ],
    [],
  ],
  [
    'what an object that stays owns',
    () => [object('Secret', 'a', {}, {uid: 'a'}), queue('b', {}, ownedBy('a', 'a', 'Secret'))],
    ['CustomResourceDefinition'],
  ],
  ['what cannot be listed', () => forbidden, ['CustomResourceDefinition', 'Namespace']],
])
  test(`a destroy of a Namespace and a CRD that hold ${title}`, async (t) => {
    const members = [
      object('Namespace', 'team'),
      definition({v1: {}}),
      inTeam('ConfigMap', 'own'),
      queue('own', {}),
      database,
    ];
    const {cluster, record} = await installed(...members);
    const found = others(cluster.find('ConfigMap', 'own').metadata.uid);
    if (found === forbidden) cluster.fault = (request) => request.startsWith('list') && forbidden;
    else for (const it of found) cluster.put(it);
    const session = cluster.session();
    await removeMembers(record, [...record.members.keys()], 'destroy', bundleOptions(options), session);
    const kinds = ['CustomResourceDefinition', 'Namespace'];
    t.deepEqual(
      kinds.filter((kind) => !cluster.writes.some((write) => write.startsWith(`delete ${kind}`))),
      left,
    );
    t.is(session.diagnostics.all.length, left.length, 'each is warned of');
  });

const [wide, narrow] = [definition({v1: {size: INTEGER, ttl: INTEGER}}), definition({v1: {size: INTEGER}})];
const inCrds = {staysIfUsed: 'it is in crds/'};

for (const [title, other, before, after, options, outcome] of [
  ['that no object uses', queue('a', {size: 1}), [], [], {}, 'written'],
  ["that another's object uses", queue('a', {ttl: 1}), [], [], {}, /Queue "shop\/a" has spec\.ttl[^]*prune_data/],
  ['that is used, with prune_data', queue('a', {ttl: 1}), [], [], {pruneData: true}, 'written'],
  ['that is used, in crds/', queue('a', {ttl: 1}), [], [], {...inCrds, pruneData: true}, 'stays'],
  ['that is not used, in crds/', queue('a', {size: 1}), [], [], inCrds, 'written'],
  ['that our own object gives up', undefined, [queue('own', {ttl: 1})], [queue('own', {size: 1})], {}, 'written'],
  ['of an object that is pruned', undefined, [queue('own', {ttl: 1})], [], {}, 'written'],
  ['that our own object keeps', undefined, [queue('own', {ttl: 1})], [queue('own', {ttl: 2})], {}, /has spec\.ttl/],
  ['while its objects cannot be listed', forbidden, [], [], {}, /could not be listed/],
])
  test(`a CRD loses a field ${title}`, async (t) => {
    const {cluster, record} = await installed(wide, ...before);
    if (other === forbidden) cluster.fault = (request) => request === 'list Queue' && forbidden;
    else if (other) cluster.put(other);
    const errors = await apply(cluster, record, [narrow, ...after], options);
    t.regex(errors, outcome instanceof RegExp ? outcome : /^$/);
    t.deepEqual(
      cluster.find('CustomResourceDefinition', wide.metadata.name).spec,
      (outcome === 'written' ? narrow : wide).spec,
    );
  });

test('a CRD of crds/ that the set did not make is widened, and never narrowed', async (t) => {
  const [cluster, record] = [new MemoryCluster(narrow), newRecord()];
  for (const wanted of [wide, narrow]) {
    t.is(await apply(cluster, record, [wanted], {...inCrds, adopt: true}), '');
    t.deepEqual(cluster.find('CustomResourceDefinition', wide.metadata.name).spec, wide.spec);
  }
});

const job = object('Job', 'setup', {spec: {ttlSecondsAfterFinished: 0}}, {}, 'batch/v1');

for (const [title, member, event, options, runsAgain] of [
  ['was seen to complete', {}, false, {}, false],
  ['was not seen to complete', {pending: true}, false, {}, true],
  ['left an event of its completion', {pending: true}, true, {}, false],
  ['failed', {failed: true}, false, {}, true],
  ['completed before the set began anew', {}, false, {rerunsJobs: true}, true],
])
  test(`a Job that is gone and ${title}`, async (t) => {
    const {cluster, record} = await installed(job);
    Object.assign(record.members.get('Job/setup'), member);
    cluster.objects.clear();
    if (event) cluster.put(object('Event', 'done'));
    const refreshed = await refreshMembers(record, {...bundleOptions(), unfinished: false}, cluster.session());
    t.is(await apply(cluster, refreshed, [job], options), '');
    t.is(Boolean(cluster.find('Job', 'setup')), runsAgain);
  });

test("a Secret's empty key that an operator has filled is no drift", async (t) => {
  const {cluster, record} = await installed(object('Secret', 'tls', {data: {key: ''}}));
  cluster.put({...cluster.find('Secret', 'tls'), data: {key: 'YQ=='}});
  const fieldsV1 = {'f:data': {'f:key': {}}};
  cluster.find('Secret', 'tls').metadata.managedFields = [{manager: 'operator', operation: 'Update', fieldsV1}];
  t.is(await refreshMembers(record, bundleOptions(), cluster.session()), record);
});

for (const [title, data, options, errors] of [
  ['only its own keys', {}, {}, /^$/],
  ["another's key", {ca: 'Yg=='}, {}, /others have written its keys ca[^]*prune_data/],
  ["another's key, with prune_data", {ca: 'Yg=='}, {pruneData: true}, /^$/],
])
  test(`replacing a Secret with ${title}`, async (t) => {
    const secret = (type) => object('Secret', 'tls', {type, data: {key: 'YQ=='}});
    const {cluster, record} = await installed(secret('Opaque'));
    Object.assign(cluster.find('Secret', 'tls').data, data);
    const replaced = new Map([['Secret/tls', true]]);
    t.regex(await apply(cluster, record, [secret('example.com/tls')], {...options, replaced}), errors);
  });

for (const isMoving of [false, true])
  test(`a custom object is ${isMoving ? 'left behind by a set that moves' : 'pruned'}`, async (t) => {
    const {cluster, record} = await installed(queue('a', {}));
    t.is(await apply(cluster, record, [settings('a')], {isMoving}), '');
    t.is(Boolean(cluster.find('Queue', 'a')), isMoving);
  });
