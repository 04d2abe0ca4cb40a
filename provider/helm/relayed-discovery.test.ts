import test from 'ava';
import {apisIn, readAggregated} from './relayed-discovery.ts';

const group = (name, freshness, ...plurals) => ({
  metadata: {name},
  versions: [{version: 'v1', freshness, resources: plurals.map((resource) => ({resource}))}],
});
const QUEUES = {apiVersion: 'example.com/v1', kind: 'Queue', plural: 'queues', namespaced: true};

async function read(body, coming) {
  const closed = [];
  const list = await readAggregated('/apis', coming, (it) => closed.push(it), {client: {getJson: async () => body}});
  return {list, closed};
}
const aggregated = (...items) => ({kind: 'APIGroupDiscoveryList', items});

for (const [title, items, coming, plurals, closed = []] of [
  ['a coming kind of a new group', [], [QUEUES], ['queues']],
  ['a coming kind beside others', [group('example.com', 'Current', 'topics')], [QUEUES], ['topics', 'queues']],
  ['a coming kind that has come, once', [group('example.com', 'Current', 'queues')], [QUEUES], ['queues']],
  ['a coming kind whose group is not served yet', [group('example.com', 'Stale')], [QUEUES], ['queues']],
  ['no kind of an API that is down', [group('example.com', 'Stale')], [], [], ['example.com/v1']],
]) {
  test(`helm finds ${title}`, async (t) => {
    const found = await read(aggregated(...items), coming);
    const [{versions}] = found.list.items;
    t.deepEqual(
      [versions.flatMap(({resources}) => resources.map(({resource}) => resource)), found.closed],
      [plurals, closed],
    );
  });
}

test("a render fails without one of the server's own groups", async (t) => {
  await t.throwsAsync(read(aggregated(group('apps', 'Stale')), []), {message: /apps\/v1/});
});

test("an older server's list of groups gains the coming ones", async (t) => {
  const {list} = await read({kind: 'APIGroupList', groups: []}, [QUEUES]);
  t.like(list.groups, [{name: 'example.com', preferredVersion: {groupVersion: 'example.com/v1'}}]);
});

for (const [title, body, expected] of [
  ['a list of groups', {groups: [{versions: [{groupVersion: 'example.com/v1'}]}]}, ['example.com/v1']],
  ['one version', {groupVersion: 'example.com/v1', resources: [{kind: 'Queue'}]}, ['example.com/v1/Queue']],
  ['a group that is listed and not served yet', aggregated(group('example.com', 'Stale')), []],
]) {
  test(`what helm was shown is read from ${title}`, (t) => t.deepEqual(apisIn(body), expected));
}

test('what helm was shown includes a coming kind', async (t) => {
  t.deepEqual(apisIn((await read(aggregated(), [QUEUES])).list), ['example.com/v1', 'example.com/v1/Queue']);
});
