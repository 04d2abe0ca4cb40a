import test from 'ava';
import {digest} from '../../support/digest.ts';
import {entriesToRestore, recordDisplaced, returnedToOwners} from './displaced.ts';

const US = 'Terraform';
const operationOf = (manager) => (manager === US ? 'Apply' : 'Update');
const owner = (manager) => ({manager, operation: operationOf(manager)});
const owning = (manager, ...keys) => ({
  ...owner(manager),
  apiVersion: 'v1',
  fieldsType: 'FieldsV1',
  fieldsV1: {'f:data': Object.fromEntries(keys.map((key) => [`f:${key}`, {}]))},
});
const object = (data, ...managedFields) => ({apiVersion: 'v1', metadata: {managedFields}, data});
const live = (mode, ...managers) => object(mode ? {mode} : {}, ...managers.map((name) => owning(name, 'mode')));
const entries = (mode?) => [{path: ['data'], entries: mode ? {mode} : {}}];
const record = (value, manager, wrote) => ({
  'data[mode]': {value, owner: manager && owner(manager), wrote: digest(wrote)},
});
const first = record('theirs', 'helm', 'ours');

for (const [title, before, found, after, earlier, expected] of [
  ['a new key displaces nothing', undefined, live(undefined), 'ours', {}, {}],
  ["another's value is kept with its owner", undefined, live('theirs', 'helm'), 'ours', {}, first],
  ["nobody's value is kept", undefined, live('theirs'), 'ours', {}, record('theirs', undefined, 'ours')],
  ['a value shared with its owner is not kept', undefined, live('ours', 'helm'), 'ours', {}, {}],
  ['an equal value without an owner is kept', undefined, live('ours'), 'ours', {}, record('ours', undefined, 'ours')],
  ["a neighbour's value under our manager is kept", undefined, live('a', US), 'ours', {}, record('a', US, 'ours')],
  ['an edit of our own value displaces nothing', 'ours', live('ours', US), 'next', {}, {}],
  ['an edit keeps the first value', 'ours', live('ours', US), 'next', first, record('theirs', 'helm', 'next')],
  ['so does one after an unsaved edit', 'b', live('b', US), 'next', first, record('theirs', 'helm', 'next')],
  ['an edit of a shared value keeps it', 'a', live('a', US, 'helm'), 'ours', {}, record('a', 'helm', 'ours')],
  ['a newer value succeeds the first', 'new', live('new', 'flux'), 'ours', first, record('new', 'flux', 'ours')],
  [
    'our value that another has written since is theirs',
    'ours',
    live('ours', 'flux'),
    'next',
    first,
    record('ours', 'flux', 'next'),
  ],
  [
    'the owner of the bare map is not the owner of a key',
    'new',
    object({mode: 'new'}, owning('helm'), owning('flux', 'mode')),
    'ours',
    {},
    record('new', 'flux', 'ours'),
  ],
  [
    "an edit of our own value in another's bare map displaces nothing",
    'ours',
    object({mode: 'ours'}, owning('helm'), owning(US, 'mode')),
    'next',
    {},
    {},
  ],
  ['a key that was removed has nothing to go back to', 'ours', live(undefined), 'ours', first, {}],
  ['a key that is given up leaves the record', 'ours', live('ours', US), undefined, first, {}],
]) {
  test(`recording: ${title}`, (t) => {
    const change = {before: entries(before), after: entries(after)};
    t.deepEqual(recordDisplaced(change, found, live(after, US), US, earlier), expected);
  });
}

test("recording: a list item's owner is the one of its value, not of its name", (t) => {
  const item = (manager, fields) => ({...owner(manager), fieldsV1: {'f:env': {'k:{"name":"MODE"}': fields}}});
  const managedFields = [item('flux', {'.': {}, 'f:name': {}}), item('helm', {'f:value': {}})];
  const [theirs, ours] = ['theirs', 'ours'].map((value) => ({name: 'MODE', value}));
  const change = {before: [], after: [{path: ['env'], entries: [ours]}]};
  const found = recordDisplaced(change, {metadata: {managedFields}, env: [theirs]}, {env: [ours]}, US, {});
  t.deepEqual(Object.values(found), [{value: theirs, owner: owner('helm'), wrote: digest(ours)}]);
});

test('recording: a variable without a value that our manager has already applied displaces nothing', (t) => {
  const fieldsV1 = {'f:env': {'k:{"name":"MODE"}': {'.': {}, 'f:name': {}}}};
  const found = {metadata: {managedFields: [{...owner(US), fieldsV1}]}, env: [{name: 'MODE'}]};
  t.deepEqual(recordDisplaced({before: [], after: [{path: ['env'], entries: found.env}]}, found, found, US, {}), {});
});

const restored = [{...entries('theirs')[0], owner: owner('helm')}];

for (const [title, found, after, earlier, expected, managers = [US]] of [
  ['our value gives way to the first', 'ours', undefined, first, restored],
  ['an attempt that was cut short is finished', 'theirs', undefined, first, restored],
  ['a newer value stays', 'new', undefined, first, [], ['flux']],
  ['a newer value that nobody owns stays', 'new', undefined, first, [], []],
  ['a value of ours that never reached state gives way too', 'unsaved', undefined, first, restored],
  ["a value that may be a neighbour's under our manager does not", 'new', undefined, record('a', US, 'ours'), []],
  ['our value stays if another has written it since', 'ours', undefined, first, [], ['flux']],
  ['our value stays if another has applied it too', 'ours', undefined, first, [], [US, 'flux']],
  ['a key that was removed stays away', undefined, undefined, first, []],
  ['a key that is still configured stays', 'ours', 'ours', first, []],
  ['a key that displaced nothing gets nothing', 'ours', undefined, {}, []],
]) {
  test(`restoring: ${title}`, (t) => {
    const change = {before: entries('ours'), after: entries(after)};
    t.deepEqual(entriesToRestore(change, live(found, ...managers), US, earlier), expected);
  });
}

const status = {...owning('helm', 'phase'), subresource: 'status'};

for (const [title, others, manager, expected] of [
  ["joins its owner's other fields", [owning('helm', 'size')], 'helm', [owning('helm', 'size', 'mode')]],
  ['brings back an owner that had nothing else', [], 'helm', [owning('helm', 'mode')]],
  ["does not join a subresource's fields", [status], 'helm', [status, owning('helm', 'mode')]],
  ["is nobody's if it was nobody's", [], undefined, []],
]) {
  test(`ownership: a restored entry ${title}`, (t) => {
    const found = object({mode: 'theirs', extra: 'ours'}, owning(US, 'mode', 'extra'), ...others);
    const places = [{...restored[0], owner: manager && owner(manager)}];
    t.deepEqual(returnedToOwners(found, places, US), [owning(US, 'extra'), ...expected]);
  });
}
