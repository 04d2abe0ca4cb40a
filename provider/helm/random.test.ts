import test from 'ava';
import {UNKNOWN, type Json} from '../support/json.ts';
import {agreed, fits, lookalike} from './random.ts';

const renders: [title: string, a: Json, b: Json, expected: Json][] = [
  ['the same', {a: [1]}, {a: [1]}, {a: [1]}],
  ['one value', {a: ['x', 'y'], b: 1}, {a: ['x', 'z'], b: 1}, {a: ['x', UNKNOWN], b: 1}],
  ['the length of a list', {a: [1], b: 1}, {a: [1, 2], b: 1}, {a: UNKNOWN, b: 1}],
  ['a key', {a: {x: 1}, b: 1}, {a: {y: 1}, b: 1}, {a: UNKNOWN, b: 1}],
];
for (const [title, a, b, expected] of renders) {
  test(`two renders that differ in ${title}`, (t) => {
    t.deepEqual(agreed(a, b), expected);
    t.true(fits(a, expected) && fits(b, expected));
  });
}

test('a change beside a random value does not fit', (t) => {
  t.true(fits({key: 'drawn', tag: '1'}, {key: UNKNOWN, tag: '1'}));
  t.false(fits({key: 'drawn', tag: '2'}, {key: UNKNOWN, tag: '1'}));
  t.false(fits({key: 'drawn'}, {key: UNKNOWN, tag: '1'}));
});

test('a lookalike differs, and keeps the form', (t) => {
  t.deepEqual(['f9-Zz', '000', 19, 0, true].map(lookalike), ['a1-Gg', '000x', 21, 1, true]);
});
