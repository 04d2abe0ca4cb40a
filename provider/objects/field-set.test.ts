import test from 'ava';
import {union} from './field-set.ts';

const enabled = {'f:enabled': {}};

for (const [title, a, b, expected] of [
  ['other fields', {'f:a': {}}, {'f:b': {}}, {'f:a': {}, 'f:b': {}}],
  ['the same leaf', {'f:tls': {}}, {'f:tls': {}}, {'f:tls': {}}],
  ['two fields of a map', {'f:tls': enabled}, {'f:tls': {'f:key': {}}}, {'f:tls': {...enabled, 'f:key': {}}}],
  ['a map and a field in it', {'f:tls': {}}, {'f:tls': enabled}, {'f:tls': {'.': {}, ...enabled}}],
  ['nothing and a field', {}, {'f:tls': enabled}, {'f:tls': enabled}],
]) {
  test(`the union of ${title}`, (t) => {
    t.deepEqual(union(a, b), expected);
    t.deepEqual(union(b, a), expected);
  });
}
