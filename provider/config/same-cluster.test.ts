import test from 'ava';
import {json, notFound, page, ref, serve, status} from '../kube/testing/server.ts';
import {Diagnostics} from '../terraform/diagnostics.ts';
import {resourceInCluster} from './cluster-argument.ts';
import {recordedCluster, withoutRecord, withRecord} from './cluster-record.ts';
import {Fleet} from './fleet.ts';
import {keptToItsCluster} from './same-cluster.ts';

const withUid = (uid) => json({metadata: {name: 'app', uid}});
const FORBIDDEN = status(403, 'Forbidden', 'User "ci" cannot get resource "namespaces" in API group ""');
const THROTTLED = status(429, 'TooManyRequests', 'slow down', {}, {'retry-after': '3600'});

/** A cluster whose kube-system and whose one object have these uids, or give these replies. */
async function cluster(t, system, object) {
  const reply = (given) => (typeof given === 'string' ? withUid(given) : (given ?? notFound));
  const route = (response, seen) => reply(seen.path.endsWith('/kube-system') ? system : object)(response, seen);
  const {host, seen} = await serve(t, [route]);
  return {host, lookups: () => seen.filter(({path}) => path.endsWith('/kube-system')).length};
}

/** One run of a resource that reads its object's uid into `found`. */
function run(config) {
  const [fleet, writes, diagnostics] = [new Fleet(), [], new Diagnostics()];
  fleet.configure(config);
  const liveUid = async (_state, session) => (await session.client.get(ref, session))?.metadata.uid;
  const inner = {
    schema: {version: 0, block: {attributes: {}, blocks: {}}},
    async read({state}, session) {
      const found = await liveUid(state, session);
      return found ? {state: {...state, found}} : null;
    },
    plan: async ({prior, config}) => ({state: {...prior, ...config}}),
    apply: async ({planned}) => (writes.push('apply'), {state: planned}),
    delete: async () => void writes.push('delete'),
    storedUid: (state) => state.uid,
    withUid: (state, uid) => ({...state, uid}),
    liveUid,
  };
  const call = {diagnostics, signal: new AbortController().signal, defer: () => false};
  const said = () => diagnostics.all.map(({severity, summary}) => `${severity}: ${summary}`).join('\n');
  return {resource: resourceInCluster(keptToItsCluster(inner, fleet), fleet), call, writes, said};
}

const writtenIn = (home, more = {}) => withRecord({}, {state: {uid: 'ours', ...more}}, home);

for (const [title, home, system, object, expected, allow] of [
  ['its own object costs no request', 'A', 'A', 'ours', {record: 'A', lookups: 0}],
  ['earlier state learns from its own object', undefined, 'A', 'ours', {record: 'A', lookups: 1}],
  ['earlier state learns nothing from another object', undefined, 'B', 'theirs', {found: 'theirs', record: undefined}],
  ['a refusal is recorded', undefined, FORBIDDEN, 'ours', {record: ''}],
  ['a recorded refusal is not asked again', '', FORBIDDEN, 'ours', {record: '', lookups: 0}],
  ['a failed lookup is not recorded', undefined, THROTTLED, 'ours', {found: 'ours', record: undefined}],
  ['an object re-created in the same cluster is read', 'A', 'A', 'theirs', {found: 'theirs', record: 'A', said: ''}],
  ['an object deleted in the same cluster is gone', 'A', 'A', undefined, {isGone: true, said: ''}],
  ['what another cluster lacks is gone', 'A', 'B', undefined, {isGone: true, said: /not the one that state/}],
  ['what another cluster has is refused', 'A', 'B', 'theirs', /belongs to another cluster.*allow_cluster_change/],
  ['what was restored is taken over', 'A', 'B', 'theirs', {uid: 'theirs', record: 'B'}, true],
  ['credentials that cannot tell say so', 'A', FORBIDDEN, 'theirs', {record: 'A', said: /could not be identified/}],
  ['throttling is not taken for the same cluster', 'A', THROTTLED, 'theirs', /Cannot read.*slow down/],
]) {
  test(`refresh: ${title}`, async (t) => {
    const {host, lookups} = await cluster(t, system, object);
    const {resource, call, said} = run({host, allow_cluster_change: allow});
    const reading = resource.read(writtenIn(home), call);
    if (expected instanceof RegExp) return void (await t.throwsAsync(reading, {message: expected}));
    const fresh = await reading;
    const {said: words, ...facts} = expected;
    const record = fresh ? recordedCluster({}, fresh) : undefined;
    t.like({...fresh?.state, isGone: !fresh, record, lookups: lookups()}, facts);
    if (words !== undefined) t.regex(said(), words || /^$/);
  });
}

const change = ({state, private: bytes}, value) => ({
  prior: state,
  config: {value},
  planned: {...state, value},
  private: bytes,
});
const CALLS = {
  plan: (resource, stored, call) => resource.plan(change(stored, 2), call),
  apply: (resource, stored, call) => resource.apply(change(stored, 2), call),
  planDelete: (resource, stored, call) => resource.planDelete(stored, call),
  delete: (resource, stored, call) => resource.delete(stored, call),
};
const [REFUSED, STALE] = [/belongs to another cluster/, /was planned for another cluster/];

