import test from 'ava';
import {delimiter, join} from 'node:path';
import {resolveConnection} from './connection.ts';
import {ConfigError} from './index.ts';
import {call, folder, ok, quickClient, ref, serve} from './testing/server.ts';

const pem = (label) => `-----BEGIN CERTIFICATE-----\n${label}\n-----END CERTIFICATE-----\n`;
const config = (name, {cluster = '', user = `token: ${name}-secret`} = {}) => `kind: Config
current-context: ${name}
clusters:
- name: ${name}
  cluster:
    server: https://${name}.test
    ${cluster}
contexts:
- name: ${name}
  context: {cluster: ${name}, user: ${name}}
users:
- name: ${name}
  user:
    ${user}
`;

async function resolve(settings, env = {}, more = {}) {
  const {endpoint, identity} = await resolveConnection(settings, {ambient: true, env, log() {}, ...more});
  return {...endpoint, ...identity, server: endpoint.server.origin, proxy: endpoint.proxy?.host};
}
const file = (t, content) => join(folder(t, {config: content}), 'config');

const sample = config('a', {cluster: `certificate-authority-data: ${btoa(pem('ca'))}`});
for (const [title, content] of Object.entries({
  plain: sample,
  'CRLF and a BOM': `\uFEFF${sample.replaceAll('\n', '\r\n')}`,
  'UTF-16': Buffer.from(`\uFEFF${sample}`, 'utf16le'),
  'document markers': `---\n${sample}---\n`,
  'a wrapped list': `${sample}extensions: [\n]\n`,
  'a second document that is not YAML': `${sample}---\n[`,
  'empty sections': `${sample}preferences:\nextensions:\n`,
  'wrapped base64': sample.replace(/data: (.{20})/, 'data: |\n      $1\n      '),
  JSON: JSON.stringify({
    'current-context': 'a',
    clusters: [{name: 'a', cluster: {server: 'https://a.test', 'certificate-authority-data': btoa(pem('ca'))}}],
    contexts: [{name: 'a', context: {cluster: 'a', user: 'a'}}],
    users: [{name: 'a', user: {token: 'a-secret', exec: null}}],
  }),
})) {
  test(`a kubeconfig is read: ${title}`, async (t) => {
    t.like(await resolve({configPath: file(t, content)}), {server: 'https://a.test', token: 'a-secret', ca: pem('ca')});
  });
}

for (const [title, content, message] of [
  ['bad YAML', config('a', {user: 'token: a-secret: x'}), /Invalid YAML in document 1, line 14, column 20/],
  ['a wrong type', config('a', {user: 'token: [a-secret]'}), /users\[0]\.user\.token must be text/],
  ['other text', 'a-secret', /must be a mapping/],
  ['nothing', '', /is empty/],
  ['no context chosen', sample.replace('current-context: a', ''), /Set config_context to one of its contexts: a/],
  ['a dangling context', sample.replace('context: a', 'context: b'), /no context "b"\. Its contexts: a/],
  ['no server', sample.replace(/server: .*/, ''), /has no server/],
  ['a repeated name', `${sample}- name: a\n`, /user "a" twice/],
  ['bad base64', config('a', {cluster: 'certificate-authority-data: a-secret'}), /not base64 of PEM/],
  ['a missing CA', config('a', {cluster: 'certificate-authority: ca.crt'}), /ca\.crt: there is no such file/],
  ['a nameless auth-provider', config('a', {user: 'auth-provider: {}'}), /auth-provider "", which/],
  ['an OIDC user without tokens', config('a', {user: 'auth-provider: {name: oidc}'}), /needs an id-token/],
  ['a removed auth-provider', config('a', {user: 'auth-provider: {name: gcp}'}), /Use an exec plugin/],
]) {
  test(`a kubeconfig with ${title} is an error that gives the file and no secret`, async (t) => {
    const configPath = file(t, content);
    const error = await t.throwsAsync(resolve({configPath}), {instanceOf: ConfigError, message});
    t.true(error.message.includes(configPath));
    t.notRegex(error.message, /secret/);
  });
}

test('contents given in place of a path are not quoted back', async (t) => {
  t.notRegex((await t.throwsAsync(resolve({configPath: sample}), {message: /not a path/})).message, /secret/);
});

test('numbers are read as they are written', async (t) => {
  const configPath = file(t, config('a', {user: '{username: 1.10, password: 0123}'}));
  t.like(await resolve({configPath}), {basic: {username: '1.10', password: '0123'}});
});

