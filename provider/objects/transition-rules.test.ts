import test from 'ava';
import {UNKNOWN} from '../support/json.ts';
import {celImmutableChanges} from './transition-rules.ts';

const ruled = (rule, more = {}) => ({'x-kubernetes-validations': [{rule}], ...more});
const fixed = (more) => ruled('self == oldSelf', more);
const schema = ruled('self.zone == oldSelf.zone && oldSelf.disk.kind == self.disk.kind', {
  type: 'object',
  properties: {
    engine: fixed(),
    tier: fixed({default: 'basic'}),
    size: ruled('self >= oldSelf'),
    either: ruled('self == oldSelf || oldSelf == "none"'),
    late: ruled('!has(oldSelf.id) || self.id == oldSelf.id'),
    network: fixed({type: 'object', properties: {name: {}, mode: {default: 'open'}, peer: {}}}),
    pinned: ruled('!has(self.pinned) || self.size == oldSelf.size'),
    zones: fixed({'x-kubernetes-list-type': 'set'}),
    users: {'x-kubernetes-list-map-keys': ['name'], items: {properties: {role: fixed()}}},
  },
});

/** A change that only the server can judge is marked with a question mark. */
const broken = (before, after, live = before) =>
  celImmutableChanges({before, after, live}, schema).map(
    ({path, reason}) => path.join('.') + (reason === true ? '' : '?'),
  );

for (const [title, was, is, expected, live] of [
  ['a fixed field changes', {engine: 'a'}, {engine: 'b'}, ['engine']],
  ['it is set for the first time', {}, {engine: 'b'}, []],
  ['it is removed', {engine: 'a'}, {}, []],
  ['it becomes unknown', {engine: 'a'}, {engine: UNKNOWN}, ['engine']],
  ['it catches up with the object', {engine: 'a'}, {engine: 'b'}, [], {engine: 'b'}],
  ['its removal brings the default', {tier: 'gold'}, {}, ['tier']],
  ['its default is spelled out', {}, {tier: 'basic'}, [], {tier: 'basic'}],
  ['a rule on the parent names it', {zone: 'a', disk: {kind: 'a'}}, {zone: 'a', disk: {kind: 'b'}}, ['disk.kind']],
  ['a rule that spares an unset field', {late: {id: 1}}, {late: {id: 2}}, ['late.id']],
  ['a rule of another sort', {size: 2}, {size: 1}, []],
  ['a rule with a way out', {either: 'none'}, {either: 'b'}, ['either?']],
  ['a rule that holds only beside another field', {pinned: {size: 1}}, {pinned: {size: 2}}, ['pinned.size?']],
  ['a set in another order', {zones: ['a', 'b']}, {zones: ['b', 'a']}, []],
  ['a set with another member', {zones: ['a', 'b']}, {zones: ['b', 'c']}, ['zones']],
  ['a fixed object changes', {network: {name: 'a'}}, {network: {name: 'a', peer: 'b'}}, ['network']],
  ['it gains only a default', {network: {name: 'a'}}, {network: {name: 'a', mode: 'open'}}, []],
  ['it is unknown as a whole', {network: {name: 'a'}}, {network: UNKNOWN}, ['network']],
  ['an item changes', {users: [{name: 'a', role: 'x'}]}, {users: [{name: 'a', role: 'y'}]}, ['users.0.role']],
  ['another item takes its place', {users: [{name: 'a', role: 'x'}]}, {users: [{name: 'b', role: 'y'}]}, []],
]) {
  test(title, (t) => t.deepEqual(broken(was, is, live), expected));
}
