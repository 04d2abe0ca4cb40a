import test from 'ava';
import {once} from 'node:events';
import {call, forbidden, json, notFound, ok, page, ref, reset, serve, status, version} from './testing/server.ts';

const listed = (resourceVersion, ...items) => json({metadata: {resourceVersion}, items});
const line = (type, object) => `${JSON.stringify({type, object})}\n`;
const open =
  (...lines) =>
  (response) =>
    response.write(lines.join('') || '\n');
const ended =
  (...lines) =>
  (response) =>
    response.end(lines.join(''));

async function take(states, count) {
  const versions = [];
  for await (const state of states) if (versions.push(state?.metadata.resourceVersion) === count) break;
  return versions;
}

test('a watch lists, then follows changes and absence', async (t) => {
  const events = [line('ADDED', version('6')), line('MODIFIED', version('7')), line('DELETED', version('8'))];
  const {client, seen} = await serve(t, [listed('5'), open(...events)]);
  t.deepEqual(await take(client.watch(ref, call), 4), [undefined, '6', '7', undefined]);
  t.like(seen[1].query, {watch: 'true', resourceVersion: '5', fieldSelector: 'metadata.name=app'});
});

test('a known state comes first and saves the list, and leaving closes the socket', async (t) => {
  const {client, seen} = await serve(t, [open(line('MODIFIED', version('4')))]);
  t.deepEqual(await take(client.watch(ref, {...call, from: version('3')}), 2), ['3', '4']);
  t.is(seen.length, 1);
  t.is(seen[0].query.resourceVersion, '3');
  if (!seen[0].socket.destroyed) await new Promise((resolve) => seen[0].socket.on('close', resolve));
});

test('an event split inside a character is read whole', async (t) => {
  const bytes = Buffer.from(line('MODIFIED', version('é')));
  const cut = bytes.indexOf('é') + 1;
  const reply = (response) =>
    response.write(bytes.subarray(0, cut), () => setTimeout(() => response.write(bytes.subarray(cut)), 20));
  const {client} = await serve(t, [reply]);
  t.deepEqual(await take(client.watch(ref, {...call, from: version('1')}), 2), ['1', 'é']);
});

for (const [title, fault] of Object.entries({
  'its end': ended(),
  'a 410 event': open(line('ERROR', {kind: 'Status', code: 410})),
  'a 410 answer': status(410, 'Expired'),
  'a cut line': (response) => response.write('{"type":', () => response.destroy()),
  nonsense: open('<html>\n'),
  silence: open(),
})) {
  test(`a watch lists again after ${title}, without repeating a state`, async (t) => {
    const replies = [fault, listed('2', version('1')), open(line('MODIFIED', version('3')))];
    const {client} = await serve(t, replies, {budget: {silenceTimeoutMs: 1000}});
    t.deepEqual(await take(client.watch(ref, {...call, from: version('1')}), 2), ['1', '3']);
  });
}

test('a watch outlasts the retry budget of a single call', async (t) => {
  const replies = [listed('1', version('1')), reset, page(503), reset, page(503), listed('2', version('2'))];
  const {client} = await serve(t, replies, {budget: {totalMs: 0}});
  t.deepEqual(await take(client.watch(ref, call), 2), ['1', '2']);
});

test('a watch polls where it may not list or watch', async (t) => {
  const polls = [ok, ok, json(version('2')), notFound];
  for (const start of [[forbidden('list')], [listed('1', version('1')), forbidden('watch')]]) {
    const {client} = await serve(t, [...start, ...polls]);
    t.deepEqual(await take(client.watch(ref, call), 3), ['1', '2', undefined]);
  }
});

test('a watch fails where it may not even get', async (t) => {
  const {client} = await serve(t, [forbidden('list'), forbidden('get')]);
  await t.throwsAsync(client.watch(ref, call).next(), {message: /Grant the verb "get"/});
});

test('a quiet watch ends on abort, and on return', async (t) => {
  const {client, server} = await serve(t, [open()]);
  async function waiting(signal) {
    const states = client.watch(ref, {signal, from: version('1')});
    await states.next();
    const next = states.next();
    await once(server, 'request');
    return {states, next};
  }
  const controller = new AbortController();
  const aborted = await waiting(controller.signal);
  controller.abort(new Error('timed out'));
  await t.throwsAsync(aborted.next, {message: 'timed out'});
  const returned = await waiting(call.signal);
  await returned.states.return();
  t.true((await returned.next).done);
});