test('files merge with the first winning, and paths start at their own file', async (t) => {
  const HOME = folder(t, {
    a: config('a'),
    again: config('a', {user: 'token: loser'}),
    'sub/b': config('b', {cluster: 'certificate-authority: ca.crt', user: 'tokenFile: token'}),
    'sub/ca.crt': pem('b'),
  });
  const env = {HOME, KUBE_CONFIG_PATHS: ['~/missing', '~/a', '~/again', '~/sub/b'].join(delimiter)};
  t.like(await resolve({}, env), {server: 'https://a.test', token: 'a-secret'});
  t.like(await resolve({configContext: 'b'}, env), {ca: pem('b'), tokenFile: join(HOME, 'sub/token')});
  t.like(await resolve({configContextCluster: 'b'}, env), {server: 'https://b.test', token: 'a-secret'});
  t.like(await resolve({configContext: 'b'}, {...env, KUBE_CTX_AUTH_INFO: 'a'}), {token: 'a-secret'});
  t.like(await resolve({configPaths: ['~/a']}, {HOME, KUBE_CONFIG_PATH: '~/sub/b'}), {server: 'https://b.test'});
  await t.throwsAsync(resolve({configPaths: ['~/x', '~/y']}, env), {message: /None of these/});
});

test('an argument beats its variable, which beats the file, except for the proxy', async (t) => {
  const configPath = file(t, config('a', {cluster: 'proxy-url: http://file.test'}));
  const env = {KUBE_HOST: 'https://variable.test', KUBE_TOKEN: 'variable', KUBE_INSECURE: 'true'};
  t.like(await resolve({configPath, host: '', token: 'argument', insecure: false, proxyUrl: 'http://x.test'}, env), {
    server: 'https://variable.test',
    token: 'argument',
    insecure: false,
    proxy: 'file.test',
  });
});

test("a host drops the file's server name", async (t) => {
  const configPath = file(t, config('a', {cluster: 'tls-server-name: gateway.test'}));
  t.like(await resolve({configPath}), {serverName: 'gateway.test'});
  t.like(await resolve({configPath, host: 'https://b.test'}), {serverName: undefined});
  t.like(await resolve({configPath, host: 'https://b.test', tlsServerName: 'c.test'}), {serverName: 'c.test'});
});

test("a context's user may be missing, but not one that the settings name", async (t) => {
  const {host, seen} = await serve(t, [ok]);
  const configPath = file(t, config('a').replace('https://a.test', host).replace('user: a', 'user: b'));
  const lines = [];
  await quickClient({configPath}, {log: (level, line) => lines.push(`${level} ${line}`)}).get(ref, call);
  t.is(seen[0].headers.authorization, undefined);
  t.regex(lines[0], /^warn .*no user "b"/);
  await t.throwsAsync(resolve({configPath, configContextAuthInfo: 'b'}), {message: /no user "b"\. Its users: a/});
});

test('a CA in the settings restores verification', async (t) => {
  const configPath = file(t, config('a', {cluster: 'insecure-skip-tls-verify: true'}));
  t.like(await resolve({configPath}), {insecure: true});
  t.like(await resolve({configPath, clusterCaCertificate: pem('ca')}), {insecure: false});
});

test('a bare host is HTTPS only with a certificate, and plain HTTP gets no credentials', async (t) => {
  const settings = {host: 'a.test:6443', token: 't'};
  t.like(await resolve({...settings, clusterCaCertificate: pem('ca')}), {server: 'https://a.test:6443', token: 't'});
  t.like(await resolve(settings), {server: 'http://a.test:6443', token: undefined});
});

test('the in-cluster account is the last resort, and a named cluster takes nothing ambient', async (t) => {
  const serviceAccountDir = folder(t, {token: 'pod', 'ca.crt': pem('pod')});
  const env = {KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '443'};
  t.like(await resolve({}, env, {serviceAccountDir}), {
    server: 'https://[::1]',
    ca: pem('pod'),
    tokenFile: join(serviceAccountDir, 'token'),
  });
  t.like(await resolve({host: 'https://a.test'}, env, {serviceAccountDir}), {tokenFile: undefined});
  await t.throwsAsync(resolve({}, env, {serviceAccountDir, ambient: false}), {message: /no address/});
  t.like(await resolve({host: 'https://a.test'}, {KUBE_TOKEN: 't'}, {ambient: false}), {token: undefined});
});

test('with nothing configured the first call says how to, whatever KUBECONFIG holds', async (t) => {
  const client = quickClient({}, {env: {KUBECONFIG: file(t, sample)}});
  await t.throwsAsync(client.get(ref, call), {
    instanceOf: ConfigError,
    message: /No cluster is configured.*config_path/,
  });
});

for (const [settings, message] of [
  [{host: 'ftp://a.test'}, /host must be/],
  [{clusterCaCertificate: btoa(pem('ca'))}, /base64decode/],
  [{clientCertificate: pem('me')}, /without its key/],
  [{token: 't', username: 'u'}, /Keep one/],
  [{proxyUrl: 'ftp://u:secret@a.test'}, /^The proxy URL must be an http, https or socks5 URL\.$/],
]) {
  test(`a bad setting is explained: ${Object.keys(settings)}`, async (t) => {
    await t.throwsAsync(resolve({host: 'https://a.test', ...settings}), {instanceOf: ConfigError, message});
  });
}
