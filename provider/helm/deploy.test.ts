import test from 'ava';
import {bundleOptions, definition, MemoryCluster, object} from '../engine/bundle/memory-cluster.test-support.ts';
import {newRecord} from '../engine/bundle/record.ts';
import {ApiError} from '../kube/index.ts';
import {ReleaseApply} from './deploy.ts';
import {releaseOwnerOf} from './owner.ts';
import {createRevision, historyOf} from './record.ts';
import {uninstall} from './undo.ts';

const ID = {name: 'shop', namespace: 'shop'};
const optionsOf = (more) =>
  bundleOptions({
    owner: releaseOwnerOf(ID),
    timeLimitMs: 5000,
    runsHooks: true,
    maxHistory: 0,
    isRelease: true,
    ...more,
  });
const map = (name) => object('ConfigMap', name, {data: {a: 'b'}});
const hook = (name, event, more = {}) => ({
  name,
  kind: 'ConfigMap',
  path: `${name}.yaml`,
  manifest: JSON.stringify(map(name)),
  events: [event],
  ...more,
});
const HOOKS = ['pre', 'post'].flatMap((when) =>
  ['install', 'upgrade', 'delete'].map((operation) => hook(`${when}-${operation}`, `${when}-${operation}`)),
);
const releaseOf = (version, objects, hooks = HOOKS) => ({
  ...ID,
  version,
  info: {status: 'failed'},
  chart: {},
  manifest: objects.map((it) => JSON.stringify(it)).join('\n---\n'),
  hooks,
});

class Bed {
  cluster = new MemoryCluster();
  contents = {record: newRecord(), definitions: []};

  history = () => historyOf(ID, this.cluster.session());
  statuses = async () => (await this.history()).map(({number, status}) => `${number} ${status}`);

  /** The writes since the last call, with every record as "record". */
  writes = () => this.cluster.writes.splice(0).map((it) => it.replace(/Secret\/sh\.helm.*\.v/, 'record '));

  async deploy(objects, {definitions = [], hooks, history, ...more} = {}) {
    history ??= await this.history();
    const target = {
      operation: history.length ? 'upgrade' : 'install',
      release: releaseOf((history.at(-1)?.number ?? 0) + 1, objects, hooks),
      history,
      definitions: definitions.map((manifest) => ({manifest, place: () => 'crds/'})),
    };
    await new ReleaseApply(target, this.contents, new Map(), 'us', optionsOf(more)).run(this.cluster.session());
  }

  async uninstall(more) {
    await uninstall(ID, await this.history(), this.contents, 'destroy', optionsOf(more), this.cluster.session());
  }

  refuse(request) {
    this.cluster.fault = (made) => made === request && new ApiError('refused', {status: 400});
  }
}

test('an install, an upgrade and an uninstall write in the order of Helm, and crds/ stay', async (t) => {
  const [bed, definitions] = [new Bed(), [definition({v1: {}})]];
  await bed.deploy([map('old')], {definitions});
  t.deepEqual(bed.writes(), [
    'create record 1',
    'create CustomResourceDefinition/queues.example.com',
    'create ConfigMap/pre-install',
    'create ConfigMap/old',
    'create ConfigMap/post-install',
    'patch record 1',
  ]);
  await bed.deploy([map('new')], {definitions});
  t.deepEqual(bed.writes(), [
    'create record 2',
    'create ConfigMap/pre-upgrade',
    'create ConfigMap/new',
    'delete ConfigMap/old',
    'create ConfigMap/post-upgrade',
    'patch record 2',
    'patch record 1',
  ]);
  t.deepEqual(await bed.statuses(), ['1 superseded', '2 deployed']);
  await bed.uninstall({pruneData: true});
  t.deepEqual(bed.writes(), [
    'create ConfigMap/pre-delete',
    'patch record 2',
    'delete ConfigMap/new',
    'create ConfigMap/post-delete',
    'delete record 1',
    'delete record 2',
  ]);
});

test('no hook runs where hooks are off', async (t) => {
  const bed = new Bed();
  await bed.deploy([map('a')], {runsHooks: false});
  await bed.uninstall({runsHooks: false});
  t.notRegex(bed.writes().join(), /pre-|post-/);
});

for (const [refused, left] of [
  ['create ConfigMap/pre-upgrade', ['old']],
  ['create ConfigMap/new', ['old']],
  ['create ConfigMap/post-upgrade', ['new']],
])
  test(`an upgrade that fails to ${refused} is on record as failed`, async (t) => {
    const bed = new Bed();
    await bed.deploy([map('old')]);
    bed.refuse(refused);
    await t.throwsAsync(bed.deploy([map('new')]), {any: true});
    t.deepEqual(await bed.statuses(), ['1 deployed', '2 failed']);
    t.deepEqual(
      ['old', 'new'].filter((name) => bed.cluster.find('ConfigMap', name)),
      left,
    );
  });

