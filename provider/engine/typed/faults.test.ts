// Faults that a real server will not produce on demand, met by a whole resource rather than by the client alone.
import test from 'ava';
import nock from 'nock';
import deployment from '../../../resources/apps/deployment.ts';
import configMap from '../../../resources/core/config-map.ts';
import secret from '../../../resources/core/secret.ts';
import {connect} from '../../kube/index.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import {standaloneSession} from '../session/session.ts';
import {typedResource} from './resource.ts';

const HOST = 'http://127.0.0.1:1';
const MAPS = '/api/v1/namespaces/default/configmaps';
nock.disableNetConnect();
test.afterEach.always(() => nock.cleanAll());

const status = (code, reason, message = reason, details = {name: 'web'}) => [
  code,
  {kind: 'Status', status: 'Failure', code, reason, message, details},
];
const stored = (more = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: {name: 'web', namespace: 'default', uid: 'one', resourceVersion: '1', ...metadata},
  ...more,
});
const server = () => nock(HOST);

async function apply(kind, fields, prior = null, settings = {token: 'made-up-token'}) {
  const resource = typedResource(kind, {type: 'kubernetes_it', identityVersion: 0, twin: () => undefined});
  const diagnostics = new Diagnostics();
  const client = connect({host: HOST, ...settings}, {ambient: false});
  const session = standaloneSession(client, {diagnostics, signal: AbortSignal.timeout(20_000)});
  const config = {metadata: [{name: 'web'}], ...fields};
  const planned = await resource.plan({prior: prior?.state ?? null, config, private: prior?.private}, session);
  const change = {prior: prior?.state ?? null, config, planned: planned.state, private: planned.private};
  const result = await resource.apply(change, session).catch((error) => diagnostics.caught(error));
  return {...result, resource, session, messages: diagnostics.all.map(({summary, detail}) => `${summary}: ${detail}`)};
}

async function existing() {
  server()
    .post(MAPS)
    .query(true)
    .reply(201, stored({data: {a: '1'}}));
  return apply(configMap, {data: {a: '1'}});
}

for (const [title, fail] of [
  ['a 429 with Retry-After', (call) => call.reply(...status(429, 'TooManyRequests'), {'retry-after': '0'})],
  ['a 503', (call) => call.reply(503, 'upstream is away')],
  ['a reset', (call) => call.replyWithError(Object.assign(new Error('read ECONNRESET'), {code: 'ECONNRESET'}))],
  ['a change of the etcd leader', (call) => call.reply(...status(500, 'InternalError', 'etcdserver: leader changed'))],
  [
    'a webhook that is not up yet',
    (call) =>
      call.reply(
        ...status(
          500,
          'InternalError',
          'Internal error occurred: failed calling webhook "a.example.com": connection refused',
        ),
      ),
  ],
  [
    'a namespace without its default account yet',
    (call) =>
      call.reply(...status(403, 'Forbidden', 'error looking up service account: serviceaccount "default" not found')),
  ],
]) {
  test.serial(`a create rides out ${title}`, async (t) => {
    fail(server().post(MAPS).query(true));
    const {state, messages} = await existing();
    t.deepEqual([state.id, messages], ['default/web', []]);
    t.true(nock.isDone());
  });
}

for (const [title, manager, id] of [
  ['finds its own object', (ours) => ours, 'default/web'],
  ["never adopts someone else's", () => 'helm', undefined],
]) {
  test.serial(`a create whose answer is lost ${title}`, async (t) => {
    let ours;
    server()
      .post(MAPS)
      .query((query) => (ours = query.fieldManager))
      .reply(504, 'timed out');
    server()
      .post(MAPS)
      .query(true)
      .reply(...status(409, 'AlreadyExists'));
    server()
      .get(`${MAPS}/web`)
      .reply(200, () => stored({}, {managedFields: [{manager: manager(ours), fieldsV1: {'f:data': {}}}]}));
    t.is((await apply(configMap, {})).state?.id, id);
  });
}

