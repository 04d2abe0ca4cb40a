import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {connect, createServer} from 'node:http2';
import {connect as dial} from 'node:net';
import {buffer} from 'node:stream/consumers';
import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import {GRPC_SERVER_OPTIONS, serveGrpc} from './grpc.ts';

async function serve(t, find, options = {}) {
  const server = createServer(GRPC_SERVER_OPTIONS);
  serveGrpc(server, async (path) => find(path));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const {port} = server.address();
  const client = connect(`http://127.0.0.1:${port}`, {maxSessionMemory: 1000, ...options});
  t.teardown(() => (client.destroy(), server.close()));
  const open = (path, options) => client.request({':method': 'POST', ':path': path}, options);
  async function call(path, message = Buffer.alloc(0)) {
    const stream = open(path).end(Buffer.concat([Buffer.alloc(5), message]));
    const [body, [trailers]] = await Promise.all([buffer(stream), once(stream, 'trailers')]);
    return {body: body.subarray(5), status: trailers['grpc-status'], message: trailers['grpc-message']};
  }
  return {port, client, open, call};
}

const echo = () => async (request) => request;

test('messages of any size pass side by side', async (t) => {
  const {call} = await serve(t, echo);
  const messages = [0, 1, 16_379, 16_380, 70_000, 64 * 2 ** 20].map((size) => randomBytes(size));
  const answers = await Promise.all(messages.map((bytes) => call('/a/b', bytes)));
  t.true(answers.every(({body, status}, i) => status === '0' && body.equals(messages[i])));
});

test('a large answer that waits to be read holds up no other call', async (t) => {
  const {call, open} = await serve(t, (path) => (path === '/large' ? async () => Buffer.alloc(64 * 2 ** 20) : echo()));
  await once(open('/large').end(Buffer.alloc(5)), 'response');
  t.is(String((await call('/a/b', Buffer.from('small'))).body), 'small');
});

test('the client may send a large request without waiting for room', async (t) => {
  const {call, client} = await serve(t, echo);
  await call('/a/b');
  t.true(Math.min(client.remoteSettings.initialWindowSize, client.state.remoteWindowSize) > 2 ** 30);
});

test('two thousand calls can be open at once', async (t) => {
  const names = Array.from({length: 2000}, (_, i) => String(i));
  const held = [];
  const hold = (request) =>
    new Promise((resolve) => {
      if (held.push(() => resolve(request)) === names.length) held.forEach((answer) => answer());
    });
  const {call} = await serve(t, () => hold);
  const answers = await Promise.all(names.map((name) => call('/a/b', Buffer.from(name))));
  t.deepEqual(
    answers.map(({body}) => String(body)),
    names,
  );
});

test('a call that is cancelled before its answer harms no other', async (t) => {
  let started;
  const running = new Promise((resolve) => (started = resolve));
  const {call, open} = await serve(t, (path) => (path === '/slow' ? () => new Promise(started) : echo()));
  const stream = open('/slow').end(Buffer.alloc(5));
  const answer = await running;
  await once(stream.destroy(), 'close');
  await call('/a/b');
  answer(Buffer.from('late'));
  t.is(String((await call('/a/b', Buffer.from('fine'))).body), 'fine');
});

test('a request that is cancelled half-way is never acted on', async (t) => {
  const seen = [];
  const {call, open} = await serve(t, (path) => async (request) => (seen.push(path), request));
  const cancel = new AbortController();
  const stream = open('/half', {signal: cancel.signal}).on('error', () => {});
  stream.write(Buffer.from([0, 0, 0, 0, 2, 1]));
  await call('/before');
  cancel.abort();
  await new Promise((resolve) => stream.on('close', resolve));
  await call('/after');
  t.deepEqual(seen, ['/before', '/after']);
});

test('a stream that fails keeps its earlier messages, and ends with a status', async (t) => {
  async function* failing() {
    yield Buffer.from('first');
    throw new Error('second');
  }
  const {body, status, message} = await (await serve(t, () => failing)).call('/list');
  t.deepEqual([String(body), status, decodeURIComponent(message)], ['first', '13', 'Error: second']);
});

test('a failure is a status, and an unknown method is refused before its request ends', async (t) => {
  const why = `bäd ${'x'.repeat(200)}`;
  const {call, open, client} = await serve(t, (path) => (path === '/fails' ? () => Promise.reject(why) : undefined));
  t.like(await call('/fails'), {status: '13', message: encodeURIComponent(why)});
  const [headers] = await once(open('/unknown'), 'response');
  t.is(headers['grpc-status'], '12');
  t.is(await new Promise((resolve) => client.ping(resolve)), null);
});

test('a stream is produced only as fast as it is read, and stops when it is cancelled', async (t) => {
  let produced = 0;
  let stopped;
  const ended = new Promise((resolve) => (stopped = resolve));
  async function* endless() {
    try {
      for (; ; produced++) yield Buffer.alloc(10_000);
    } finally {
      stopped();
    }
  }
  const stream = (await serve(t, () => endless)).open('/list').end(Buffer.alloc(5));
  await once(stream, 'response');
  await sleep(50);
  stream.destroy();
  await ended;
  t.true(produced > 0 && produced < 50, `${produced} messages`);
});

test('a client that speaks something else is dropped, and others go on', async (t) => {
  const {port, call} = await serve(t, echo);
  const stranger = dial(port, '127.0.0.1').on('error', () => {});
  stranger.resume().write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await once(stranger, 'close');
  t.is(String((await call('/a/b', Buffer.from('fine'))).body), 'fine');
});
