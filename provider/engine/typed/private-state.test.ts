import test from 'ava';
import {decodePrivateState, encodePrivateState} from './private-state.ts';

test('an apply that configured nothing is told from no apply at all', (t) => {
  for (const privateState of [
    {configured: []},
    {},
    {imported: true, foreign: ['a']},
    {configured: ['b'], edited: {c: 'd'}},
  ])
    t.deepEqual(decodePrivateState(encodePrivateState(privateState)), privateState);
});

test('the usual privateState is the shortest JSON that the incumbent accepts', (t) => {
  t.is(String(encodePrivateState({configured: [], admitted: {}, foreign: []})), `{"bowline/v1":"${btoa('{}')}"}`);
});
