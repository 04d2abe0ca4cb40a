import test from 'ava';
import {KindSchema} from '../../../objects/kind-schema.ts';
import {applyMergePatch} from '../../../objects/merge-patch.ts';
import {withDrift} from './drift.ts';
import {editsOf} from './edits.ts';
import {emptyRecord} from './record.ts';
import {recordOfAnswer, revise} from './revise.ts';

const items = {'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name']};
const schema = new KindSchema({properties: {spec: {properties: {items}}}}, {});
const target = {api: {apiVersion: 'example.com/v1', kind: 'Queue'}, schema};
const named = (...names) => ({items: names.map((name) => ({name}))});
const deleting = (...names) => ({items: names.map((name) => ({name, $patch: 'delete'}))});

/** The server gives a probe a period. */
const answer = (object) =>
  object.spec?.probe ? applyMergePatch(object, {spec: {probe: {period: object.spec.probe.period ?? 10}}}) : object;

/** Each step is a patch of `spec`, or another's merge patch of it. */
function run(spec, steps) {
  let [live, record] = [{metadata: {uid: 'one'}, spec}, emptyRecord('key')];
  for (const {other, patch, planned, restore = true} of steps) {
    if (other) live = applyMergePatch(live, {spec: other});
    if (!patch) continue;
    const edits = editsOf({spec: patch}, target).filter(({at}) => at.length > 1);
    const revision = revise(live, {edits, restore, planned: planned && {spec: planned}}, record);
    live = answer(revision.object);
    record = recordOfAnswer(revision, live, target);
  }
  return {live, record};
}

const destroy = {patch: {}};

for (const [title, spec, steps, expected = spec] of [
  [
    'the first value comes back after several edits',
    {a: 1},
    [{patch: {a: 2}}, {patch: {a: null}}, {patch: {a: 3}}, destroy],
  ],
  ['a newer value stays', {a: 1}, [{patch: {a: 2}}, {other: {a: 3}}, destroy], {a: 3}],
  ['an overwritten newer value comes back', {a: 1}, [{patch: {a: 2}}, {other: {a: 3}, patch: {a: 2}}, destroy], {a: 3}],
  ['restore = false leaves all', {a: 1}, [{patch: {a: 2, b: 3}}, {patch: {}, restore: false}], {a: 2, b: 3}],
  [
    'what a patch made and then removed without restore does not come back',
    {},
    [{patch: {probe: {port: 1}}}, {patch: {probe: null}, restore: false}, destroy],
  ],
  [
    'a removal that becomes an edit without restore brings nothing back',
    {a: {b: 1, c: 2}},
    [{patch: {a: null}}, {patch: {a: {b: 3}}, restore: false}, destroy],
    {},
  ],
  ['an object that was made goes with its defaults', {}, [{patch: {probe: {port: 1}}}, destroy]],
  [
    'an object that was made stays for what others put in',
    {},
    [{patch: {a: {b: 1}}}, {other: {a: {c: 2}}}, destroy],
    {a: {c: 2}},
  ],
  ['an empty object that was there stays', {a: {}}, [{patch: {a: {b: 1}}}, destroy]],
  [
    'an object that was made and then removed does not come back',
    {},
    [{patch: {probe: {port: 1}}}, {patch: {probe: null}}, destroy],
  ],
  [
    'a removal that becomes an edit brings the rest back',
    {a: {b: 1, c: 2}},
    [{patch: {a: null}}, {patch: {a: {b: 3}}}],
    {a: {b: 3, c: 2}},
  ],
  ['removed items come back in their places', named('a', 'b', 'c', 'd'), [{patch: deleting('c', 'a')}, destroy]],
  ['an item with only its key goes if it was added', named('a'), [{patch: named('a', 'b')}, destroy]],
  [
    'an item that its owner removed is not made again',
    {items: [{name: 'a', b: 1}]},
    [{patch: {items: [{name: 'a', b: null}]}}, {other: {items: []}}, destroy],
    {items: []},
  ],
  [
    'an update leaves a value that was written after its plan',
    {},
    [{patch: {a: 1, b: 1}}, {other: {a: 5}, planned: {a: 1, b: 1}, patch: {a: 1, b: 2}}],
    {a: 5, b: 2},
  ],
  [
    'an ignored null is no removal',
    {},
    [{patch: {a: 1}}, {other: {a: 5}, planned: {a: null}, patch: {a: null, b: 2}}],
    {a: 5, b: 2},
  ],
]) {
  test(title, (t) => t.deepEqual(run(spec, steps).live.spec, expected));
}

for (const [title, patch, other, expected] of [
  ['another value', {a: 2}, {a: 3}, {a: 3}],
  ['a removed value', {a: 2}, {a: null}, {a: null}],
  ['a value that is back', {a: null}, {a: 1}, {a: 1}],
  ['an item that is back', deleting('a'), named('a'), {items: [{name: 'a', $patch: null}]}],
  ['no other spelling', {a: '720h'}, {a: '720h0m0s'}, {a: '720h'}],
]) {
  test(`drift shows ${title}`, (t) => {
    const {live, record} = run({a: 1, ...named('a')}, [{patch}, {other}]);
    t.deepEqual(
      withDrift({spec: patch}, record, live, (_, value) => value),
      {spec: expected},
    );
  });
}
