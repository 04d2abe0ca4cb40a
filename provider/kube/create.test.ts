import test from 'ava';
import {UncertainCreateError} from './index.ts';
import {call, configMaps, hang, json, notFound, page, reset, serve, status} from './testing/server.ts';

const named = {metadata: {name: 'app', namespace: 'web'}, data: {a: '1'}};
const empty = {metadata: named.metadata, data: {}};
const exists = status(409, 'AlreadyExists');
const echo = (response, {body}) => json(body, 201)(response);
const secondsAgo = (seconds) => new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+/, '');
const live = (metadata) =>
  json({...named, metadata: {...named.metadata, creationTimestamp: secondsAgo(0), ...metadata}});

/** Stores what is posted, as an API server does, and then answers with `then`. */
function store(then) {
  let stored;
  return {
    post(response, seen) {
      const managedFields = [{manager: seen.query.fieldManager}];
      stored = {...seen.body, metadata: {...seen.body.metadata, uid: 'ours', managedFields}};
      then(response, seen);
    },
    get: (response) => json(stored)(response),
  };
}

test('a create is one POST that adds no marks to the object', async (t) => {
  const {client, seen} = await serve(t, [echo]);
  t.deepEqual(await client.create(configMaps, named, call), {apiVersion: 'v1', kind: 'ConfigMap', ...named});
  t.is(seen.length, 1);
  t.regex(seen[0].query.fieldManager, /^bowline-\w{12}$/);
});

for (const [title, loss] of Object.entries({reset, 'gateway error': page(502), timeout: status(504, 'Timeout')})) {
  test(`an answer lost to a ${title} is recovered under the same generated name`, async (t) => {
    const {post, get} = store(loss);
    const {client, seen} = await serve(t, [post, exists, get]);
    const created = await client.create(configMaps, {metadata: {generateName: 'x'.repeat(70)}}, call);
    t.is(created.metadata.uid, 'ours');
    t.regex(created.metadata.name, /^x{58}[a-z0-9]{5}$/);
    t.deepEqual(seen[1].body, seen[0].body);
  });
}

test('a repeat that the quota refuses still finds the first attempt', async (t) => {
  const {post, get} = store(reset);
  const {client} = await serve(t, [post, status(403, 'Forbidden', 'exceeded quota'), get]);
  t.is((await client.create(configMaps, named, call)).metadata.uid, 'ours');
});

test('a clean conflict is an error for a fixed name, and picks again for a generated one', async (t) => {
  const {client, seen} = await serve(t, [exists, exists, echo]);
  t.like(await t.throwsAsync(client.create(configMaps, named, call)), {reason: 'AlreadyExists'});
  const created = await client.create(configMaps, {metadata: {generateName: 'job-'}}, call);
  t.not(created.metadata.name, seen[1].body.metadata.name);
});

test("a race for a quota's counters is retried", async (t) => {
  const {client} = await serve(t, [status(409, 'Conflict'), echo]);
  t.like(await client.create(configMaps, named, call), named);
});

for (const [title, object, metadata, fieldManager] of [
  ['of another create', named, {managedFields: [{manager: 'bowline-other'}]}],
  ['that is older and has no fields', empty, {creationTimestamp: secondsAgo(60)}],
  [
    'that is older, of the same manager',
    named,
    {creationTimestamp: secondsAgo(60), managedFields: [{manager: 'm'}]},
    'm',
  ],
]) {
  test(`an object ${title} is not adopted after a lost answer`, async (t) => {
    const {client} = await serve(t, [reset, exists, live(metadata)]);
    t.like(await t.throwsAsync(client.create(configMaps, object, {...call, fieldManager})), {reason: 'AlreadyExists'});
  });
}

test('a new object with no manager is ours only if it holds what was sent', async (t) => {
  const get = (response) =>
    json({...seen[0].body, metadata: {...named.metadata, creationTimestamp: secondsAgo(0)}})(response);
  const {client, seen} = await serve(t, [reset, exists, get, reset, exists, get]);
  t.is((await client.create(configMaps, empty, call)).metadata.name, 'app');
  await t.throwsAsync(client.create(configMaps, named, call), {instanceOf: UncertainCreateError});
});

test('an outcome that cannot be checked is uncertain, and names the object', async (t) => {
  const {client, seen} = await serve(t, [reset], {budget: {totalMs: 50}});
  const creating = client.create(configMaps, {metadata: {generateName: 'job-'}}, call);
  const error = await t.throwsAsync(creating, {instanceOf: UncertainCreateError});
  t.is(error.objectName, seen[0].body.metadata.name);
});

test('a failure that stored nothing is reported as itself', async (t) => {
  const webhook = status(500, 'InternalError', 'failed calling webhook');
  const reply = (response, {method}) => (method === 'GET' ? notFound : webhook)(response);
  const {client} = await serve(t, [reply], {budget: {totalMs: 50}});
  await t.throwsAsync(client.create(configMaps, named, call), {message: 'failed calling webhook'});
});

for (const [title, answer] of Object.entries({
  'answers late': (...args) => setTimeout(echo, 50, ...args),
  hangs: hang,
})) {
  test(`an abort while the POST ${title} still returns the object`, async (t) => {
    const controller = new AbortController();
    const {post, get} = store((response, seen) => {
      controller.abort();
      answer(response, seen);
    });
    const {client} = await serve(t, [post, get]);
    t.like(await client.create(configMaps, named, {signal: controller.signal}), named);
  });
}

test('an abort before the POST sends nothing', async (t) => {
  const {client, seen} = await serve(t, [echo]);
  const reason = new Error('interrupted');
  await t.throwsAsync(client.create(configMaps, named, {signal: AbortSignal.abort(reason)}), {is: reason});
  t.is(seen.length, 0);
});

const allocated = status(422, 'Invalid', 'spec.ports[0].nodePort: provided port is already allocated');

test('a node port that its deleted holder has yet to give up is asked for again', async (t) => {
  const {client} = await serve(t, [allocated, allocated, echo]);
  t.like(await client.create(configMaps, named, call), named);
});

test('a node port that stays taken is an error, and a dry run does not wait for it', async (t) => {
  const {client, seen} = await serve(t, [allocated]);
  await t.throwsAsync(client.create(configMaps, named, {...call, dryRun: true}), {message: /already allocated/});
  t.is(seen.length, 1);
  await t.throwsAsync(client.create(configMaps, named, call), {message: /already allocated/});
});
