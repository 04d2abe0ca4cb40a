import test from 'ava';
import {PENDING} from '../terraform/dynamic.ts';
import {fixedByRule} from './transition-rules.ts';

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
    users: {'x-kubernetes-list-map-keys': ['name'], items: {properties: {role: fixed()}}},
  },
});

const broken = (was, is, live = was) => fixedByRule({was, is, live}, schema).map((path) => path.join('.'));

for (const [title, was, is, expected, live] of [
  ['a fixed field changes', {engine: 'a'}, {engine: 'b'}, ['engine']],
  ['it is set for the first time', {}, {engine: 'b'}, []],
  ['it is removed', {engine: 'a'}, {}, []],
  ['it becomes unknown', {engine: 'a'}, {engine: PENDING}, ['engine']],
  ['it catches up with the object', {engine: 'a'}, {engine: 'b'}, [], {engine: 'b'}],
  ['its removal brings the default', {tier: 'gold'}, {}, ['tier']],
  ['its default is spelled out', {}, {tier: 'basic'}, [], {tier: 'basic'}],
  ['a rule on the parent names it', {zone: 'a', disk: {kind: 'a'}}, {zone: 'a', disk: {kind: 'b'}}, ['disk.kind']],
  ['a rule that spares an unset field', {late: {id: 1}}, {late: {id: 2}}, ['late.id']],
  ['a rule of another sort', {size: 2, either: 'none'}, {size: 1, either: 'b'}, []],
  ['a fixed object changes', {network: {name: 'a'}}, {network: {name: 'a', peer: 'b'}}, ['network']],
  ['it gains only a default', {network: {name: 'a'}}, {network: {name: 'a', mode: 'open'}}, []],
  ['it is unknown as a whole', {network: {name: 'a'}}, {network: PENDING}, []],
  ['an item changes', {users: [{name: 'a', role: 'x'}]}, {users: [{name: 'a', role: 'y'}]}, ['users']],
  ['another item takes its place', {users: [{name: 'a', role: 'x'}]}, {users: [{name: 'b', role: 'y'}]}, []],
]) {
  test(title, (t) => t.deepEqual(broken(was, is, live), expected));
}
