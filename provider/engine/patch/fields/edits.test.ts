import test from 'ava';
import {KindSchema} from '../../../objects/kind-schema.ts';
import {UNKNOWN} from '../../../support/json.ts';
import {clash, editsOf} from './edits.ts';
import {formatKeyedPath} from '../../../objects/keyed-path.ts';

const [text, integer] = [{type: 'string'}, {type: 'integer'}];
const ports = {
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['port', 'protocol'],
  items: {properties: {port: {...integer, default: 0}, protocol: {...text, default: 'TCP'}, name: text}},
};
const properties = {ports, size: integer, tags: {'x-kubernetes-list-type': 'set', items: text}, args: {items: text}};
const api = {apiVersion: 'example.com/v1', kind: 'Queue'};
const withSchema = {api, schema: new KindSchema({properties}, {})};
const fieldsV1 = {'f:ports': {'k:{"port":1,"protocol":"UDP"}': {}}};
const withoutSchema = {api, live: {metadata: {managedFields: [{manager: 'theirs', fieldsV1}]}}};
const secret = {api: {apiVersion: 'v1', kind: 'Secret'}, live: {}};

for (const [title, patch, expected, target = withSchema] of [
  ['a scalar takes its type', {size: '3'}, {size: 3}],
  ['null removes', {a: {'b.c/d': null}}, {'a["b.c/d"]': undefined}],
  ['a key takes its type and its default', {ports: [{port: '53', name: 'dns'}]}, {'ports[53/TCP].name': 'dns'}],
  ['an item is removed by a directive', {ports: [{port: 53, $patch: 'delete'}]}, {'ports[53/TCP]': undefined}],
  ['a set gains its values', {tags: ['a', 'b']}, {'tags[a]': 'a', 'tags[b]': 'b'}],
  ['a list without keys is one value', {args: [1, null], b: [{c: null}]}, {args: ['1'], b: [{}]}],
  ['finalizers are a set in every kind', {metadata: {finalizers: ['a']}}, {'metadata.finalizers[a]': 'a'}],
  ['an unknown says nothing', {size: UNKNOWN, ports: [{port: UNKNOWN, name: 'a'}]}, {}],
  ['an unknown overwrites a scalar', {a: UNKNOWN, b: UNKNOWN}, {a: UNKNOWN}, {api, live: {a: 1, b: {}}}],
  ['managed fields stand in for a schema', {ports: [{port: 2, name: 'a'}]}, {'ports[2].name': 'a'}, withoutSchema],
  ['without a cluster, only names are keys', {a: [{name: 'x', b: 1}], c: [{port: 1}]}, {'a[x].b': 1}, {api}],
  ["a Secret's text is its data", {stringData: {a: 'x', b: null}}, {'data.a': 'eA==', 'data.b': undefined}, secret],
]) {
  test(title, (t) => {
    t.deepEqual(
      Object.fromEntries(editsOf(patch, target).map(({at, value}) => [formatKeyedPath(at).replace('…', value), value])),
      expected,
    );
  });
}

for (const [patch, message, target = withSchema] of [
  [{ports: [{name: 'dns'}]}, /patch\.ports\[0\] needs port,/],
  [
    {ports: [1, 1].map((port) => ({port, name: 'a'}))},
    /ports\[1\]\.name sets the same field as patch\.ports\[0\]\.name/,
  ],
  [{ports: [{port: 1, $patch: 'replace'}]}, /can only be "delete"/],
  [{a: {$patch: 'delete'}}, /patch\.a\.\$patch is only for an item/],
  [{args: [{$patch: 'delete'}]}, /patch\.args is one value/],
  [{data: {a: 'eA=='}, stringData: {a: 'x'}}, /sets the same field/, secret],
  [{stringData: {a: {b: 'x'}}}, /patch\.stringData\.a must be text/, secret],
  [{stringData: null}, /patch\.stringData must be a map/, secret],
]) {
  test(`${JSON.stringify(patch)} is refused`, (t) => void t.throws(() => editsOf(patch, target), {message}));
}

for (const [a, b, expected] of [
  [{a: {b: 1}}, {a: {c: 1}}, false],
  [{a: {b: 1}}, {a: {b: 1}}, true],
  [{a: {b: 1}}, {a: null}, true],
  [{a: {b: 1}}, {a: {}}, false],
  [{a: {}}, {a: {}}, false],
  [{a: {}}, {a: null}, true],
]) {
  test(`${JSON.stringify([a, b])} ${expected ? 'clash' : 'go together'}`, (t) => {
    const [one, other] = [a, b].map((patch) => editsOf(patch, withSchema)[0]);
    t.deepEqual([clash(one, other), clash(other, one)], [expected, expected]);
  });
}
