import test from 'ava';
import {savedOwnership, withUnsavedAdditions} from './unsaved.ts';

const thing = (spec, metadata = {}) => ({apiVersion: 'example.com/v1', kind: 'Thing', metadata, spec});
const entry = (manager, fields, time) => ({manager, operation: 'Apply', time, fieldsV1: {'f:spec': fields}});
const live = (time, [spec, ours, theirs = {}]) =>
  thing(spec, {managedFields: [entry('Terraform', ours, time), entry('operator', theirs, time)]});
const item = (name, fields = {}) => ({[`k:{"name":"${name}"}`]: {'.': {}, 'f:name': {}, ...fields}});

const [A, AB] = [{'f:a': {}}, {'f:a': {}, 'f:b': {}}];
const LIST = {'f:list': {}};

/** The manifest's spec; the object as it was saved and as it is now, each with its owners; and what a refresh makes of it. */
const CASES = {
  'a field': [{a: 1}, [{a: 1}, A], [{a: 1, b: 2}, AB], {a: 1, b: 2}],
  'a field that the manifest has as null': [{a: 1, b: null}, [{a: 1}, A], [{a: 1, b: 2}, AB], {a: 1, b: 2}],
  'a default': [{a: 1}, [{a: 1}, A], [{a: 1, b: 2}, A]],
  'a field that another manager owns too': [{a: 1}, [{a: 1}, A], [{a: 1, b: 2}, AB, {'f:b': {}}]],
  'a field that was ours already': [{a: 1}, [{a: 1, b: 2}, AB], [{a: 1, b: 3}, AB]],
  'a sensitive field': [
    {a: 1},
    [{a: 1}, A],
    [
      {a: 1, password: 'x'},
      {...A, 'f:password': {}},
    ],
  ],
  'a field in a list that is owned whole, beside its default': [
    {list: [{a: 1}]},
    [{list: [{a: 1, filled: true}]}, LIST],
    [{list: [{a: 1, b: 2, filled: true}]}, LIST],
    {list: [{a: 1, b: 2}]},
  ],
  "an item, in its place and without its defaults or another's item": [
    {list: [{name: 'b'}]},
    [{list: [{name: 'b'}]}, {'f:list': item('b')}],
    [
      {list: [{name: 'a', filled: true}, {name: 'b'}, {name: 'c'}]},
      {'f:list': {...item('a'), ...item('b'), ...item('c')}},
      {'f:list': item('c')},
    ],
    {list: [{name: 'a'}, {name: 'b'}]},
  ],
  'a member of a set': [
    {list: ['a']},
    [{list: ['a']}, {'f:list': {'v:"a"': {}}}],
    [{list: ['a', 'b']}, {'f:list': {'v:"a"': {}, 'v:"b"': {}}}],
    {list: ['a', 'b']},
  ],
  "a partial resource's annotation": [
    {a: 1},
    [{a: 1}, A],
    [
      {a: 1, metadata: {annotations: {b: '2'}}},
      {...A, 'f:metadata': {'f:annotations': {'f:b': {}}}},
    ],
  ],
  "a partial resource's taint": [
    {a: 1},
    [{a: 1}, A],
    [
      {a: 1, taints: [{key: 'b'}]},
      {...A, 'f:taints': {}},
    ],
  ],
};

for (const [title, [spec, then, now, shown]] of Object.entries(CASES))
  test(`${title} is ${shown ? '' : 'not '}an unsaved addition`, (t) => {
    const manifest = thing(spec);
    const saved = savedOwnership(manifest, live('1', then), 'Terraform');
    const options = {manager: 'Terraform', sensitivePaths: [['spec', 'password']]};
    const found = withUnsavedAdditions(manifest, live('2', now), options, saved);
    if (shown) t.deepEqual(found, thing(shown));
    else t.is(found, manifest);
  });

test('a new default in a list that is owned whole is no addition while our manager has not written', (t) => {
  const manifest = thing({list: [{a: 1}]});
  const saved = savedOwnership(manifest, live('1', [{list: [{a: 1}]}, LIST]), 'Terraform');
  const now = live('1', [{list: [{a: 1, filled: true}]}, LIST]);
  t.is(withUnsavedAdditions(manifest, now, {manager: 'Terraform'}, saved), manifest);
});
