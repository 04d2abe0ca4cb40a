import test from 'ava';
import {gzipSync} from 'node:zlib';
import {ApiError, KindNotServedError} from './index.ts';
import {
  call,
  configMaps,
  forbidden,
  json,
  notFound,
  ok,
  page,
  ref,
  reset,
  serve,
  status,
  version,
} from './testing/server.ts';

const widgets = {apiVersion: 'example.com/v1', kind: 'Widget', plural: 'widgets', namespaced: true};
const widget = {...ref, api: widgets};
const served = (...kinds) =>
  json({resources: kinds.map((kind) => ({name: `${kind.toLowerCase()}s`, kind, namespaced: true, verbs: ['get']}))});
const items = (names, next?) => json({metadata: {continue: next}, items: names.map((name) => ({metadata: {name}}))});

test('get takes one request, found or not, on one connection', async (t) => {
  const {client, seen} = await serve(t, [ok, notFound]);
  t.deepEqual(await client.get(ref, call), version('1'));
  t.is(await client.get(ref, call), undefined);
  t.deepEqual(
    seen.map(({path}) => path),
    Array(2).fill('/api/v1/namespaces/web/configmaps/app'),
  );
  t.is(seen[0].socket, seen[1].socket);
});

for (const [title, reply] of Object.entries({
  "a proxy's 404 page": page(404),
  'a login page': page(200),
  "a gateway's JSON 404": json({message: 'no route'}, 404),
  'JSON that is no object': json({healthy: true}),
  'a 404 about something else': status(404, 'NotFound', 'not found', {name: 'other'}),
  'a 403': forbidden('get'),
})) {
  test(`${title} never means that the object is gone`, async (t) => {
    const {client} = await serve(t, [reply]);
    const error = await t.throwsAsync(client.get(ref, call), {instanceOf: ApiError});
    t.notRegex(error.message, /private page/);
  });
}

test('a kind that is not served is confirmed through discovery', async (t) => {
  const noKind = await serve(t, [status(404, 'NotFound'), served('Gadget')]);
  await t.throwsAsync(noKind.client.get(widget, call), {instanceOf: KindNotServedError});
  const noGroup = await serve(t, [page(404), page(404), json({groups: []})]);
  await t.throwsAsync(noGroup.client.get(widget, call), {instanceOf: KindNotServedError, message: /Widget/});
});

test('a kind that has just been defined is waited for', async (t) => {
  const {client} = await serve(t, [page(404), served('Widget'), ok]);
  t.deepEqual(await client.get(widget, call), version('1'));
});

test('an empty name never reaches the collection', async (t) => {
  const {client, seen} = await serve(t, [ok]);
  for (const name of ['', '..', 'a/b'])
    await t.throwsAsync(client.remove({...ref, name}, call), {message: /not a valid/});
  t.is(seen.length, 0);
});

test('each write has its method, type and query', async (t) => {
  const {client, seen} = await serve(t, [ok]);
  await client.mergePatch(ref, {data: {a: null}}, {...call, dryRun: true, fieldValidation: 'Strict'});
  await client.apply(ref, version('1'), {...call, fieldManager: 'Terraform', force: true});
  await client.replace(ref, version('1'), {...call, subresource: 'status'});
  await client.post(ref, 'token', {spec: {}}, call);
  t.deepEqual(
    seen.map(({method, path, headers, query}) => [method, path.split('/').at(-1), headers['content-type'], query]),
    [
      [
        'PATCH',
        'app',
        'application/merge-patch+json',
        {fieldManager: 'bowline', fieldValidation: 'Strict', dryRun: 'All'},
      ],
      ['PATCH', 'app', 'application/apply-patch+yaml', {fieldManager: 'Terraform', force: 'true'}],
      ['PUT', 'status', 'application/json', {fieldManager: 'bowline'}],
      ['POST', 'token', 'application/json', {fieldManager: 'bowline'}],
    ],
  );
  t.deepEqual(seen[0].body, {data: {a: null}});
});

const conflict = status(409, 'Conflict');
for (const [title, replies, outcome] of [
  ['a Success', [json({kind: 'Status', status: 'Success'})], 'gone'],
  ['an object', [ok], 'deleting'],
  ['a lost answer and then a 404', [reset, notFound], 'gone'],
  ['another uid', [conflict, json({metadata: {uid: 'theirs'}})], 'gone'],
  ['a conflict while terminating', [conflict, json({metadata: {uid: 'ours', deletionTimestamp: 'now'}})], 'deleting'],
]) {
  test(`remove takes ${title} as ${outcome}`, async (t) => {
    const {client, seen} = await serve(t, replies);
    t.is(await client.remove(ref, {...call, uid: 'ours', propagation: 'Foreground'}), outcome);
    t.like(seen[0].body, {preconditions: {uid: 'ours'}, propagationPolicy: 'Foreground'});
  });
}

test('remove reports a conflict that leaves our object in place', async (t) => {
  const {client} = await serve(t, [conflict, json({metadata: {uid: 'ours'}})]);
  t.like(await t.throwsAsync(client.remove(ref, {...call, uid: 'ours'})), {status: 409});
});

test('list pages lazily and gives items their kind', async (t) => {
  const {client, seen} = await serve(t, [items(['a'], 'more'), items(['b'])]);
  const list = client.list(configMaps, {...call, labelSelector: 'a in (b)', pageSize: 1, metadataOnly: true});
  t.deepEqual((await list.next()).value, {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'a'}});
  t.is(seen.length, 1);
  await list.next();
  t.like(seen[1], {path: '/api/v1/configmaps', query: {labelSelector: 'a in (b)', limit: '1', continue: 'more'}});
  t.regex(seen[1].headers.accept, /PartialObjectMetadataList/);
});

