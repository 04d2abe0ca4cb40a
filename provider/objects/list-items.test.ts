import test from 'ava';
import {pairByKey} from './list-items.ts';

const port = (number, protocol = undefined) => ({port: number, protocol});

for (const [name, keys, from, to, expected] of [
  ['moved items', ['name'], [{name: 'a'}, {name: 'b'}], [{name: 'b'}, {name: 'a'}], [1, 0]],
  ['a missing item', ['name'], [{name: 'a'}], [{name: 'b'}], [undefined]],
  [
    'a repeated key, in order',
    ['name'],
    [{name: 'a'}, {name: 'a'}, {name: 'a'}],
    [{name: 'a'}, {name: 'a'}],
    [0, 1, undefined],
  ],
  [
    'a key field left to its default',
    ['port', 'protocol'],
    [port(53, 'UDP'), port(53)],
    [port(53, 'UDP'), port(53, 'TCP')],
    [0, 1],
  ],
  [
    'a whole key before a part of one',
    ['port', 'protocol'],
    [port(53), port(53, 'UDP')],
    [port(53, 'UDP'), port(53, 'TCP')],
    [1, 0],
  ],
  [
    'a repeated key that only the later item spells out, in order',
    ['port', 'protocol'],
    [port(9), port(9, 'TCP')],
    [port(9, 'TCP'), port(9, 'TCP')],
    [0, 1],
  ],
  ['a number spelled as text', ['port'], [port('80')], [port(80)], [0]],
  ['members of a set', [], ['b', 'c'], ['a', 'b'], [1, undefined]],
]) {
  test(`pairs ${name}`, (t) => t.deepEqual(pairByKey(keys, from, to), expected));
}
