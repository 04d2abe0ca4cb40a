import test from 'ava';
import {UNKNOWN} from '../../support/json.ts';
import {Masking} from './masking.ts';
import {valuesByPath, shownChange} from './shown.ts';

const masking = (hiding = {}) => new Masking({values: [], paths: [], show: 'public', ...hiding}, 'key');
const object = (rest) => ({apiVersion: 'v1', kind: 'Pod', metadata: {name: 'a', namespace: 'shop'}, ...rest});
const withoutDigests = (shown) => JSON.parse(JSON.stringify(shown).replace(/ [\w-]{10}\)/g, ')'));

for (const [title, content, shown] of [
  ['scalars', {a: {b: 1, c: false, d: ''}}, {'a.b': '1', 'a.c': 'false', 'a.d': ''}],
  ['a key with dots', {data: {'app.ini': 'x'}}, {'data[app.ini]': 'x'}],
  ['named items', {env: [{name: 'A', value: '1'}, {name: 'B'}]}, {'env[A].value': '1', 'env[B]': '{}'}],
  ['a repeated name', {env: [{name: 'A'}, {name: 'A'}]}, {env: '[{"name":"A"},{"name":"A"}]'}],
  ['other lists', {args: ['a', 'b'], none: []}, {args: '["a","b"]', none: '[]'}],
  ['an item that was removed by hand', {env: [null, {name: 'B', value: '2'}]}, {'env[B].value': '2'}],
  ['long texts', {a: 'x\n'.repeat(5000), b: 'x'.repeat(9000)}, {a: '(5000 lines)', b: '(9000 characters)'}],
  ['a key that objects inherit', JSON.parse('{"data": {"__proto__": "x"}}'), {'data.__proto__': 'x'}],
])
  test(`the map of ${title}`, (t) =>
    t.deepEqual(withoutDigests(valuesByPath(object(content), masking()).values), {apiVersion: 'v1', ...shown}));

test("a definition's schema is a digest", (t) => {
  const versions = [{name: 'v1', served: true, schema: {openAPIV3Schema: {type: 'object'}}}];
  const definition = object({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    spec: {versions},
  });
  t.like(withoutDigests(valuesByPath(definition, masking()).values), {'spec.versions[v1].schema': '(schema)'});
});

/** The entries that a plan would print. */
function changes(before, after, hiding = {}) {
  const prior = {...valuesByPath(object(before), masking()).values, 'metadata.uid': 'u'};
  const planned = shownChange(prior, object(before), object(after), masking(hiding));
  if (planned === UNKNOWN) return 'all unknown';
  const changed = Object.keys({...prior, ...planned}).filter((path) => prior[path] !== planned[path]);
  return withoutDigests(changed.map((path) => `${path}=${planned[path] === UNKNOWN ? '?' : planned[path]}`));
}

const named = (...names) => ({list: names.map((name) => ({name}))});

for (const [title, before, after, hiding, lines] of [
  ['a changed and a dropped value', {a: 1, b: 2, c: 3}, {a: 1, b: 4}, {}, ['b=4', 'c=undefined']],
  ['an item put first', named('a', 'b'), named('c', 'a', 'b'), {}, ['list[c]={}']],
  ['another order', named('a', 'b'), named('b', 'a'), {}, ['list (new order)=b, a']],
  ['an unknown in place of a value', {a: 1}, {a: UNKNOWN}, {}, ['a=?']],
  ['an unknown in place of an object', {a: {b: 1}}, {a: UNKNOWN}, {}, 'all unknown'],
  ['a new label that is unknown', {}, {metadata: {name: 'a', labels: {x: UNKNOWN}}}, {}, ['metadata.labels.x=?']],
  [
    'a value that is sensitive from now on',
    {a: 'sesame', b: 1},
    {a: 'sesame', b: 2},
    {values: ['sesame']},
    ['a=(sensitive)', 'b=2'],
  ],
  ['sensitive values that are unknown', {a: 1}, {a: 2}, {incomplete: true}, 'all unknown'],
])
  test(`the plan of ${title}`, (t) => t.deepEqual(changes(before, after, hiding), lines));
