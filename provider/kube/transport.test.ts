import test from 'ava';
import net from 'node:net';
import {ConfigError, UnreachableError} from './index.ts';
import {chooseProxy} from './proxy.ts';
import {newAuthority} from './testing/certificates.ts';
import {httpProxy, socksProxy} from './testing/proxies.ts';
import {call, listen, ok, quickClient, ref, serve, version} from './testing/server.ts';

const {ca, issue} = await newAuthority();
const tls = await issue('127.0.0.1');
const trusting = {clusterCaCertificate: ca};

test('a certificate is verified unless insecure is set, and a failure is final', async (t) => {
  const {host, seen} = await serve(t, [ok], {tls});
  const stranger = (await newAuthority('other')).ca;
  for (const clusterCaCertificate of [undefined, stranger]) {
    const error = await t.throwsAsync(quickClient({host, clusterCaCertificate}).get(ref, call), {
      message: /does not verify/,
    });
    t.true(error.permanent);
  }
  t.is(seen.length, 0);
  t.deepEqual(await quickClient({host, insecure: true}).get(ref, call), version('1'));
  t.deepEqual(await quickClient({host, clusterCaCertificate: ca.replace(/^/gm, '  ')}).get(ref, call), version('1'));
});

test('tls_server_name is sent and checked', async (t) => {
  const {host, seen} = await serve(t, [ok], {tls: await issue('api.test')});
  await t.throwsAsync(quickClient({host, ...trusting}).get(ref, call), {message: /tls_server_name/});
  await quickClient({host, ...trusting, tlsServerName: 'api.test'}).get(ref, call);
  t.is(seen[0].socket.servername, 'api.test');
});

test('a client certificate comes from the settings or from a plugin', async (t) => {
  const {host, seen} = await serve(t, [ok], {tls: {...tls, ca, requestCert: true}});
  const [inline, issued] = [await issue('inline'), await issue('issued')];
  await quickClient({host, ...trusting, clientCertificate: inline.cert, clientKey: inline.key}).get(ref, call);
  const output = {
    apiVersion: 'v1',
    kind: 'ExecCredential',
    status: {clientCertificateData: issued.cert, clientKeyData: issued.key},
  };
  const exec = {
    apiVersion: 'v1',
    command: process.execPath,
    args: ['-p', 'process.env.OUT'],
    env: {OUT: JSON.stringify(output)},
  };
  await quickClient({host, ...trusting, exec}).get(ref, call);
  t.deepEqual(
    seen.map(({socket}) => socket.getPeerCertificate().subject.CN),
    ['inline', 'issued'],
  );
  const mismatched = quickClient({host, ...trusting, clientCertificate: inline.cert, clientKey: issued.key});
  await t.throwsAsync(mismatched.get(ref, call), {instanceOf: ConfigError});
});

test('HTTPS to a plain server says so', async (t) => {
  const {port} = await serve(t, [ok]);
  await t.throwsAsync(quickClient({host: `https://127.0.0.1:${port}`, ...trusting}).get(ref, call), {
    message: /may not speak HTTPS/,
  });
});

test('a handshake that hangs times out', async (t) => {
  const port = await listen(t, net.createServer());
  const client = quickClient({host: `https://127.0.0.1:${port}`, ...trusting}, {budget: {connectTimeoutMs: 100}});
  await t.throwsAsync(client.get(ref, call), {instanceOf: UnreachableError, message: /no connection within/});
});

test('an HTTP proxy tunnels once, and its refusal hides the password', async (t) => {
  const {host, port} = await serve(t, [ok], {tls});
  const tunnels = [];
  const address = `127.0.0.1:${await listen(t, httpProxy(port, 'u:right', tunnels))}`;
  const client = quickClient({host, ...trusting, proxyUrl: `http://u:right@${address}`});
  await client.get(ref, call);
  t.deepEqual(await client.get(ref, call), version('1'));
  t.deepEqual(tunnels, [`127.0.0.1:${port}`]);
  const refused = quickClient({host, ...trusting, proxyUrl: `http://u:secret@${address}`}).get(ref, call);
  t.notRegex((await t.throwsAsync(refused, {instanceOf: UnreachableError, message: /HTTP 407/})).message, /secret/);
  const misnamed = quickClient({host, ...trusting, tlsServerName: 'other.test', proxyUrl: `http://u:right@${address}`});
  await t.throwsAsync(misnamed.get(ref, call), {message: /does not verify/});
});

test('a proxy that hangs times out', async (t) => {
  const {host} = await serve(t, [ok], {tls});
  const proxyUrl = `http://127.0.0.1:${await listen(t, net.createServer())}`;
  const client = quickClient({host, ...trusting, proxyUrl}, {budget: {connectTimeoutMs: 100}});
  await t.throwsAsync(client.get(ref, call), {message: /through the proxy.*no connection/});
});

test('plain HTTP is forwarded by the proxy', async (t) => {
  const [target, proxy] = [await serve(t, [ok]), await serve(t, [ok])];
  await quickClient({host: target.host, proxyUrl: proxy.host}).mergePatch(ref, {a: 1}, call);
  t.like(proxy.seen[0], {headers: {host: `127.0.0.1:${target.port}`}, body: {a: 1}});
});

test('a SOCKS proxy is given the name to resolve', async (t) => {
  const {port} = await serve(t, [ok], {tls: await issue('localhost')});
  const asked = [];
  const proxyUrl = `socks5://127.0.0.1:${await listen(t, socksProxy(port, asked))}`;
  t.deepEqual(
    await quickClient({host: `https://localhost:${port}`, ...trusting, proxyUrl}).get(ref, call),
    version('1'),
  );
  t.deepEqual(asked, ['localhost']);
});

for (const [server, rules, proxied] of [
  ['https://api.corp.test', '', true],
  ['https://127.0.0.1', '', false],
  ['https://api.corp.test', '*', false],
  ['https://api.corp.test', 'x.test, CORP.test', false],
  ['https://api.corp.test', '*.corp.test', false],
  ['https://corp.test', '.corp.test', true],
  ['https://notcorp.test', 'corp.test', true],
  ['https://corp.test', 'corp.test:443', false],
  ['https://corp.test:6443', 'corp.test:443', true],
  ['https://192.0.2.9', '192.0.2.0/24', false],
  ['https://192.0.2.9', '192.0.2.0/29,192.0.2.0/99', true],
  ['https://[2001:db8::1]', '2001:db8:0::1', false],
  ['http://corp.test', '', false],
]) {
  test(`HTTPS_PROXY ${proxied ? 'carries' : 'spares'} ${server} with NO_PROXY=${rules}`, (t) => {
    const proxy = chooseProxy(new URL(server), undefined, {HTTPS_PROXY: 'proxy.test:3128', no_proxy: rules});
    t.is(proxy?.href, proxied ? 'http://proxy.test:3128/' : undefined);
  });
}