test.serial('a conflict is merged anew, and keeps what the other writer added', async (t) => {
  const prior = await existing();
  const patches = [];
  const patch = () =>
    server()
      .patch(`${MAPS}/web`, (body) => patches.push(body) > 0)
      .query(true);
  server()
    .get(`${MAPS}/web`)
    .reply(200, stored({data: {a: '1'}}));
  patch().reply(...status(409, 'Conflict'));
  server()
    .get(`${MAPS}/web`)
    .reply(200, stored({data: {a: '1', b: '1'}}, {resourceVersion: '2'}));
  patch().reply(200, stored({data: {a: '2', b: '1'}}, {resourceVersion: '3'}));
  const next = await apply(configMap, {data: {a: '2'}}, prior);
  t.deepEqual(patches.at(-1), {data: {a: '2'}, metadata: {resourceVersion: '2'}});

  server()
    .get(`${MAPS}/web`)
    .reply(200, stored({data: {a: '2', b: '1'}}));
  t.deepEqual(
    (await next.resource.read(next, next.session)).state.data,
    {a: '2', b: '1'},
    'that edit is not taken for admission',
  );
});

test.serial('an update and a delete leave another object of the same name alone', async (t) => {
  const prior = await existing();
  server()
    .get(`${MAPS}/web`)
    .twice()
    .reply(200, stored({}, {uid: 'two'}));
  t.regex((await apply(configMap, {data: {a: '2'}}, prior)).messages.join(), /was replaced since the plan/);
  server()
    .delete(`${MAPS}/web`, (body) => body.preconditions.uid === 'one')
    .reply(...status(409, 'Conflict'));
  await prior.resource.delete(prior, prior.session);
  t.true(nock.isDone());
});

test.serial('a wait goes on after its watch answers 410', async (t) => {
  const path = '/apis/apps/v1/namespaces/default/deployments';
  const at = (ready) =>
    stored(
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        spec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600},
        status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: ready},
      },
      {generation: 1, resourceVersion: String(ready + 1)},
    );
  server().post(path).query(true).reply(201, at(0));
  server()
    .get(path)
    .query(({watch}) => Boolean(watch))
    .reply(200, `${JSON.stringify({type: 'ERROR', object: status(410, 'Expired')[1]})}\n`);
  server()
    .get(path)
    .query(({watch}) => !watch)
    .reply(200, {metadata: {resourceVersion: '9'}, items: [at(1)]});
  t.deepEqual((await apply(deployment, {spec: [{}]})).messages, []);
  t.true(nock.isDone());
});

test.serial("a field that the server does not know is named, and a Secret's values are not", async (t) => {
  const secrets = () => server().post('/api/v1/namespaces/default/secrets').query(true);
  secrets().reply(...status(400, 'BadRequest', 'strict decoding error: unknown field "immutable"'));
  t.regex((await apply(secret, {immutable: true})).messages.join(), /immutable: the cluster does not know.*too old/);
  secrets().reply(...status(400, 'BadRequest', `denied: made-up-value (${btoa('made-up-value')}) is weak`));
  t.regex(
    (await apply(secret, {data: {a: 'made-up-value'}})).messages.join(),
    /denied: \(sensitive\) \(\(sensitive\)\) is weak/,
  );
});

const printsToken = `process.stdout.write('{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"from-exec"}}')`;

for (const [title, settings, authorization] of [
  ['a token', {token: 'made-up'}, 'Bearer made-up'],
  ['a user and password', {username: 'u', password: 'p'}, `Basic ${btoa('u:p')}`],
  [
    'an exec plugin',
    {exec: {apiVersion: 'client.authentication.k8s.io/v1', command: process.execPath, args: ['-e', printsToken]}},
    'Bearer from-exec',
  ],
]) {
  test.serial(`${title} reaches the server`, async (t) => {
    server().matchHeader('authorization', authorization).post(MAPS).query(true).reply(201, stored());
    t.is((await apply(configMap, {}, null, settings)).state.id, 'default/web');
  });
}
