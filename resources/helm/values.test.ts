import test from 'ava';
import {UNKNOWN} from '../../provider/terraform/value.ts';
import {valuesOf} from './values.ts';

const setting = (names: string, value: string) => [...names].map((name) => ({name, value}));

test('each argument wins over those before it', (t) => {
  const given = valuesOf({
    values: ['{a: first, b: first}', null, '{b: values, c: values}'],
    set: setting('cdef', 'set'),
    set_list: [...'def'].map((name) => ({name, value: ['x', null, '2']})),
    set_sensitive: setting('ef', 'sensitive'),
    set_wo: setting('f', 'written'),
  });
  t.deepEqual(given?.values.tree, {a: 'first', b: 'values', c: 'set', d: ['x', 2], e: 'sensitive', f: 'written'});
  t.deepEqual({...given?.secondValues.tree, f: 'written'}, given?.values.tree);
  t.not(given?.secondValues.tree.f, 'written');
});

test('a write-only value that was sent stays, even while the new one is unknown', (t) => {
  const config = {set_wo: [{name: 'old', value: UNKNOWN}, ...setting('n', 'new')]};
  t.is(valuesOf(config), undefined);
  t.deepEqual(valuesOf(config, {prior: {}, tree: {old: 'sent', n: 'plain'}, paths: {old: [['old']]}})?.values.tree, {
    old: 'sent',
    n: 'new',
  });
});

for (const name of ['values', 'set', 'set_list', 'set_sensitive', 'set_wo', 'values_wo']) {
  test(`values are unknown while ${name} is`, (t) =>
    t.deepEqual([valuesOf({[name]: UNKNOWN}), valuesOf({[name]: [UNKNOWN]})], [undefined, undefined]));
}

for (const [revision, expected] of [
  [1, {a: {b: 'sent', c: 'plain'}}],
  [2, {a: {b: 'new', c: 'plain'}, d: 'new'}],
])
  test(`write-only documents are ${revision === 1 ? 'kept' : 'sent anew'} at revision ${revision}`, (t) => {
    const config = {
      values: ['a: {b: plain, c: plain}'],
      values_wo: ['{a: {b: new}, d: new}'],
      values_wo_revision: revision,
    };
    const sent = {prior: {values_wo_revision: 1}, tree: {a: {b: 'sent'}}, paths: {'': [['a', 'b']]}};
    t.deepEqual(valuesOf(config, sent)?.values.tree, expected);
  });
