import test from 'ava';
import {decodeFirstDocument} from './decode.ts';
import {plainScalar} from './scalars.ts';

for (const [yaml, expected] of [
  [String.raw`a: "it\'s \'so\'" # note`, {a: "it's 'so'"}],
  [String.raw`{"k\'": ["\'", b], c: &x !!str "\'", d: *x}`, {"k'": ["'", 'b'], c: "'", d: "'"}],
  [`a:\n  # "\\'\n  "one\\'\n  two"\nb: 1`, {a: "one' two", b: 1}],
  [`a:\n"b\\'": 1`, {a: null, "b'": 1}],
  [String.raw`a: "\\'"`, {a: String.raw`\'`}],
  [String.raw`a: say "\'"`, {a: String.raw`say "\'"`}],
  [String.raw`a: '"\''"'`, {a: String.raw`"\'"`}],
  [`a: |\n  "\\'"\n`, {a: `"\\'"\n`}],
]) {
  test(`a backslash before an apostrophe in ${JSON.stringify(yaml)}`, (t) =>
    t.deepEqual(decodeFirstDocument(yaml, plainScalar), expected));
}
