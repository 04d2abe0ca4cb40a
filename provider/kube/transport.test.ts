import test from 'ava';
import dns from 'node:dns';
import net from 'node:net';
import {delimiter, join} from 'node:path';
import {ConfigError, UnreachableError} from './index.ts';
import {chooseProxy} from './proxy.ts';
import {newAuthority} from './testing/certificates.ts';
import {httpProxy, socksProxy} from './testing/proxies.ts';
import {call, folder, json, listen, ok, quickClient, ref, serve, version} from './testing/server.ts';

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

test('any certificate of the chain may be the one that is trusted, and no other', async (t) => {
  const company = await newAuthority('company');
  const [cluster, sibling] = [await newAuthority('cluster', company), await newAuthority('sibling', company)];
  const own = await cluster.issue('127.0.0.1');
  const {host, seen} = await serve(t, [ok], {tls: {...own, cert: [own.cert, cluster.ca, company.ca].join('\n')}});
  const get = (clusterCaCertificate) => quickClient({host, clusterCaCertificate}).get(ref, call);
  const namesake = await newAuthority('cluster', company);
  for (const other of [ca, sibling.ca, namesake.ca, (await cluster.issue('127.0.0.1')).cert])
    await t.throwsAsync(get(other), {message: /does not verify/});
  t.is(seen.length, 0);
  for (const link of [company.ca, cluster.ca, own.cert]) t.deepEqual(await get(link), version('1'));
  const misnamed = quickClient({host, clusterCaCertificate: own.cert, tlsServerName: 'other.test'});
  await t.throwsAsync(misnamed.get(ref, call), {message: /does not verify/});
});

test('SSL_CERT_DIR counts unless a CA is set', async (t) => {
  const {host} = await serve(t, [ok], {tls});
  const root = folder(t, {'certs/ours.pem': ca, 'certs/notes': 'text', 'certs/sub/file': ''});
  const env = {SSL_CERT_DIR: [join(root, 'missing'), join(root, 'certs')].join(delimiter)};
  t.deepEqual(await quickClient({host}, {env}).get(ref, call), version('1'));
  const pinned = quickClient({host, clusterCaCertificate: (await newAuthority('other')).ca}, {env});
  await t.throwsAsync(pinned.get(ref, call), {message: /does not verify/});
});

test('a trailing dot is not announced', async (t) => {
  const {host, seen} = await serve(t, [ok], {tls: await issue('api.test')});
  await quickClient({host, ...trusting, tlsServerName: 'api.test.'}).get(ref, call);
  t.is(seen[0].socket.servername, 'api.test');
});

test.serial("each address of a name is tried, with time for a distant server's answer", async (t) => {
  const {port} = await serve(t, [ok], {tls: await issue('api.test')});
  const [{lookup}, {connect}] = [dns, net.Socket.prototype];
  t.teardown(() => {
    dns.lookup = lookup;
    net.Socket.prototype.connect = connect;
  });
  const addresses = [
    {address: '::1', family: 6},
    {address: '127.0.0.1', family: 4},
  ];
  dns.lookup = (_name, _options, done) => process.nextTick(done, null, addresses);
  // Loopback has no distance, so the time is read from what Node is given.
  let allowed;
  net.Socket.prototype.connect = function (options, ...rest) {
    allowed = options.autoSelectFamilyAttemptTimeout;
    return connect.call(this, options, ...rest);
  };
  t.deepEqual(await quickClient({host: `https://api.test:${port}`, ...trusting}).get(ref, call), version('1'));
  t.true(allowed > 1000);
});

test('an answer may have large headers', async (t) => {
  const text = 'x'.repeat(100_000);
  const {client} = await serve(t, [json(version('1'), 200, {warning: `299 - "${text}"`})]);
  const warnings = [];
  await client.get(ref, {...call, onWarning: (warning) => warnings.push(warning)});
  t.deepEqual(warnings, [text]);
});

test("an https proxy may have a certificate from the cluster's CA, but not from a stranger", async (t) => {
  const {host, port} = await serve(t, [ok], {tls});
  const tunnels = [];
  const through = async (certificate) => {
    const proxyUrl = `https://u:p@127.0.0.1:${await listen(t, httpProxy(port, 'u:p', tunnels, certificate))}`;
    return quickClient({host, ...trusting, proxyUrl}).get(ref, call);
  };
  await t.throwsAsync(through(await (await newAuthority('other')).issue('127.0.0.1')), {message: /does not verify/});
  t.deepEqual(await through(tls), version('1'));
  t.is(tunnels.length, 1);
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
