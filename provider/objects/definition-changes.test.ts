import test from 'ava';
import {definition} from '../engine/bundle/memory-cluster.test-support.ts';
import {fieldsPruned, lossesBetween, lossesOfStorage} from './definition-changes.ts';

const TEXT = {type: 'string'};
const FREE = {type: 'object', 'x-kubernetes-preserve-unknown-fields': true};
const fields = (properties, more = {}) => ({type: 'object', properties, ...more});
const listOf = (items) => ({type: 'array', items});
const mapOf = (additionalProperties) => ({type: 'object', additionalProperties});

// The schema of spec.a before and after, a value of it, what goes, and what that value loses.
for (const [title, from, to, value, lost, pruned] of [
  ['a field is added', fields({b: TEXT}), fields({b: TEXT, c: TEXT}), {b: 'x'}, [], []],
  ['a field goes', fields({b: TEXT, c: TEXT}), fields({b: TEXT}), {c: 'x'}, ['spec.a.c'], ['spec.a.c']],
  ['an unused field goes', fields({b: TEXT, c: TEXT}), fields({b: TEXT}), {b: 'x'}, ['spec.a.c'], []],
  ['a field with its default goes', fields({c: {...TEXT, default: 'x'}}), fields({}), {c: 'x'}, ['spec.a.c'], []],
  [
    'a field with another value goes',
    fields({c: {...TEXT, default: 'x'}}),
    fields({}),
    {c: 'y'},
    ['spec.a.c'],
    ['spec.a.c'],
  ],
  [
    "an item's field goes",
    listOf(fields({b: TEXT})),
    listOf(fields({})),
    [{}, {b: 'x'}],
    ['spec.a[].b'],
    ['spec.a[].b'],
  ],
  ["an entry's field goes", mapOf(fields({b: TEXT})), mapOf(fields({})), {k: {b: 'x'}}, ['spec.a.*.b'], ['spec.a.*.b']],
  ['free-form values get a schema', FREE, fields({b: TEXT}), {b: 'x', c: 'x'}, ['spec.a.*'], ['spec.a.*']],
  ['free-form values fit their new schema', FREE, fields({b: TEXT}), {b: 'x'}, ['spec.a.*'], []],
  ['fields become free-form', fields({b: fields({c: TEXT})}), FREE, {b: {c: 'x'}}, [], []],
  ['an object becomes text', fields({b: TEXT}), TEXT, {b: 'x'}, ['spec.a.b'], ['spec.a.b']],
  ['a choice goes', {...TEXT, enum: ['x', 'y']}, {...TEXT, enum: ['x']}, 'y', ['spec.a = y'], []],
])
  test(title, (t) => {
    const {schemas} = lossesBetween(definition({v1: {a: from}}), definition({v1: {a: to}}));
    t.deepEqual(
      schemas.flatMap(({fields, choices}) => [...fields, ...choices]),
      lost,
    );
    t.deepEqual(
      schemas.flatMap((loss) => fieldsPruned({kind: 'Queue', spec: {a: value}}, loss)),
      pruned,
    );
  });

test('a version goes when it is dropped or no longer served', (t) => {
  const [before, after] = [definition({v1: {}, v2: {}, v3: {}}), definition({v2: {}, v3: {}})];
  after.spec.versions[0].served = false;
  t.deepEqual(lossesBetween(before, after).versions, ['v1', 'v2']);
});

test('storing in a version with fewer fields loses the others', (t) => {
  const [before, after] = [definition({v1: {}, v2: {a: TEXT}}), definition({v2: {a: TEXT}, v1: {}})];
  t.like(lossesOfStorage(before, after), [{version: 'v2', fields: ['spec.a']}]);
  t.deepEqual(lossesOfStorage(after, before), []);
});
