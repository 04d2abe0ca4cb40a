import test from 'ava';
import {expression, labeller, quote} from './hcl.ts';

test('templates, quotes and control characters stay text', (t) => {
  t.is(quote('${a} %{b} $c'), '"$${a} %%{b} $c"');
  t.is(quote('$${a}'), '"\\u0024$${a}"');
  t.is(quote('"\\\n\0'), '"\\"\\\\\\n\\u0000"');
});

test('keys that HCL would read as something else are quoted', (t) => {
  t.is(expression({for: 1, 'a-b': [true], c: {}}), '{\n  "for" = 1\n  "a-b" = [true]\n  c     = {}\n}');
});

test('labels are valid and distinct', (t) => {
  t.deepEqual(['a.b', 'a-b', 'a_b_2', '1:x'].map(labeller()), ['a_b', 'a_b_2', 'a_b_2_2', '_1_x']);
});
