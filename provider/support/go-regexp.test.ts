import test from 'ava';
import {goRegExp} from './go-regexp.ts';

test("Go's own syntax means what it does in Go", (t) => {
  for (const [pattern, matching, other] of [
    ['(?i)^cost/', 'COST/centre', 'a/cost/'],
    ['\\Aa.b\\z', 'a-b', 'a-bc'],
    ['^[[:digit:]]+$', '123', ':]'],
    ['\\Qa.b\\E', 'xa.b', 'a-b'],
    ['(?P<name>a)\\-b', 'a-b', 'ab'],
  ]) {
    t.deepEqual([goRegExp(pattern).test(matching), goRegExp(pattern).test(other)], [true, false], pattern);
  }
  t.is(goRegExp('('), undefined);
});
