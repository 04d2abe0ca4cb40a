import test from 'ava';
import fc from 'fast-check';
import {podSpec} from '../../../resources/shared/pod/spec.ts';
import deployment from '../../../resources/apps/deployment.ts';
import {merge} from './merge.ts';
import {applyMergePatch, mergePatch} from '../../objects/merge-patch.ts';

const env = (names) => ({containers: [{name: 'app', env: [...names].map((name) => ({name}))}]});
const names = (spec) => (spec.containers[0].env ?? []).map(({name}) => name).join('');

for (const [title, base, next, live, expected] of [
  ['a foreign item stays in front', 'AB', 'BA', 'XAB', 'XBA'],
  ['a foreign item stays at the end', 'ABC', 'CABD', 'ABCX', 'CABDX'],
  ['a foreign item stays in the middle', 'ABC', 'AC', 'AXBC', 'AXC'],
  ['an item that another writer added first is not doubled', 'A', 'AX', 'XA', 'AX'],
  ['one of two items with the same key goes', 'AAB', 'AB', 'AAB', 'AB'],
  ['an unchanged item that admission removed stays away', 'AB', 'ABC', 'B', 'BC'],
]) {
  test(title, (t) => t.is(names(merge(podSpec, env(base), env(next), env(live))), expected));
}

for (const [title, base, next, live, expected] of [
  [
    'what did not change keeps its live value',
    {spec: {replicas: 2}},
    {spec: {replicas: 2, paused: true}},
    {spec: {replicas: 9}},
    {spec: {paused: true}},
  ],
  [
    'a field that nobody declared survives',
    {spec: {paused: true}},
    {spec: {}},
    {spec: {paused: true, future: 1}},
    {spec: {paused: null}},
  ],
  [
    'a selector is written whole',
    {spec: {selector: {matchLabels: {a: '1'}}}},
    {spec: {selector: {matchLabels: {a: '2'}}}},
    {spec: {selector: {matchLabels: {a: '1', b: '1'}}}},
    {spec: {selector: {matchLabels: {a: '2', b: null}}}},
  ],
  [
    "another writer's finalizer is never removed",
    {metadata: {finalizers: ['ours']}},
    {metadata: {}},
    {metadata: {finalizers: ['theirs', 'ours']}},
    {metadata: {finalizers: ['theirs']}},
  ],
  [
    'a strategy takes its dependent block with it',
    {spec: {}},
    {spec: {strategy: {type: 'Recreate'}}},
    {spec: {strategy: {type: 'RollingUpdate', rollingUpdate: {maxSurge: 1}}}},
    {spec: {strategy: {type: 'Recreate', rollingUpdate: null}}},
  ],
]) {
  test(title, (t) => t.deepEqual(mergePatch(live, merge(deployment.shape, base, next, live)), expected));
}

test('a new block comes without the empty blocks in it that mean nothing', (t) => {
  const nodeAffinity = {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 9, preference: {}}]};
  t.deepEqual(merge(podSpec, {}, {affinity: {nodeAffinity, podAffinity: {}}}, {}), {affinity: {nodeAffinity}});
});

test('whatever changes, our items end up as configured and foreign ones survive in their order', (t) => {
  const ours = fc.shuffledSubarray([...'ABCDEF']);
  const insertions = fc.array(fc.nat(6), {maxLength: 3});
  fc.assert(
    fc.property(ours, ours, insertions, (base, next, positions) => {
      const live = positions.reduce((items, position, i) => items.toSpliced(position, 0, 'xyz'[i]), base);
      const merged = names(merge(podSpec, env(base), env(next), env(live)));
      t.is(merged.replace(/[a-z]/g, ''), next.join(''));
      t.is(merged.replace(/[A-Z]/g, ''), live.join('').replace(/[A-Z]/g, ''));
    }),
    {seed: 3, numRuns: 300},
  );
});

test('a patch turns the one object into the other', (t) => {
  const {object} = fc.letrec((tie) => ({
    object: fc.dictionary(
      fc.constantFrom('a', 'b', '__proto__'),
      fc.oneof({maxDepth: 3}, fc.nat(2), fc.array(fc.nat(2)), tie('object')),
      {noNullPrototype: true},
    ),
  }));
  fc.assert(
    fc.property(object, object, (from, to) => void t.deepEqual(applyMergePatch(from, mergePatch(from, to)), to)),
    {seed: 4},
  );
});
