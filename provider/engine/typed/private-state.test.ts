import test from 'ava';
import {recall, remember} from './private-state.ts';

test('an apply that configured nothing is told from no apply at all', (t) => {
  for (const memory of [{configured: []}, {}, {imported: true, foreign: ['a']}, {configured: ['b'], edited: {c: 'd'}}])
    t.deepEqual(recall(remember(memory)), memory);
});

test('the usual memory is the shortest JSON that the incumbent accepts', (t) => {
  t.is(String(remember({configured: [], admitted: {}, foreign: []})), `{"bowline/v1":"${btoa('{}')}"}`);
});
