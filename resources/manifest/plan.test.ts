import test from 'ava';
import {rememberRefreshed} from '../../provider/engine/replacement/checks.ts';
import {standaloneSession} from '../../provider/engine/session/session.ts';
import {wantedBy} from '../../provider/objects/content.ts';
import {refIn} from '../../provider/objects/reference.ts';
import {UNKNOWN} from '../../provider/support/json.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {completed, readObject} from './object.ts';
import {importedState} from './refresh.ts';
import {manifestResource} from './resource.ts';
import {validateArguments} from './validation.ts';

const thing = (kind, rest = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: {name: 'a', namespace: 'n'},
  ...rest,
});
const config = (manifest, more = {}) => ({manifest: toDynamic(manifest), ...more});
const stored = (manifest, live = wantedBy(manifest), tracking = 'v=1') =>
  config(manifest, {object: readObject(live, {}, manifest), tracking});
const offline = () => standaloneSession(undefined, {offline: true});
const planManifest = (prior, wanted) => manifestResource.plan({prior, config: wanted}, offline());
const replaced = async (prior, manifest) =>
  ((await planManifest(prior, config(manifest))).replace ?? []).map((path) => path.join('.'));

function complaints(manifest, more) {
  const diagnostics = new Diagnostics();
  validateArguments(config(manifest, more), diagnostics);
  return diagnostics.all.map(({detail}) => detail).join('\n');
}

test('validation names what is wrong', (t) => {
  t.regex(complaints({}), /apiVersion is missing.*kind is missing.*metadata\.name is missing/s);
  t.regex(complaints('kind: Pod'), /manifest_decode/);
  t.regex(complaints(thing('List', {items: []})), /for_each/);
  t.regex(complaints(thing('Namespace')), /Namespace is not in any namespace/);
  t.regex(complaints(thing('Pod', {metadata: {name: '../b'}})), /metadata\.name must be/);
  t.regex(complaints(thing('Pod'), {computed_fields: ['a..b']}), /computed_fields\[0\] must be a path/);
  t.regex(complaints(thing('Pod'), {sensitive_fields: ['metadata']}), /cannot hide metadata/);
  t.is(complaints(thing('Pod'), {wait: [{rollout: true, fields: {a: '*'}, condition: [{type: 'Ready'}]}]}), '');
  t.regex(complaints(thing('Pod'), {wait: [{fields: {a: '('}}]}), /regular expression/);
  for (const fine of [UNKNOWN, thing('Node', {status: {}}, 'longhorn.io/v1'), thing(UNKNOWN, {metadata: UNKNOWN})])
    t.is(complaints(fine), '');
});

test("a new object's identity is known, and what the server may fill is not", async (t) => {
  const planned = async (manifest) => toJson((await planManifest(null, config(manifest))).state.object);
  t.like(await planned(thing('Service')), {metadata: {name: 'a', namespace: 'n', labels: UNKNOWN}, spec: UNKNOWN});
  t.like(await planned(thing('Secret', {data: {a: 'YQ=='}})), {data: undefined, type: UNKNOWN});
});

test('an update leaves the untouched parts of object known', async (t) => {
  const service = (port, more) => thing('Service', {spec: {ports: [{port}], ...more}});
  const prior = stored(service(80), service(80, {clusterIP: '10.0.0.1'}));
  const {object} = (await planManifest(prior, config(service(81)))).state;
  t.deepEqual(toJson(object).spec, {clusterIP: '10.0.0.1', ports: [{port: UNKNOWN}]});
  t.deepEqual(toJson(completed(object, service(82))).spec, {clusterIP: '10.0.0.1', ports: [{port: 82}]});
  t.deepEqual(toJson((await planManifest(prior, config(service(80, {type: 'NodePort'})))).state.object).spec, {
    clusterIP: UNKNOWN,
    ports: [{port: 80}],
    type: UNKNOWN,
  });
});

const item = (name, value = '1') => ({name, value});

for (const [title, was, is, live, expected] of [
  ['a key of a map comes and another goes', {m: {a: 1, b: 2}}, {m: {a: 1, c: 3}}, undefined, {m: {a: 1, c: UNKNOWN}}],
  ['a field of a schema goes', {a: 1, b: 2}, {a: 1}, {a: 1, b: 2, c: null}, {a: 1, b: UNKNOWN, c: null}],
  ['a named item goes', {l: [item('a'), item('b')]}, {l: [item('b')]}, undefined, {l: [item('b')]}],
  ['a named item comes', {l: [item('b')]}, {l: [item('a'), item('b')]}, undefined, {l: [UNKNOWN, item('b')]}],
  [
    "an item changes behind another's",
    {l: [item('a')]},
    {l: [item('a', '2')]},
    {l: [item('x'), item('a')]},
    {l: [item('x'), item('a', UNKNOWN)]},
  ],
  ['an item without a name goes', {l: [{key: 'a'}, {key: 'b'}]}, {l: [{key: 'b'}]}, undefined, {l: [{key: 'b'}]}],
  ['an argument comes', {l: ['a', 'b']}, {l: ['a', 'x', 'b']}, undefined, {l: ['a', UNKNOWN, 'b']}],
  ["our last label goes beside another's", {labels: {a: '1'}}, {}, {labels: {a: '1', x: '2'}}, {labels: {x: '2'}}],
]) {
  test(`object changes only where the manifest does when ${title}`, async (t) => {
    const queue = (spec) => thing('Queue', {spec}, 'example.com/v1');
    const prior = stored(queue(was), queue(live ?? was));
    t.deepEqual(toJson((await planManifest(prior, config(queue(is)))).state.object), {
      ...toJson(prior.object),
      spec: expected,
    });
  });
}

