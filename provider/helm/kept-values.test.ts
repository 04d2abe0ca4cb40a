import test from 'ava';
import {keepingAgreed} from './kept-values.ts';

for (const [title, stored, live, rendered, repaired] of [
  ['a value that the chart takes from the cluster stays', {a: 'old'}, {a: 'new'}, {a: 'new'}, {a: 'new'}],
  ['an edit is undone', {a: 'old'}, {a: 'edited'}, {a: 'old'}, {a: 'old'}],
  ['a random value is not drawn again', {a: 'old'}, {a: 'edited'}, {a: 'drawn'}, {a: 'old'}],
  ['what only a new render changes waits for a revision', {a: 'old'}, {a: 'old'}, {a: 'new'}, {a: 'old'}],
  ['each key is judged alone', {a: 1, b: 1}, {a: 2, b: 2}, {a: 2, b: 1}, {a: 2, b: 1}],
  ['each item is judged alone', [1, 1], [2, 2], [2, 1], [2, 1]],
  ['a key that both have dropped stays away', {a: 1, b: 1}, {b: 2}, {b: 1}, {b: 1}],
  ['a list that has lost an item comes back', [1, 2], [1], [1, 2], [1, 2]],
])
  test(`in a repair, ${title}`, (t) => t.deepEqual(keepingAgreed(stored, live, rendered), repaired));
