import test from 'ava';
import {existsSync, readFileSync, rmSync, statSync} from 'node:fs';
import https from 'node:https';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {decodeYaml} from '../objects/yaml/decode.ts';
import {ConfigError} from './index.ts';
import {newAuthority} from './testing/certificates.ts';
import {call, folder, json, listen, ok, quickClient, ref, serve} from './testing/server.ts';

const {ca, issue} = await newAuthority();
const tls = await issue('127.0.0.1');
const stranger = btoa((await newAuthority('other')).ca);
const jwt = (name, exp) => `${name}.${Buffer.from(JSON.stringify({exp})).toString('base64url')}.secret`;
const FUTURE = 4e9;

/** A cluster, an issuer whose refresh tokens are good for one use, and a kubeconfig with an expired token. */
async function login(t, {config = {}, grant, tokenEndpoint, expiry = FUTURE, onGrant} = {}) {
  const {host, seen} = await serve(t, [ok]);
  const grants = [];
  let issued = 0;
  const server = https.createServer(tls, async (request, response) => {
    if (request.url === '/realm/.well-known/openid-configuration')
      return response.writeHead(302, {location: '/discovery'}).end();
    if (request.url === '/discovery') return json({token_endpoint: tokenEndpoint ?? `${origin}/token`})(response);
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    grants.push({...form, authorization: request.headers.authorization});
    await onGrant?.();
    const reply = grant?.(grants.at(-1));
    if (reply) return reply(response);
    if (form.refresh_token !== `secret-${issued}`) return json({error: 'invalid_grant'}, 400)(response);
    issued++;
    return json({id_token: jwt(`id${issued}`, expiry), refresh_token: `secret-${issued}`})(response);
  });
  const origin = `https://127.0.0.1:${await listen(t, server)}`;
  const settings = {
    'idp-issuer-url': `${origin}/realm/`,
    'idp-certificate-authority': 'ca.crt',
    'client-id': 'cli',
    'client-secret': 'secret:/',
    'id-token': jwt('id0', 1),
    'refresh-token': 'secret-0',
    ...config,
  };
  const kubeconfig = `current-context: a
clusters: [{name: a, cluster: {server: "${host}", disable-compression: true}}]
contexts: [{name: a, context: {cluster: a, user: a}}]
users:
- {name: other, user: {password: 0123}}
- {name: a, user: {auth-provider: {name: oidc, config: ${JSON.stringify(settings)}}}}
`;
  const configPath = join(folder(t, {config: kubeconfig, 'ca.crt': ca}), 'config');
  return {
    configPath,
    grants,
    settings,
    client: (more, options) => quickClient({configPath, ...more}, options),
    sent: () => seen.map(({headers}) => /^Bearer ([^.]+)/.exec(headers.authorization)[1]),
    saved: () => decodeYaml(readFileSync(configPath, 'utf8'))[0].value,
  };
}
const savedConfig = (kubeconfig) => kubeconfig.users[1].user['auth-provider'].config;

test('an expired token is refreshed once for all calls and clients, and saved for the next', async (t) => {
  const {client, grants, sent, saved, settings, configPath} = await login(t);
  const clients = [client(), client(), client()];
  await Promise.all(Array.from({length: 15}, (_, i) => clients[i % 3].get(ref, call)));
  await client().get(ref, call);
  t.deepEqual(grants, [
    {grant_type: 'refresh_token', refresh_token: 'secret-0', authorization: `Basic ${btoa('cli:secret%3A%2F')}`},
  ]);
  t.deepEqual(sent(), Array(16).fill('id1'));
  t.deepEqual(savedConfig(saved()), {...settings, 'id-token': jwt('id1', FUTURE), 'refresh-token': 'secret-1'});
  t.like(saved(), {clusters: [{cluster: {'disable-compression': true}}], users: [{user: {password: '0123'}}]});
  t.is(statSync(configPath).mode & 0o777, 0o700);
  t.false(existsSync(`${configPath}.lock`));
});

for (const [title, config, settings, expected] of [
  ['a token that is still good', {'id-token': jwt('good', FUTURE), 'idp-certificate-authority': 'gone'}, {}, 'good'],
  ['a token without a refresh token', {'refresh-token': undefined}, {}, 'id0'],
  ['a token in the settings', {}, {token: 'own'}, 'own'],
]) {
  test(`${title} is sent as it is`, async (t) => {
    const {client, grants, sent} = await login(t, {config});
    await client(settings).get(ref, call);
    t.deepEqual([sent(), grants], [[expected], []]);
  });
}

test('an issuer that refuses the header gets the client in the form', async (t) => {
  const grant = ({authorization}) => authorization && json({error: 'invalid_client'}, 401);
  const {client, grants, sent} = await login(t, {grant, config: {'id-token': undefined}});
  await client().get(ref, call);
  t.like(grants[1], {client_id: 'cli', client_secret: 'secret:/', authorization: undefined});
  t.deepEqual(sent(), ['id1']);
});

test('a rotated token that cannot be saved serves the rest of the run', async (t) => {
  const onGrant = () => rmSync(configPath, {force: true});
  const {client, sent, configPath} = await login(t, {expiry: 1, onGrant});
  const lines = [];
  const lasting = client({}, {log: (level, line) => lines.push(`${level} ${line}`)});
  while (!sent().includes('id2')) await lasting.get(ref, call);
  t.regex(lines.join('\n'), /^warn The new tokens cannot be saved/m);
  t.notRegex(lines.join('\n'), /secret/);
});

test('an abort during the grant does not lose the rotated token', async (t) => {
  const controller = new AbortController();
  const {client, grants, sent} = await login(t, {onGrant: () => controller.abort()});
  t.is(
    await client()
      .get(ref, {signal: controller.signal})
      .catch((error) => error),
    controller.signal.reason,
  );
  await client().get(ref, call);
  t.deepEqual([sent(), grants.length], [['id1'], 1]);
});

test('a rotated token is saved even when no id_token comes with it', async (t) => {
  const {client, saved} = await login(t, {grant: () => json({refresh_token: 'secret-next'})});
  await t.throwsAsync(client().get(ref, call), {message: /without an id_token/});
  t.is(savedConfig(saved())['refresh-token'], 'secret-next');
});

for (const [title, options, message, asked] of [
  ['a spent token', {config: {'refresh-token': 'secret-spent'}}, /HTTP 400 \(invalid_grant\)\. Log in again/, 2],
  [
    'an issuer that repeats secrets',
    {grant: () => json({error: 'secret', error_description: 'secret'}, 400)},
    /400\./,
    2,
  ],
  ['an untrusted issuer', {config: {'idp-certificate-authority-data': stranger}}, /Check idp-certificate-authority/, 0],
  ['a token endpoint without TLS', {tokenEndpoint: 'http://issuer.test/token'}, /token_endpoint is not an https/, 0],
]) {
  test(`${title} is explained without a secret`, async (t) => {
    const {client, grants, sent, configPath} = await login(t, options);
    const before = readFileSync(configPath, 'utf8');
    const error = await t.throwsAsync(client().get(ref, call), {instanceOf: ConfigError, message});
    t.notRegex(error.message, /secret/);
    t.deepEqual([sent(), grants.length, readFileSync(configPath, 'utf8')], [[], asked, before]);
  });
}