test('list survives an expired token without duplicates', async (t) => {
  const {client} = await serve(t, [
    items(['a', 'b'], 'x'),
    status(410, 'Expired'),
    items(['a', 'b'], 'y'),
    items(['c']),
  ]);
  const names = [];
  for await (const item of client.list(configMaps, call)) names.push(item.metadata.name);
  t.deepEqual(names, ['a', 'b', 'c']);
});

test('discovery is shared, outlives a caller that leaves, and is re-read on request', async (t) => {
  const {client, seen} = await serve(t, [served('Widget'), served('Widget', 'Gadget')]);
  const leaving = new AbortController();
  const first = client.discover('example.com/v1', 'Widget', {signal: leaving.signal});
  const second = client.discover('example.com/v1', 'Widget', call);
  leaving.abort(new Error('left'));
  await t.throwsAsync(first, {message: 'left'});
  t.deepEqual(await second, widgets);
  t.is(await client.discover('example.com/v1', 'Gadget', call), undefined);
  t.is(seen.length, 1);
  t.like(await client.discover('example.com/v1', 'Gadget', {...call, fresh: true}), {plural: 'gadgets'});
});

test('kinds prefers the preferred version and skips an unavailable group', async (t) => {
  const group = (...names) => ({
    preferredVersion: {groupVersion: names.at(-1)},
    versions: names.map((groupVersion) => ({groupVersion})),
  });
  const routes = {
    '/apis': json({groups: [group('a/v1beta1', 'a/v1'), group('metrics/v1')]}),
    '/api/v1': json({
      resources: [
        {name: 'pods/log', kind: 'Pod'},
        {name: 'pods', kind: 'Pod'},
      ],
    }),
    '/apis/a/v1': served('Widget'),
    '/apis/a/v1beta1': served('Widget', 'Gadget'),
    '/apis/metrics/v1': page(503),
    '/version': json({}),
  };
  const {client} = await serve(t, [(response, seen) => routes[seen.path](response)], {budget: {totalMs: 50}});
  const kinds = await client.kinds(call);
  t.deepEqual(
    kinds.map(({apiVersion, plural}) => `${apiVersion} ${plural}`),
    ['v1 pods', 'a/v1 widgets', 'a/v1beta1 gadgets'],
  );
});

test('gzip is read and warnings are passed on', async (t) => {
  const headers = {'content-encoding': 'gzip', warning: ['299 - "old, \\"v1\\""', '299 - "second"']};
  const {client} = await serve(t, [(response) => response.writeHead(200, headers).end(gzipSync('{"major":"1"}'))]);
  const warnings = [];
  t.deepEqual(await client.getJson('/version', {...call, onWarning: (text) => warnings.push(text)}), {major: '1'});
  t.deepEqual(warnings, ['old, "v1"', 'second']);
});

test('only an RBAC refusal says what to grant', async (t) => {
  const {client} = await serve(t, [forbidden('patch'), status(403, 'Forbidden', 'exceeded quota: small')]);
  await t.throwsAsync(client.mergePatch(ref, {}, call), {
    message: /Grant the verb "patch" on "configmaps".*core.*"web"/,
  });
  await t.throwsAsync(client.mergePatch(ref, {}, call), {message: 'exceeded quota: small'});
});

test("an error keeps its causes but repeats neither a Secret's values nor a whole object", async (t) => {
  const message = 'Invalid value: "hunter22": too weak; patch: Invalid value: "{\\"data\\":\\"older-value\\"}": bad';
  const {client} = await serve(t, [status(422, 'Invalid', message, {causes: [{field: 'data[pw]', message}]})]);
  const secret = {...ref, api: {...configMaps, plural: 'secrets'}};
  const error = await t.throwsAsync(client.mergePatch(secret, {data: {pw: btoa('hunter22')}}, call));
  const scrubbed = 'Invalid value: "(sensitive)": too weak; patch: Invalid value: bad';
  t.like(error, {status: 422, reason: 'Invalid', message: scrubbed, causes: [{field: 'data[pw]', message: scrubbed}]});
});

test('a Secret value of the wrong type is hidden too', async (t) => {
  const {client} = await serve(t, [status(400, 'BadRequest', 'expected string, got 123456')]);
  const secret = {...ref, api: {...configMaps, plural: 'secrets'}};
  await t.throwsAsync(client.mergePatch(secret, {stringData: {pin: 123456}}, call), {message: /got \(sensitive\)$/});
});

test('an apply escapes the characters that YAML cannot hold', async (t) => {
  const {client, seen} = await serve(t, [ok]);
  const object = {a: '\x7f\x85\u2028'};
  await client.apply(ref, object, {...call, fieldManager: 'm', force: false});
  t.deepEqual(seen[0].body, object);
  t.is(Number(seen[0].headers['content-length']), String.raw`{"a":"\u007f\u0085\u2028"}`.length);
});

test('a patch that was sent before an abort still returns its answer, and none is sent after', async (t) => {
  const [controller, stored] = [new AbortController(), {metadata: {name: 'written'}}];
  const {client, seen} = await serve(t, [
    (response) => {
      controller.abort(new Error('interrupted'));
      setTimeout(json(stored), 50, response);
    },
  ]);
  t.deepEqual(await client.mergePatch(ref, {}, {signal: controller.signal}), stored);
  await t.throwsAsync(client.mergePatch(ref, {}, {signal: controller.signal}), {message: 'interrupted'});
  t.is(seen.length, 1);
});
