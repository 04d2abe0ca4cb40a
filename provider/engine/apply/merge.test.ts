import test from 'ava';
import {holdsEmptyList, mergeManifest, wouldDropEntries, wouldLeaveNull} from './merge.ts';

const KIND = {apiVersion: 'example.com/v1', kind: 'Widget'};
const manifest = (spec) => ({...KIND, spec});
const entry = (manager, operation, fields) => ({manager, operation, fieldsV1: {'f:spec': fields}});
const item = (name) => `k:{"name":"${name}"}`;

const MERGES = {
  'an emptied map keeps the key of another writer': {
    before: {map: {ours: 1}},
    after: {map: {}},
    live: {map: {ours: 1, theirs: 2}},
    ours: {'f:map': {'f:ours': {}}},
    theirs: {'f:map': {'f:theirs': {}}},
    merged: {map: {theirs: 2}},
  },
  'a part that leaves goes with the defaults inside it': {
    before: {size: 1, tls: {host: 'a'}},
    after: {size: 1},
    live: {size: 1, tls: {host: 'a', port: 443}},
    ours: {'f:size': {}, 'f:tls': {'f:host': {}}},
    merged: {size: 1},
  },
  'a part that leaves keeps what another writer put in it': {
    before: {tls: {host: 'a'}},
    after: {},
    live: {tls: {host: 'a', issuer: 'b'}},
    ours: {'f:tls': {'f:host': {}}},
    theirs: {'f:tls': {'f:issuer': {}}},
    merged: {tls: {issuer: 'b'}},
  },
  'with force, a part that leaves goes whole': {
    before: {tls: {host: 'a'}},
    after: {},
    live: {tls: {host: 'a', issuer: 'b'}},
    ours: {'f:tls': {'f:host': {}}},
    theirs: {'f:tls': {'f:issuer': {}}},
    force: true,
    merged: {},
  },
  "our items take the manifest's order, and another writer's item stays": {
    before: {items: [{name: 'a'}, {name: 'b'}, {name: 'c'}]},
    after: {items: [{name: 'c'}, {name: 'a'}]},
    live: {items: [{name: 'injected'}, {name: 'a', port: 1}, {name: 'b'}, {name: 'c'}]},
    ours: {'f:items': Object.fromEntries(['a', 'b', 'c'].map((name) => [item(name), {'.': {}, 'f:name': {}}]))},
    theirs: {'f:items': {[item('injected')]: {'.': {}, 'f:name': {}}}},
    merged: {items: [{name: 'injected'}, {name: 'c'}, {name: 'a', port: 1}]},
  },
  'an item whose default key is spelled out loses what leaves it': {
    before: {items: [{host: 'a', old: 1}]},
    after: {items: [{host: 'a', port: 80}]},
    live: {items: [{host: 'a', port: 80, old: 1}]},
    ours: {'f:items': {'k:{"host":"a","port":80}': {'.': {}, 'f:host': {}, 'f:old': {}}}},
    merged: {items: [{host: 'a', port: 80}]},
  },
  'an atomic list is written whole': {
    before: {args: ['a', 'b']},
    after: {args: ['b']},
    live: {args: ['a', 'b']},
    ours: {'f:args': {}},
    merged: {args: ['b']},
  },
};

for (const [name, {before, after, live, ours, theirs, force, merged}] of Object.entries(MERGES)) {
  test(`merge: ${name}`, (t) => {
    const managedFields = [entry('Terraform', 'Apply', ours), ...(theirs ? [entry('operator', 'Update', theirs)] : [])];
    const object = {...KIND, metadata: {managedFields}, spec: live};
    const {spec} = mergeManifest(manifest(before), manifest(after), object, {manager: 'Terraform', force});
    t.deepEqual(JSON.parse(JSON.stringify(spec)), merged);
  });
}

