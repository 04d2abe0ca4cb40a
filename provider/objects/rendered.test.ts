import test from 'ava';
import {kinds} from '../../resources/kinds.ts';
import {quantityText} from '../schema/rules.ts';
import {KindSchema} from './kind-schema.ts';
import {manifestsIn} from './manifests.ts';
import {follow, formatApiPath} from './path.ts';
import {renderedObject, unquotedPaths} from './rendered.ts';

const read = (kind, text, apiVersion = 'v1') =>
  renderedObject(manifestsIn(`{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: it}, ${text}}`)[0].manifest);

for (const [kind, text, expected, apiVersion] of [
  ['ConfigMap', 'data: {a: null}, binaryData: null', {data: {a: ''}}],
  ['Secret', 'data: {a: null}, stringData: {b: null}', {data: {a: '', b: ''}}],
  ['Role', 'rules: [{apiGroups: [null, apps]}]', {rules: [{apiGroups: ['', 'apps']}]}, 'rbac.authorization.k8s.io/v1'],
  ['Pod', 'spec: {imagePullSecrets: [null], affinity: null}', {spec: {imagePullSecrets: [{}]}}],
  ['Deployment', 'spec: {selector: {matchExpressions: null}}', {spec: {selector: {}}}, 'apps/v1'],
  [
    'Queue',
    'spec: {a: null, b: [null], data: {c: null}}, status: {}',
    {spec: {a: null, b: [null], data: {c: null}}},
    'example.com/v1',
  ],
])
  test(`the nulls of a ${kind}`, (t) => {
    const {apiVersion: _version, kind: _kind, metadata, ...content} = read(kind, text, apiVersion);
    t.deepEqual(content, expected);
  });

for (const [kind, text, paths, apiVersion] of [
  ['ConfigMap', 'data: {a: 01234, b: NO, c: "1.10"}, immutable: true', ['data[a]', 'data[b]']],
  ['Secret', 'stringData: {pin: 004711}', ['stringData[pin]']],
  [
    'Pod',
    'spec: {containers: [{args: [1], env: [{name: A, value: 1}], resources: {limits: {cpu: 1}}}]}',
    ['spec.containers[0].args[0]', 'spec.containers[0].env[0].value'],
  ],
  ['Queue', 'spec: {data: {a: 1}, args: [1]}', [], 'example.com/v1'],
])
  test(`what is unquoted in a ${kind}`, (t) =>
    t.deepEqual(unquotedPaths(read(kind, text, apiVersion)).map(formatApiPath), paths));

test('a null in each declared list and map becomes the empty value of its type, and no other null becomes a value', async (t) => {
  const wrong = new Set();
  function check(shape, identity, wrap, path) {
    for (const {api, kind, shape: inner, scalar} of shape.wire) {
      const at = (value, ...steps) =>
        follow(renderedObject({...identity, ...wrap({[api]: value})}), [...path, api, ...steps]);
      const isAmount = scalar?.rule === quantityText;
      const zero = kind === 'blocks' ? {} : isAmount ? '0' : scalar?.type === 'number' ? 0 : '';
      const found = kind === 'map' ? at({a: null}, 'a') : /list|set|blocks/.test(kind) ? at([null], 0) : undefined;
      const isRight = /scalar|^block$/.test(kind)
        ? api === 'metadata' || at(null) === undefined
        : JSON.stringify(found) === JSON.stringify(zero);
      if (!isRight) wrong.add(`${identity.kind} ${formatApiPath([...path, api])}`);
      const isList = kind === 'blocks';
      if (inner)
        check(inner, identity, (it) => wrap({[api]: isList ? [it] : it}), [...path, api, ...(isList ? [0] : [])]);
    }
  }
  for (const {load} of Object.values(kinds)) {
    const {api, shape} = (await load()).default;
    check(
      {wire: shape.wire.filter((it) => it.api !== 'status')},
      {apiVersion: api.apiVersion, kind: api.kind},
      (it) => it,
      [],
    );
  }
  t.deepEqual([...wrong], []);
});

test('a second try makes no text of a number, and keeps only the nulls that the server keeps', (t) => {
  const free = {'x-kubernetes-preserve-unknown-fields': true};
  const properties = {text: {type: 'string'}, count: {type: 'integer'}, kept: {nullable: true}, dropped: {}, free};
  const given = {text: 668, count: '3', kept: null, dropped: null, unknown: null, free: {a: null}};
  t.deepEqual(new KindSchema({properties}, {}).coerceRendered(given), {
    text: 668,
    count: 3,
    kept: null,
    free: {a: null},
  });
});
