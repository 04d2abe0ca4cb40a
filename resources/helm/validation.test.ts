import test from 'ava';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {releaseBlock} from './schema.ts';
import {validateRelease} from './validation.ts';

function errorsOf(given: State): string[] {
  const diagnostics = new Diagnostics();
  validateRelease({...blockFromJson({name: 'web', chart: './web'}, releaseBlock), ...given}, diagnostics);
  return diagnostics.all.map(({detail}) => detail);
}

test('values at their limits pass, and so do unknown ones', (t) => {
  t.deepEqual(errorsOf({name: `a.${'b'.repeat(51)}`, timeout: 0, max_history: 0, timeouts: {create: '1h30m'}}), []);
  t.deepEqual(errorsOf({name: UNKNOWN, namespace: UNKNOWN, timeout: UNKNOWN}), []);
});

for (const [given, expected] of [
  [{name: 'a'.repeat(54)}, /^name must be at most 53 /],
  [{name: 'a_b'}, /^name must be /],
  [{namespace: 'a.b'}, /^namespace must be at most 63 /],
  [{chart: ' '}, /^chart must be /],
  [{timeout: -1}, /^timeout must be a whole number of seconds/],
  [{max_history: 1.5}, /^max_history must be /],
  [{set_wo_revision: 0}, /^set_wo_revision must be a whole number from 1/],
  [{timeouts: {read: '5'}}, /^timeouts\.read must be a duration/],
  [{set_wo: [{name: 'a', value: 'b', type: 'literal'}]}, /^set_wo\[0\]\.type must be one of auto, string\./],
] as [State, RegExp][]) {
  test(`${JSON.stringify(given)} is refused`, (t) => {
    const errors = errorsOf(given);
    t.is(errors.length, 1);
    t.regex(errors.join(), expected);
  });
}