test('an object that has become a hook is not pruned', async (t) => {
  const bed = new Bed();
  await bed.deploy([map('a'), map('b')]);
  await bed.deploy([map('b')], {hooks: [hook('a', 'pre-install')]});
  t.truthy(bed.cluster.find('ConfigMap', 'a'));
});

test('the revision is pending while objects are written', async (t) => {
  const [bed, seen] = [new Bed(), []];
  bed.cluster.fault = (request) => {
    if (request === 'create ConfigMap/a') seen.push(bed.cluster.find('Secret', 'sh.helm.release.v1.shop.v1').metadata);
  };
  await bed.deploy([map('a')]);
  t.is(seen.at(-1).labels.status, 'pending-install');
  t.truthy(seen.at(-1).annotations['bowline/renewed']);
  t.like((await bed.history())[0], {status: 'deployed', renewed: undefined});
});

test('of two runs from one history, the second writes nothing', async (t) => {
  const bed = new Bed();
  await bed.deploy([map('a')]);
  const history = await bed.history();
  await bed.deploy([map('b')], {history});
  bed.writes();
  await t.throwsAsync(bed.deploy([map('c')], {history}), {message: /Someone else has just made it/});
  t.deepEqual(bed.writes(), []);
});

test('a run that is overtaken stops before it prunes', async (t) => {
  const bed = new Bed();
  await bed.deploy([map('old')]);
  bed.cluster.fault = (request) => {
    if (request !== 'create ConfigMap/new') return;
    const labels = {owner: 'helm', name: 'shop', version: '3', status: 'pending-rollback'};
    bed.cluster.put(object('Secret', 'sh.helm.release.v1.shop.v3', {}, {labels}));
  };
  await t.throwsAsync(bed.deploy([map('new')]), {message: /overtaken/});
  t.truthy(bed.cluster.find('ConfigMap', 'old'));
});

for (const [title, renewed, outcome] of [
  ['a run that was killed long ago', '2020-01-01T00:00:00Z killed', ['1 superseded', '2 failed', '3 deployed']],
  ['a helm that has just begun', undefined, ['1 deployed', '2 pending-upgrade']],
])
  test(`the lock of ${title}`, async (t) => {
    const bed = new Bed();
    await bed.deploy([map('a')]);
    const pending = {...releaseOf(2, []), info: {status: 'pending-upgrade'}};
    await createRevision(pending, {labels: {}, renewed}, bed.cluster.session());
    const error = await bed.deploy([map('b')], {timeLimitMs: 2000}).catch(String);
    t.regex(error ?? '', renewed ? /^$/ : /Another run is at work/);
    t.deepEqual(await bed.statuses(), outcome);
  });

test('max_history drops the oldest revisions, and never the deployed one', async (t) => {
  const bed = new Bed();
  for (const name of ['a', 'b']) await bed.deploy([map(name)], {maxHistory: 2});
  bed.refuse('create ConfigMap/c');
  for (let i = 0; i < 2; i++) await t.throwsAsync(bed.deploy([map('c')], {maxHistory: 2}), {any: true});
  t.deepEqual(await bed.statuses(), ['2 deployed', '4 failed']);
});

for (const [refused, statuses, isLeft] of [
  ['create ConfigMap/pre-delete', ['1 deployed'], true],
  ['create ConfigMap/post-delete', [], false],
])
  test(`an uninstall that fails to ${refused}`, async (t) => {
    const bed = new Bed();
    await bed.deploy([map('a')]);
    bed.refuse(refused);
    await t.throwsAsync(bed.uninstall());
    t.deepEqual([await bed.statuses(), Boolean(bed.cluster.find('ConfigMap', 'a'))], [statuses, isLeft]);
  });

for (const pruneData of [false, true])
  test(`a claim that becomes a hook is ${pruneData ? 'made anew with prune_data' : 'not deleted'}`, async (t) => {
    const [bed, claim] = [new Bed(), object('PersistentVolumeClaim', 'data')];
    await bed.deploy([claim]);
    const hooks = [hook('data', 'pre-upgrade', {kind: claim.kind, manifest: JSON.stringify(claim)})];
    await bed.deploy([map('a')], {hooks, pruneData}).catch(() => {});
    t.is(bed.writes().includes('delete PersistentVolumeClaim/data'), pruneData);
  });
