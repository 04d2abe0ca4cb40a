import test from 'ava';
import {validate} from '../../../provider/schema/validate.ts';
import {Diagnostics} from '../../../provider/terraform/diagnostics.ts';
import {volume} from './volume.ts';

const two = [{name: 'a'}, {name: 'b'}];
const projected = {sources: [{secret: two, config_map: two}]};

for (const [title, blocks, expected] of [
  ['several projections in one source are all used', [projected], []],
  ['a second projected block is not', [projected, projected], ['Only the first block is used']],
]) {
  test(title, (t) => {
    const diagnostics = new Diagnostics();
    validate(volume, {name: 'keys', projected: blocks}, diagnostics);
    t.deepEqual(
      diagnostics.all.map(({summary}) => summary),
      expected,
    );
  });
}
