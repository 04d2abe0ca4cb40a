import test from 'ava';
import {deletesOn, hooksFor} from './hooks.ts';
import type {Hook} from './record.ts';

const hook = (name: string, more: Partial<Hook> = {}): Hook => ({
  name,
  kind: 'Job',
  path: '',
  manifest: '',
  events: ['pre-install'],
  ...more,
});

test('the hooks of an event run by weight, and then by name', (t) => {
  const hooks = [
    hook('b'),
    hook('late', {weight: 10}),
    hook('a'),
    hook('z', {weight: -1}),
    hook('test', {events: ['test']}),
    hook('two', {weight: 2}),
  ];
  t.deepEqual(
    hooksFor(hooks, 'pre-install').map(({name}) => name),
    ['z', 'a', 'b', 'two', 'late'],
  );
});

const policies: [title: string, hook: Hook, expected: string[]][] = [
  ['without a policy', hook('a'), ['before-hook-creation']],
  ['with a policy', hook('a', {delete_policies: ['hook-failed']}), ['hook-failed']],
  ['that is a CRD', hook('a', {kind: 'CustomResourceDefinition', delete_policies: ['hook-succeeded']}), []],
];
for (const [title, given, expected] of policies) {
  test(`when a hook ${title} is deleted`, (t) =>
    t.deepEqual<string[], string[]>(
      (['before-hook-creation', 'hook-succeeded', 'hook-failed'] as const).filter((policy) => deletesOn(given, policy)),
      expected,
    ));
}
