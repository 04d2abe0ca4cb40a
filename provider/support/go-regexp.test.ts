import {runInNewContext} from 'node:vm';
import test from 'ava';
import {bundleProvider} from '../../scripts/build/bundle.ts';
import {goRegExp} from './go-regexp.ts';

for (const [what, pattern, matching, other] of [
  ['a match anywhere', 'google', 'cloud.google.com/neg', 'example.com'],
  ['a leading flag', '(?i)^cost/', 'COST/centre', 'a/cost/'],
  ['a later flag', '^a(?i)b', 'aB', 'AB'],
  ['a flag group', '(?i:OWNER)s$', 'owners', 'ownerS'],
  ['a cleared flag', '(?i)a(?-i)b', 'Ab', 'AB'],
  ['the ungreedy flag', '(?U)^a+$', 'aa', 'ab'],
  ['the ends of the text', '\\Aa.b\\z', 'a-b', 'a-bc'],
  ['the ends of a line', '(?m)^b$', 'a\nb', 'a\rb'],
  ['a POSIX class', '^[[:digit:]]+$', '123', ':]'],
  ['a rarer POSIX class', '^[[:graph:]]+$', 'a/b', 'a b'],
  ['a negated POSIX class', '^[[:^alpha:]]$', '1', 'a'],
  ['a bracket that opens a class', '^[]a]$', ']', 'b'],
  ['a Unicode class of one letter', '^\\pL+$', 'Ünï', 'p1'],
  ['a script', '^\\p{Greek}+$', 'αβ', 'ab'],
  ['a Unicode class beside an escaped hyphen', '^\\p{Lu}\\-$', 'Ä-', 'ä-'],
  ['a code point', '^\\x{1F600}$', '😀', 'x'],
  ['a dot as one code point', '^.$', '😀', 'ab'],
  ['a dot that stops only at a line feed', '^a.b$', 'a\rb', 'a\nb'],
  ['white space as ASCII', '\\s', ' ', '\u00a0'],
  ['the bell', '\\a', '\x07', 'a'],
  ['quoted text', '\\Qa.b\\E', 'xa.b', 'a-b'],
  ['a named group', '(?P<name>a)\\-b', 'a-b', 'ab'],
]) {
  test(`${pattern} has ${what}`, (t) => {
    const compiled = goRegExp(pattern);
    t.deepEqual([compiled.test(matching), compiled.test(other), compiled.test(matching)], [true, false, true]);
  });
}

for (const pattern of ['(', '*', '[b-a]', 'a(?=b)', '(?<!a)b', '(a)\\1', '\\y', '[[:nothing:]]', 'a{1001}']) {
  test(`${pattern} is refused`, (t) => t.is(goRegExp(pattern), undefined));
}

test('the bundle holds the library, and evaluates it only for the first pattern', async (t) => {
  const bundle = await bundleProvider('provider/support/go-regexp.ts');
  // The library's errors extend Error, which shows when it is evaluated.
  let evaluated = false;
  const module = {};
  runInNewContext(bundle, {
    module,
    get Error() {
      evaluated = true;
      return Error;
    },
  });
  t.false(evaluated);
  t.true(module.exports.goRegExp('(?i:A)').test('a'));
  t.true(evaluated);
});
