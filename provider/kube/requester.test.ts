import test from 'ava';
import {once} from 'node:events';
import {ApiError, MAX_CONCURRENT_REQUESTS, UnreachableError} from './index.ts';
import {
  call,
  forbidden,
  hang,
  json,
  ok,
  page,
  quickClient,
  ref,
  reset,
  serve,
  status,
  version,
} from './testing/server.ts';

const partial = (response, then) => response.writeHead(200, {'content-length': 99}).write('{"meta', then);

for (const [title, fault] of Object.entries({
  'a 429': status(429, 'TooManyRequests'),
  'an etcd leader change': status(500, '', 'etcdserver: leader changed'),
  'a webhook that is not up': status(500, 'InternalError', 'failed calling webhook "w": connection refused'),
  "a load balancer's 502": page(502),
  'a 504': status(504, 'Timeout'),
  'a reset': reset,
  'a body cut short': (response) => partial(response, () => response.destroy()),
  'JSON cut short': (response) => response.writeHead(200, {'content-type': 'application/json'}).end('{"meta'),
  'damaged gzip': (response) => response.writeHead(200, {'content-encoding': 'gzip'}).end('x'),
  'a request that hangs': hang,
  'a body that stalls': (response) => partial(response, () => {}),
  'a conversion webhook that is down': status(500, '', 'failed to prune fields: conversion webhook for x failed'),
  'a quota not yet counted': status(403, 'Forbidden', 'status unknown for quota: small'),
})) {
  test(`${title} is retried`, async (t) => {
    const {client, seen} = await serve(t, [fault, fault, ok], {budget: {silenceTimeoutMs: 700}});
    t.deepEqual(await client.mergePatch(ref, {}, call), version('1'));
    t.true(seen.length >= 3);
  });
}

for (const [title, reply] of Object.entries({
  'a conflict': status(409, 'Conflict'),
  'a refused token': status(401, 'Unauthorized'),
  'a missing permission': forbidden('patch'),
  'an apply of an unknown field': status(500, '', 'failed to create typed patch object: .x: field not declared'),
  'a field that the earlier version lacks': status(500, '', 'failed to prune fields: .x: field not declared'),
})) {
  test(`${title} goes straight to the caller`, async (t) => {
    const {client, seen} = await serve(t, [reply, ok]);
    await t.throwsAsync(client.mergePatch(ref, {}, call), {instanceOf: ApiError});
    t.is(seen.length, 1);
  });
}

test('a 401 or 403 just after an outage is put down to the restart, for a while', async (t) => {
  const starting = await serve(t, [reset, status(401, 'Unauthorized'), forbidden('get'), ok]);
  t.deepEqual(await starting.client.get(ref, call), version('1'));
  const refusing = await serve(t, [reset, status(401, 'Unauthorized')], {budget: {restartGraceMs: 50}});
  await t.throwsAsync(refusing.client.get(ref, call), {message: /refused the credentials/});
});

test('Retry-After is honoured, unless it is beyond the budget', async (t) => {
  const after = (seconds) => status(429, 'TooManyRequests', 'slow down', {}, {'retry-after': seconds});
  const {client} = await serve(t, [after('1'), ok, after('3600'), ok]);
  const start = performance.now();
  await client.get(ref, call);
  t.true(performance.now() - start >= 990);
  t.like(await t.throwsAsync(client.get(ref, call)), {status: 429});
});

const short = {...call, retry: 'short'};
const throttled = status(429, 'TooManyRequests');
const noPatience = {budget: {shortMs: 0, silenceTimeoutMs: 700}};

for (const [title, replies] of Object.entries({
  'a 429 on first contact': [throttled, throttled, ok],
  'an answer that does not come on first contact': [hang, ok],
  'a change of leader': [status(500, '', 'etcdserver: leader changed'), ok],
  'a reset': [reset, ok],
  "a load balancer's 502 for a server that was reached": [throttled, page(502), page(502), ok],
  "a load balancer's 503 for a server that was reached": [throttled, page(503), page(503), page(503), ok],
})) {
  test(`a short call waits through ${title}`, async (t) => {
    const {client} = await serve(t, replies, noPatience);
    t.deepEqual(await client.get(ref, short), version('1'));
  });
}

for (const [title, replies, code] of [
  ["a load balancer's 502 for a server that was never reached", [page(502), ok], 502],
  ['a 503 on one path of a server that is up', [throttled, page(503), ok, page(503), ok], 503],
  ['a webhook that is down', [status(500, 'InternalError', 'failed calling webhook "w": refused'), ok], 500],
]) {
  test(`a short call gives up on ${title}`, async (t) => {
    const {client} = await serve(t, replies, noPatience);
    t.like(await t.throwsAsync(client.get(ref, short)), {status: code});
  });
}

test('a 503 on every path is an outage, and not an API that is down', async (t) => {
  const {client} = await serve(t, [ok, page(503)], {budget: {shortMs: 0, totalMs: 50}});
  await client.get(ref, call);
  await t.throwsAsync(client.get(ref, short), {instanceOf: UnreachableError});
});

test('a server that never answered fails fast, and one that did is waited for', async (t) => {
  const {client, host, port, server} = await serve(t, [ok]);
  await client.get(ref, call);
  server.closeAllConnections();
  await once(server.close(), 'close');
  const waiting = client.get(ref, call);
  await t.throwsAsync(quickClient({host}).get(ref, call), {
    instanceOf: UnreachableError,
    message: new RegExp(`${host}.*ECONNREFUSED`),
  });
  server.listen(port, '127.0.0.1');
  t.deepEqual(await waiting, version('1'));
});

for (const [title, reply] of Object.entries({'in flight': hang, 'between attempts': page(503)})) {
  test(`an abort ${title} rejects with its reason`, async (t) => {
    const {client} = await serve(t, [reply], {budget: {firstDelayMs: 50_000, maxDelayMs: 50_000}});
    const controller = new AbortController();
    const reason = new Error('interrupted');
    setTimeout(() => controller.abort(reason), 300);
    t.timeout(15_000);
    await t.throwsAsync(client.get(ref, {signal: controller.signal}), {is: reason});
  });
}

test('redirects are followed on the same server only', async (t) => {
  const other = await serve(t, [ok]);
  const {host, seen} = await serve(t, [json({}, 301, {location: '/moved'}), json({}, 307, {location: other.host})]);
  await t.throwsAsync(quickClient({host, token: 'secret'}).get(ref, call), {message: /not followed/});
  t.is(seen[1].path, '/moved');
  t.is(other.seen.length, 0);
});

test('the pool is bounded', async (t) => {
  const {client, seen} = await serve(t, [(response) => setTimeout(ok, 10, response)]);
  await Promise.all(Array.from({length: 100}, () => client.get(ref, call)));
  t.is(seen.length, 100);
  t.true(new Set(seen.map(({socket}) => socket)).size <= MAX_CONCURRENT_REQUESTS);
});

test('the log holds no credential and no body', async (t) => {
  const {host} = await serve(t, [reset, status(500, '', 'secret-answer'), json({metadata: {}, data: 'secret-answer'})]);
  const lines = [];
  const client = quickClient({host, token: 'secret-token'}, {log: (_, line) => lines.push(line)});
  await client.mergePatch(ref, {data: {a: 'secret-body'}}, call);
  t.regex(lines.join(), /Retrying PATCH/);
  t.notRegex(lines.join(), /secret/);
});