test('a manifest that is unknown as a whole keeps its name', async (t) => {
  const {object} = (await planManifest(stored(thing('ConfigMap')), config(UNKNOWN))).state;
  t.like(toJson(object), {kind: 'ConfigMap', metadata: {name: 'a', namespace: 'n', labels: UNKNOWN}, data: UNKNOWN});
});

test('only another identity replaces a custom object', async (t) => {
  const queue = (rest, apiVersion = 'example.com/v1') => thing('Job', {spec: {template: 1}, ...rest}, apiVersion);
  const prior = stored(queue());
  for (const same of [queue({spec: {template: 2}}), queue({}, 'example.com/v2'), UNKNOWN])
    t.deepEqual(await replaced(prior, same), []);
  t.deepEqual(await replaced(prior, queue({}, 'other.com/v1')), ['manifest.apiVersion']);
  t.deepEqual(await replaced(prior, queue({metadata: {name: 'b', namespace: 'n'}})), ['manifest.metadata.name']);
  t.deepEqual(await replaced(prior, queue({metadata: {name: 'a'}})), ['manifest.metadata.namespace']);
  t.deepEqual(await replaced(stored(queue({metadata: {name: 'a'}})), queue()), []);
});

test('dropping an empty object that cannot change replaces, although object shows it as nulls', async (t) => {
  const claim = (spec) => thing('PersistentVolumeClaim', {spec: {accessModes: ['ReadWriteOnce'], ...spec}});
  const shown = claim({selector: {matchLabels: null, matchExpressions: null}});
  t.deepEqual(await replaced(stored(claim({selector: {}}), shown), claim()), ['manifest.spec.selector']);
  t.deepEqual(await replaced(stored(claim(), shown), claim({selector: {}})), ['manifest.spec.selector']);
});

test('an edit replaces if it makes the server fill a field that cannot change', async (t) => {
  const job = (spec) => thing('Job', {spec}, 'batch/v1');
  const queue = stored(job({parallelism: 2}));
  t.deepEqual(await replaced(queue, job({})), ['manifest']);
  t.deepEqual(await replaced(queue, job({parallelism: 3})), []);
  t.deepEqual(await replaced(stored(job({parallelism: 2}), job({parallelism: 2, completions: 1})), job({})), []);
});

test("an import's other spelling is no change, and the final plan keeps to what a plan with an unknown showed", async (t) => {
  const claim = (storage, mode) =>
    thing('PersistentVolumeClaim', {spec: {accessModes: [mode], resources: {requests: {storage}}}});
  const live = claim('10Gi', 'ReadWriteOnce');
  const prior = importedState({...live, metadata: {...live.metadata, uid: 'one'}});
  const wanted = (mode) => ({...prior, manifest: toDynamic(claim('10240Mi', mode)), object: null, tracking: null});
  const planned = async (mode, session) => (await manifestResource.plan({prior, config: wanted(mode)}, session)).state;

  const refreshing = offline();
  rememberRefreshed(refIn(live), () => live, refreshing);
  t.is(await planned('ReadWriteOnce', refreshing), prior);
  for (const state of [await planned(UNKNOWN, refreshing), await planned('ReadWriteOnce', offline())])
    t.is(toJson(state.manifest).spec.resources.requests.storage, '10240Mi');
});

test('an immutable field replaces when it changes, and not when it is respelled or left to the server', async (t) => {
  const pod = (container) => thing('Pod', {spec: {containers: [{name: 'a', image: 'a', ...container}]}});
  const cpu = (amount) => ({resources: {limits: {cpu: amount}}});
  t.deepEqual(await replaced(stored(pod(cpu(0.5))), pod({image: 'b', args: [], ...cpu('500m')})), []);
  t.deepEqual(await replaced(stored(pod({})), pod({args: ['x']})), ['manifest.spec.containers.0.args']);
  t.deepEqual(await replaced(stored(pod({args: ['x']})), pod({})), ['manifest.spec.containers.0.args']);

  const service = (clusterIP) => thing('Service', {spec: {clusterIP}});
  t.deepEqual(await replaced(stored(service('10.0.0.1')), service(null)), []);
  t.deepEqual(await replaced(stored(service(null), service('10.0.0.1')), service('10.0.0.1')), []);
  t.deepEqual(await replaced(stored(service(null), service('10.0.0.1')), service('None')), ['manifest.spec.clusterIP']);

  const secret = (rest) => thing('Secret', {immutable: true, ...rest});
  const held = stored(secret({stringData: {a: '1'}}));
  t.deepEqual(await replaced(held, secret({data: {a: btoa('1')}})), []);
  t.deepEqual(await replaced(held, secret({stringData: {a: '2'}})), ['manifest']);
  t.deepEqual(await replaced(stored(secret(), secret(), 'v=1&imported=1'), secret({stringData: {a: '1'}})), []);
});
