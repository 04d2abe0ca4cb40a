// Node's own HTTP/2 client is the judge of the server's framing, flow control and header compression.
import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {connect} from 'node:http2';
import {connect as dial, createServer} from 'node:net';
import {buffer} from 'node:stream/consumers';
import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import {grpcHandler} from './grpc.ts';
import {Connection} from './http2/connection.ts';
import {frameReader, joinFrames} from './http2/frames.ts';

async function serve(t, find, options = {}) {
  const server = createServer(
    (socket) =>
      new Connection(
        socket.on('error', () => {}),
        grpcHandler(find),
      ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const {port} = server.address();
  const client = connect(`http://127.0.0.1:${port}`, options);
  t.teardown(() => (client.destroy(), server.close()));
  const open = (path, headers = {}) => client.request({':method': 'POST', ':path': path, ...headers});
  async function call(path, message = Buffer.alloc(0), headers = {}) {
    const stream = open(path, headers).end(Buffer.concat([Buffer.alloc(5), message]));
    const [body, [trailers]] = await Promise.all([buffer(stream), once(stream, 'trailers')]);
    return {body: body.subarray(5), status: trailers['grpc-status'], message: trailers['grpc-message']};
  }
  return {port, client, open, call};
}

const echo = () => async (request) => request;

test('each call finds its own path, however the table of headers has turned over', async (t) => {
  const {call} = await serve(t, (path) => async () => Buffer.from(path));
  const printable = fc.string({unit: fc.integer({min: 0x21, max: 0x7e}).map(String.fromCharCode), maxLength: 12});
  // Common letters make the client choose the Huffman code.
  const path = fc.oneof(
    fc.constantFrom('/a.B/C', '/', '/index.html'),
    printable.map((text) => `/${'e'.repeat(40)}${text}`),
  );
  const request = fc.record({
    path,
    name: fc.constantFrom('x-a', 'x-b', 'user-agent'),
    value: printable,
    size: fc.nat(300),
  });
  const property = fc.asyncProperty(request, async ({path, name, value, size}) => {
    t.is(String((await call(path, undefined, {[name]: value + 'v'.repeat(size)})).body), path);
  });
  await fc.assert(property, {seed: 7, numRuns: 400});
});

test('large messages pass side by side through small windows, with padding and long headers', async (t) => {
  const {call} = await serve(t, echo, {settings: {initialWindowSize: 5000}, paddingStrategy: 1});
  const messages = [0, 1, 16_379, 16_380, 70_000, 1_000_000].map((size) => randomBytes(size));
  const answers = await Promise.all(messages.map((bytes) => call('/a/b', bytes, {'x-long': '#'.repeat(20_000)})));
  t.true(answers.every(({body, status}, i) => status === '0' && body.equals(messages[i])));
});

test('an answer that was held back goes on when the settings widen its window', async (t) => {
  const {call, client} = await serve(t, echo, {settings: {initialWindowSize: 0}});
  const answer = call('/a/b', Buffer.from('held'));
  t.is(await Promise.race([answer, sleep(50, 'waiting')]), 'waiting');
  client.settings({initialWindowSize: 100});
  t.is(String((await answer).body), 'held');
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

test('frames come out whole wherever the bytes are cut', (t) => {
  const payload = fc.uint8Array({maxLength: 40}).map((bytes) => Buffer.from(bytes));
  const frame = fc.record({type: fc.nat(255), flags: fc.nat(255), stream: fc.nat(), payload}, {noNullPrototype: true});
  const property = fc.property(fc.array(frame), fc.integer({min: 1, max: 60}), (frames, size) => {
    const bytes = Buffer.concat([Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), joinFrames(frames)]);
    const found = [];
    const read = frameReader((whole) => found.push(whole));
    for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
    t.deepEqual(found, frames);
  });
  fc.assert(property, {seed: 7});
});