for (const [name, before, after, isCustom, expected] of [
  ['an emptied object', {a: {b: 1}}, {a: {}}, false, true],
  [
    'an emptied object in a named item',
    {l: [{name: 'x', a: {b: 1}}]},
    {l: [{name: 'y'}, {name: 'x', a: {}}]},
    false,
    true,
  ],
  ['an object that leaves a custom kind', {a: {b: 1}, c: 1}, {c: 1}, true, true],
  ['an object that leaves a built-in kind', {a: {b: 1}, c: 1}, {c: 1}, false, false],
  ['an object that was empty already', {a: {}}, {a: {}}, true, false],
  ['a changed value', {a: {b: 1}}, {a: {b: 2}}, true, false],
]) {
  test(`an apply would ${expected ? '' : 'not '}leave null for ${name}`, (t) => {
    t.is(wouldLeaveNull(before, after, isCustom), expected);
  });
}

const applied = {manager: 'Terraform', operation: 'Apply', fieldsV1: {'f:data': {'f:mine': {}}}};
const configMap = (data, metadata = {}) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata, ...(data && {data})});

test('an entry without an owner outlives the last one of the manifest', (t) => {
  const [before, after] = [configMap({mine: '1'}), configMap(undefined)];
  const live = configMap({mine: '1', partial: '2'}, {managedFields: [applied]});
  t.true(wouldDropEntries(before, after, live));
  t.false(wouldDropEntries(before, after, before));
  t.false(wouldDropEntries(before, configMap({mine: '3'}), live));
  t.is(JSON.stringify(mergeManifest(before, after, live, {manager: 'Terraform'}).data), '{"partial":"2"}');
});

test("a finalizer that admission added outlives the manifest's last one", (t) => {
  const managedFields = [{...applied, fieldsV1: {'f:metadata': {'f:finalizers': {'v:"example.com/mine"': {}}}}}];
  const [before, after] = [configMap(undefined, {finalizers: ['example.com/mine']}), configMap(undefined)];
  const live = configMap(undefined, {finalizers: ['example.com/added', 'example.com/mine'], managedFields});
  t.true(wouldDropEntries(before, after, live));
  t.false(wouldDropEntries(before, after, before));
  t.deepEqual(mergeManifest(before, after, live, {manager: 'Terraform'}).metadata.finalizers, ['example.com/added']);
});

test("a container's variables are found by its name", (t) => {
  const pod = (...containers) => ({spec: {containers}});
  const main = (...names) => ({name: 'main', env: names.map((name) => ({name}))});
  t.true(wouldDropEntries(pod(main('A')), pod({name: 'main'}), pod({name: 'sidecar'}, main('A', 'B'))));
  t.false(wouldDropEntries(pod(main('A')), pod({name: 'main'}), pod({name: 'sidecar'}, main('A'))));
});

test('an empty list is found at any depth', (t) => {
  t.true(holdsEmptyList({spec: {ports: [{tags: []}]}}));
  t.false(holdsEmptyList({spec: {ports: [{tags: ['a'], options: {}}]}}));
});

test('an entry without an owner outlives a map that the manifest had empty', (t) => {
  const live = configMap({partial: '2'}, {managedFields: [{...applied, fieldsV1: {'f:data': {}}}]});
  t.deepEqual(mergeManifest(configMap({}), configMap(undefined), live, {manager: 'Terraform'}).data, {partial: '2'});
});

const [web, metrics] = [{port: 80}, {port: 9090}];
const named = (items) => items.map((item) => ({name: `p${item.port}`, ...item}));
for (const [title, spell, declared, expected] of [
  ['the keys of its schema', (items) => items, {port: null}, [metrics, {port: 80, weight: 2}]],
  ['nothing, where its schema makes it one value', named, undefined, [{port: 80, weight: 2}]],
  ['name, where there is no schema', named, null, [metrics, {port: 80, weight: 2}]],
]) {
  test(`a list that nobody owns is merged by ${title}`, (t) => {
    const [before, after, live] = [[web], [{...web, weight: 2}], [metrics, web]].map((ports) =>
      manifest({ports: spell(ports)}),
    );
    const merged = mergeManifest(before, after, live, {manager: 'Terraform', listKeysAt: () => declared});
    t.deepEqual(merged.spec.ports, spell(expected));
  });
}
