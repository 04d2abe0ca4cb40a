import test from 'ava';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {ConfigError} from './index.ts';
import {call, folder, ok, quickClient, ref, serve, status} from './testing/server.ts';

const apiVersion = 'client.authentication.k8s.io/v1beta1';
const unauthorized = status(401, 'Unauthorized');
const env = {PATH: process.env.PATH};
const tokens = (seen) => seen.map(({headers}) => headers.authorization);

function withUser(t, server, user, files = {}) {
  const config = JSON.stringify({
    'current-context': 'a',
    clusters: [{name: 'a', cluster: {server}}],
    contexts: [{name: 'a', context: {cluster: 'a', user: 'a'}}],
    users: [{name: 'a', user}],
  });
  const root = folder(t, {config, ...files});
  return {root, client: quickClient({configPath: join(root, 'config')}, {env})};
}

/** A plugin that records each request, and numbers its tokens. */
function withPlugin(t, server, expiry = 'null') {
  const plugin = `#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >> "$0.runs"
echo '{"apiVersion": "${apiVersion}", "kind": "ExecCredential",'
echo '"status": {"token": "'$1$SUFFIX$(grep -c . "$0.runs")'", "expirationTimestamp": ${expiry}}}'`;
  const exec = {
    apiVersion,
    command: './plugin',
    args: ['t'],
    env: [{name: 'SUFFIX', value: '-'}],
    provideClusterInfo: true,
  };
  return withUser(t, server, {exec}, {plugin});
}

test('a password, impersonation and a path prefix reach the server', async (t) => {
  const {host, seen} = await serve(t, [ok]);
  const user = {username: 'u', password: 'p', as: 'zoë', 'as-groups': ['a', 'b'], 'as-user-extra': {'x/y': ['z']}};
  await withUser(t, `${host}/k8s/c-1/`, user).client.getJson('/version', call);
  t.like(seen[0], {
    path: '/k8s/c-1/version',
    headers: {authorization: 'Basic dTpw', 'impersonate-group': 'a, b', 'impersonate-extra-x%2fy': 'z'},
  });
  t.is(Buffer.from(seen[0].headers['impersonate-user'], 'latin1').toString(), 'zoë');
});

test('a token file is read again when its token is refused', async (t) => {
  const {host, seen} = await serve(t, [ok, unauthorized, ok]);
  const {client, root} = withUser(t, host, {tokenFile: 'token'}, {token: 'old\n'});
  await client.get(ref, call);
  writeFileSync(join(root, 'token'), 'new\n');
  await client.get(ref, call);
  t.deepEqual(tokens(seen), ['Bearer old', 'Bearer old', 'Bearer new']);
});

test('a plugin runs once for many calls, and once more when all are refused', async (t) => {
  const reply = (response, {headers}) => (headers.authorization === 'Bearer t-1' ? unauthorized : ok)(response);
  const {host, seen} = await serve(t, [reply]);
  const {client, root} = withPlugin(t, host);
  await Promise.all(Array.from({length: 20}, () => client.get(ref, call)));
  t.deepEqual(new Set(tokens(seen)), new Set(['Bearer t-1', 'Bearer t-2']));
  const runs = readFileSync(join(root, 'plugin.runs'), 'utf8').trim().split('\n');
  t.is(runs.length, 2);
  t.like(JSON.parse(runs[0]), {apiVersion, spec: {interactive: false, cluster: {server: host}}});
});

test('a plugin runs again on expiry', async (t) => {
  const {host, seen} = await serve(t, [ok]);
  const {client} = withPlugin(t, host, `"${new Date().toISOString()}"`);
  await client.get(ref, call);
  await sleep(1100);
  await client.get(ref, call);
  t.deepEqual(tokens(seen), ['Bearer t-1', 'Bearer t-2']);
});

test('a renewed token that is refused too is an error', async (t) => {
  const {host, seen} = await serve(t, [unauthorized]);
  await t.throwsAsync(withPlugin(t, host).client.get(ref, call), {message: /refused the credentials/});
  t.is(seen.length, 2);
});

const prints = (output) => `echo '${JSON.stringify({apiVersion, kind: 'ExecCredential', ...output})}'`;
for (const [title, script, message] of [
  ['fails', 'echo secret; echo log in again >&2; exit 3', /exit code 3\.\s+log in again\s+Install it/],
  ['prints no JSON', 'echo secret', /other than JSON/],
  ['prints without end', 'yes secret', /more than 1 MB/],
  ['prints no token', prints({status: {}}), /neither a token/],
  ['prints another version', prints({apiVersion: 'v9', status: {token: 'secret'}}), /answered in v9/],
  ['is missing', undefined, /was not found\.\s+Install it/],
]) {
  test(`a plugin that ${title} is explained without its output or arguments`, async (t) => {
    const {host} = await serve(t, [ok]);
    const exec = {apiVersion, command: './plugin', args: ['secret'], installHint: 'Install it'};
    const {client} = withUser(t, host, {exec}, script ? {plugin: `#!/bin/sh\n${script}`} : {});
    const error = await t.throwsAsync(client.get(ref, call), {instanceOf: ConfigError, message});
    t.notRegex(error.message, /secret/);
  });
}

const issues = (token) => prints({status: {token}});
for (const [title, script] of [
  ['prints YAML', `printf 'apiVersion: ${apiVersion}\\nkind: ExecCredential\\nstatus:\\n  token: good\\n'`],
  ['writes megabytes to stderr', `head -c 5000000 /dev/zero >&2; ${issues('good')}`],
  // It lasts until the test's folder is removed.
  ['leaves a process holding stderr', `while [ -e "$0" ]; do sleep 1; done >/dev/null &\n${issues('good')}`],
]) {
  test(`a plugin that ${title} gives its token`, async (t) => {
    const {host, seen} = await serve(t, [ok]);
    const {client} = withUser(t, host, {exec: {apiVersion, command: './plugin'}}, {plugin: `#!/bin/sh\n${script}`});
    await client.get(ref, call);
    t.deepEqual(tokens(seen), ['Bearer good']);
  });
}

test("a plugin is looked for on the caller's PATH, and then on its own", async (t) => {
  const {host, seen} = await serve(t, [ok]);
  const plugin = (token) => `#!/bin/sh\n${issues(token)}`;
  const callers = folder(t, {both: plugin('callers')});
  const own = folder(t, {both: plugin('shadowed'), only: plugin('own')});
  for (const command of ['both', 'only'])
    await quickClient({host, exec: {apiVersion, command, env: {PATH: own}}}, {env: {PATH: callers}}).get(ref, call);
  t.deepEqual(tokens(seen), ['Bearer callers', 'Bearer own']);
});

test('an abort does not wait for a plugin', async (t) => {
  const {host} = await serve(t, [ok]);
  const client = quickClient({host, exec: {apiVersion, command: 'sleep', args: ['600']}}, {env});
  const signal = AbortSignal.timeout(200);
  t.is(await client.get(ref, {signal}).catch((error) => error), signal.reason);
});
