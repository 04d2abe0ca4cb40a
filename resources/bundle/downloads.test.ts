import {createHash} from 'node:crypto';
import test from 'ava';
import nock from 'nock';
import {download, parseUrl} from './downloads.ts';

const SUM = createHash('sha256').update('a: b').digest('hex');
const signal = new AbortController().signal;
const at = (port) => parseUrl(`http://user:hunter2@127.0.0.1:${port}/install.yaml?token=hunter2`);
const serve = (port) => nock(`http://127.0.0.1:${port}`).get('/install.yaml').query(true);

test('a redirect is followed, and another host does not get the login', async (t) => {
  serve(1).basicAuth({user: 'user', pass: 'hunter2'}).reply(302, '', {location: 'http://127.0.0.1:2/file'});
  nock('http://127.0.0.1:2', {badheaders: ['authorization']})
    .get('/file')
    .reply(200, 'a: b');
  t.is(String(await download(at(1), SUM.toUpperCase(), signal)), 'a: b');
});

for (const [port, title, reply, message] of [
  [3, 'another checksum', (it) => it.reply(200, 'a: c'), /has the SHA-256 [0-9a-f]{64}, and sha256 is/],
  [4, 'a refusal', (it) => it.reply(403), /HTTP 403/],
  [5, 'a redirect to a file', (it) => it.reply(302, '', {location: 'file:///a'}), /no HTTP address/],
  [6, 'too large a file', (it) => it.reply(200, Buffer.alloc(65 * 2 ** 20, 0xff)), /larger than 64 MB/],
])
  test(`the error for ${title} has the address without its credentials`, async (t) => {
    reply(serve(port));
    const error = await t.throwsAsync(download(at(port), SUM, signal), {message});
    t.regex(error.message, /127.0.0.1:\d\/install.yaml/);
    t.notRegex(error.message, /hunter2/);
  });
