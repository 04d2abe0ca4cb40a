import test from 'ava';
import {sameValue, type State} from '../../provider/terraform/value.ts';
import {plainly, respelled, withoutIdleChanges} from './spelling.ts';

const [A, B] = [
  {name: 'a', value: '1'},
  {name: 'b', value: '2'},
];
const KEYRING = '/home/a/.gnupg/pubring.gpg';

const CASES: [stored: State, config: State, isSame: boolean][] = [
  [{repository: '', values: [], devel: false}, {}, true],
  [{values: [null]}, {values: ['']}, true],
  [{postrender: {binary_path: 'a', args: []}}, {postrender: {binary_path: 'a', args: null}}, true],
  [{set_sensitive: [{name: 'a', value: 'b', type: ''}]}, {set_sensitive: [{name: 'a', value: 'b', type: null}]}, true],
  [{version: 'v1.2.3'}, {version: '1.2.3', devel: true}, true],
  [{version: '1.2.3'}, {version: '1.2.4'}, false],
  [{set: [A, B]}, {set: [B, A]}, true],
  [{set: [A, {...B, name: 'a'}]}, {set: [{...B, name: 'a'}, A]}, false],
  [{}, {devel: true}, false],
  [{}, {keyring: 'a'}, true],
  [{verify: true, keyring: KEYRING}, {verify: true}, true],
  [{verify: true, keyring: KEYRING}, {verify: true, keyring: 'a'}, false],
  [{}, {sensitive_fields: []}, false],
];

for (const [stored, config, isSame] of CASES)
  test(`${JSON.stringify(stored)} to ${JSON.stringify(config)} is ${isSame ? 'no' : 'a'} change`, (t) =>
    void t.is(sameValue(withoutIdleChanges(plainly(stored), plainly(config)), plainly(config)), isSame));

test('a release waits for no custom object unless it is told to', (t) => {
  t.deepEqual(
    [{}, {wait_for_custom_objects: true}].map((it) => plainly(it).wait_for_custom_objects),
    [false, true],
  );
});

test('after a rollback, each argument has the spelling of the state that it came from', (t) => {
  const [planned, prior] = [
    {repository: '', values: ['a: 2']},
    {repository: null, values: []},
  ];
  t.like(respelled(plainly(prior), [planned, prior]), {repository: '', values: [], wait_for_custom_objects: undefined});
});
