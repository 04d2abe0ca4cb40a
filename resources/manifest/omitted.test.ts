import test from 'ava';
import {standaloneSession} from '../../provider/engine/session/session.ts';
import {formatApiPath} from '../../provider/objects/path.ts';
import {sameJson, UNKNOWN} from '../../provider/support/json.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {lastSeenObject, shownOf, withoutStoredSecrets} from './object.ts';
import {omittedPlaces} from './omitted.ts';
import {planManifestUpdate} from './plan.ts';
import {refreshedState} from './refresh.ts';
import {errorContextOf} from './state.ts';

const thing = (spec, kind = 'Thing', apiVersion = 'example.com/v1') => ({
  apiVersion,
  kind,
  metadata: {name: 'a'},
  spec,
});
const pod = (...containers) => thing({containers}, 'Pod', 'v1');
const web = (value, more = {}) => ({name: 'web', image: 'web:1', env: [{name: 'TOKEN', value}], ...more});

for (const [title, object, expected] of [
  [
    'variables, commands and arguments',
    pod(web('x', {command: ['a'], args: ['b'], livenessProbe: {exec: {command: ['c']}}, workingDir: '/'})),
    ['env[0].value', 'command', 'args', 'livenessProbe.exec.command'].map((path) => `containers[0].${path}`),
  ],
  ['no reference, and nothing unset', pod({env: [{name: 'A', valueFrom: {secretKeyRef: {key: 'k'}}}], args: null}), []],
  ["no built-in kind's text", thing({volumes: [{secret: 'name'}], nodeSelector: {token: 'x'}}, 'Pod', 'v1'), []],
  [
    "a custom object's containers",
    thing({steps: [web('x', {args: ['b']})]}),
    ['steps[0].env[0].value', 'steps[0].args'],
  ],
  ['its variables in a map', thing({extraEnv: {ROOM: 'x'}}), ['extraEnv.ROOM']],
  [
    "its text under a secret's key",
    thing({adminPassword: 'x', 'api-key': 'x', auth: {BOT_TOKEN: 'x'}, tokens: ['x'], host: 'db', tokenTTL: '1h'}),
    ['adminPassword', 'api-key', 'auth.BOT_TOKEN', 'tokens'],
  ],
  ['all text within', thing({credentials: {user: 'x', key: 'x', port: 1}}), ['credentials.user', 'credentials.key']],
  [
    'a pair that names a secret',
    thing({
      params: [
        {name: 'db-password', value: 'x'},
        {name: 'size', value: 'x'},
      ],
    }),
    ['params[0].value'],
  ],
  [
    'no name of a Secret',
    thing({
      secretName: 'a',
      existingSecret: 'a',
      tokenSecretRef: {name: 'a'},
      password: {secretKeyRef: {key: 'a'}},
      token: {name: 'a', key: 'a'},
    }),
    [],
  ],
  ['no label', thing({selector: {matchLabels: {token: 'x'}}}), []],
]) {
  test(`object leaves out ${title}`, (t) =>
    t.deepEqual(
      omittedPlaces(object).map((path) => formatApiPath(path.slice(1))),
      expected,
    ));
}

const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: {name: 'a', annotations: {a: 'named'}},
  data: {a: 'default'},
};
const copied = {...pod(web('default')), metadata: {name: 'a', annotations: {'kapp.k14s.io/original': 'default'}}};
const sidecars = pod({name: 'sidecar', workingDir: 'shown'}, web('default', {workingDir: 'named'}));

for (const [title, live, sensitive_fields, expected] of [
  ['by default', copied, null, []],
  ['with an empty list', copied, [], ['default', 'default']],
  ['with an item by name', sidecars, ['spec.containers[web].workingDir'], ['shown']],
  ['with that name in quotes', sidecars, ['spec.containers["web"].workingDir'], ['shown']],
  ["with a path on a Secret, and a map's every key", secret, ['metadata.annotations[*]'], []],
  ['with an empty list on a Secret', secret, [], ['default', 'named']],
]) {
  test(`what object has ${title}`, (t) => {
    const words = (json) => (JSON.stringify(json).match(/default|named|shown/g) ?? []).sort();
    t.deepEqual(words(shownOf(live, {sensitive_fields}, live)), expected);
    t.deepEqual(words(toJson(withoutStoredSecrets({sensitive_fields, object: toDynamic(live)}).object)), expected);
  });
}

const editedBy = (manager, object) => {
  const variable = {'f:env': {'k:{"name":"TOKEN"}': {'.': {}, 'f:name': {}, 'f:value': {}}}};
  const fieldsV1 = {'f:spec': {'f:containers': {'k:{"name":"web"}': {'.': {}, 'f:name': {}, ...variable}}}};
  return {...object, metadata: {name: 'a', managedFields: [{manager, operation: 'Apply', fieldsV1}]}};
};

test('a path by name hides a hand edit and keeps a value out of messages', (t) => {
  const manifest = pod(web('ours'));
  const state = {manifest: toDynamic(manifest), sensitive_fields: ['spec.containers[web].env[TOKEN].value']};
  const live = editedBy('kubectl-edit', pod({name: 'sidecar'}, web('theirs')));
  t.deepEqual(toJson(refreshedState(state, live).manifest), pod(web(null)));
  t.deepEqual(errorContextOf(null, state, manifest).secrets, ['ours']);
});

test("admission's change of a variable is no drift in the incumbent's state", (t) => {
  const [manifest, live] = [pod(web('ours')), editedBy('Terraform', pod(web('admitted')))];
  const state = withoutStoredSecrets({manifest: toDynamic(manifest), object: toDynamic(live)});
  t.deepEqual(toJson(refreshedState(state, live).manifest), manifest);
});

for (const [title, spec, sensitive_fields] of [
  ['an argument', (value) => ({steps: [web('x', {args: ['-v', value]})]}), null],
  ['a variable', (value) => ({steps: [web(value)]}), null],
  ['a password', (value) => ({password: value}), null],
  ['one of several tokens', (value) => ({tokens: ['a', value]}), null],
  ['an item of a named list', (value) => ({notes: ['a', value]}), ['spec.notes']],
]) {
  test(`the final plan agrees with one in which ${title} was unknown`, async (t) => {
    const config = (value) => ({manifest: toDynamic(thing({size: 1, ...spec(value)})), sensitive_fields});
    const prior = withoutStoredSecrets({...config('same'), object: config('same').manifest, tracking: 'v=1'});
    const session = standaloneSession(undefined, {offline: true});
    const planned = async (value) =>
      toJson((await planManifestUpdate(prior, config(value), session)).state.object).spec;
    const first = await planned(UNKNOWN);
    for (const value of ['same', 'other']) t.true(first === UNKNOWN || sameJson(first, await planned(value)), value);
  });
}

test('a move or a replacement still sees what object leaves out', (t) => {
  const [manifest, live] = [pod(web('ours', {args: ['a']})), pod({name: 'sidecar'}, web('ours', {args: ['a']}))];
  const state = withoutStoredSecrets({manifest: toDynamic(manifest), object: toDynamic(live)});
  t.deepEqual(lastSeenObject(state), live);
});