for (const [title, system, object, update, removal, allow] of [
  ['the same cluster', 'A', 'ours', 'done', 'done'],
  ['a cluster that cannot be told', FORBIDDEN, 'theirs', 'done', 'done'],
  ['a cluster that has its very object, whatever the record says', 'B', 'ours', 'done', 'done'],
  ['another cluster that has the object', 'B', 'theirs', REFUSED, REFUSED],
  ['another cluster that lacks it', 'B', undefined, STALE, 'skipped'],
  ['a restored cluster', 'B', 'theirs', STALE, STALE, true],
  ['a cluster that throttles to the end', THROTTLED, 'theirs', /slow down/, /slow down/],
]) {
  for (const [name, make] of Object.entries(CALLS)) {
    test(`${name} without a refresh, in ${title}`, async (t) => {
      const {host} = await cluster(t, system, object);
      const {resource, call, writes} = run({host, allow_cluster_change: allow});
      const [expected, calling] = [/delete/i.test(name) ? removal : update, make(resource, writtenIn('A'), call)];
      await (expected instanceof RegExp ? t.throwsAsync(calling, {message: expected}) : calling);
      t.deepEqual(writes, expected === 'done' && !name.startsWith('plan') ? [name] : []);
    });
  }
}

test('a plan asks only if it changes something that no refresh has seen', async (t) => {
  const {host, lookups} = await cluster(t, 'A', 'ours');
  const {resource, call} = run({host});
  const stored = writtenIn('A', {value: 1});
  await resource.plan(change(stored, 1), call);
  await resource.plan(change(await resource.read(stored, call), 2), call);
  t.is(lookups(), 0);
});

test('a plan without a refresh needs no cluster, and its apply does', async (t) => {
  const {resource, call, writes} = run({config_path: '/nonexistent/kubeconfig'});
  t.like(await CALLS.plan(resource, writtenIn('A'), call), {state: {value: 2}});
  await t.throwsAsync(CALLS.apply(resource, writtenIn('A'), call), {message: /Cannot update.*kubeconfig/});
  t.deepEqual(writes, []);
});

test("the delete of a tainted resource learns its cluster from the create's plan", async (t) => {
  const planning = run(await cluster(t, 'A', 'ours'));
  const {state} = await planning.resource.read(writtenIn('A'), planning.call);
  const planned = await planning.resource.plan({prior: null, config: {}}, planning.call);
  const {resource, call} = run(await cluster(t, 'B', 'theirs'));
  await t.throwsAsync(resource.delete({state, private: planned.private}, call), {message: REFUSED});
});

test('a create records the cluster that its apply has rebuilt', async (t) => {
  const systems = ['A', 'B'];
  const {resource, call} = run(await cluster(t, (response) => withUid(systems.shift())(response), 'ours'));
  await resource.delete(writtenIn('A'), call);
  t.is(recordedCluster({}, await resource.apply({prior: null, planned: {}, config: {}}, call)), 'B');
});

for (const [title, system, object, outcome] of [
  ['has the uid of its cluster', 'A', undefined, 'kept'],
  ['has its object, and hides its own uid', FORBIDDEN, 'ours', 'kept'],
  ['is a third one', 'C', undefined, /not the one that state/],
  ['may not be read', FORBIDDEN, FORBIDDEN, /^warning: Cluster "blue" is not the one that state was written in$/],
  ['throttles to the end', THROTTLED, THROTTLED, /"green" could not be searched/],
]) {
  test(`a name has passed on, and another of the fleet ${title}`, async (t) => {
    const [blue, green] = [await cluster(t, 'B'), await cluster(t, system, object)];
    const members = Object.entries({blue, green}).map(([name, {host}]) => ({name, host}));
    const {resource, call, said} = run({config_path: '/nonexistent/kubeconfig', cluster: members});
    const stored = writtenIn('A', {cluster: 'blue'});
    t.deepEqual(await resource.read(stored, call), outcome === 'kept' ? stored : null);
    if (outcome !== 'kept') return void t.regex(said(), outcome);
    await t.throwsAsync(resource.planDelete(stored, call), {message: /now named "green"/});
  });
}

for (const [skip, expected] of [
  [undefined, 'error: Cluster "down" could not be read'],
  [true, 'warning: Cluster "down" is unreachable'],
]) {
  test(`a cluster that is down is reported once, with skip_unreachable ${skip}`, async (t) => {
    const {host} = await serve(t, [(response) => page(503)(response.setHeader('retry-after', '3600'))]);
    const {resource, call, said} = run({cluster: [{name: 'down', host}], skip_unreachable: skip});
    const stored = writtenIn('A', {cluster: 'down'});
    t.deepEqual([await resource.read(stored, call), await resource.read(stored, call)], [stored, stored]);
    t.is(said(), expected);
  });
}

test('the record leaves private data as it was, and an attribute takes its place where there may be none', (t) => {
  const stored = {state: {tracking: 'v=1'}, private: Buffer.from('{"claim":"x"}')};
  t.deepEqual(withoutRecord(withRecord({}, stored, 'A')), stored);
  const holder = {clusterUidIn: 'tracking'};
  const recorded = withRecord(holder, withRecord(holder, {state: stored.state}, 'A'), 'B');
  t.deepEqual([recorded, recordedCluster(holder, recorded)], [{state: {tracking: 'v=1&cluster=B'}}, 'B']);
});

test("a fleet's refusal names the cluster once", async (t) => {
  const {host} = await cluster(t, 'B', 'theirs');
  const {resource, call} = run({config_path: '/nonexistent/kubeconfig', cluster: [{name: 'eu', host}]});
  const {summary} = await t.throwsAsync(resource.read(writtenIn('A', {cluster: 'eu'}), call));
  t.is(summary, 'The object in cluster "eu" belongs to another cluster');
});
