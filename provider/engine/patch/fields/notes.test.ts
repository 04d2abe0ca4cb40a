import test from 'ava';
import {digest} from '../../../support/digest.ts';
import {annotationsFor} from '../earlier/notes.ts';
import {currentRecord, lastingNotes, notedRecord, recordNotes, unsavedUpdateOf} from './notes.ts';
import {emptyRecord} from './record.ts';

const field = (name, value, was) => ({at: ['data', name], source: [], written: null, value, was, wrote: digest(value)});
const record = (key, linkKey, ...fields) => ({...emptyRecord(key), uid: 'one', linkKey, fields});
const object = (notes, kind = 'ConfigMap', uid = 'one') => ({
  apiVersion: 'v1',
  kind,
  metadata: {uid, annotations: annotationsFor({metadata: {}}, notes)},
  data: {a: 'ours', b: 'ours'},
});
const earlierValues = ({fields}) => fields.map(({was}) => was).sort();

const first = record('first', 'random', field('a', 'ours', 'A'));
const second = record('second', 'newer', field('a', 'ours', 'A'), field('b', 'ours', 'B'));
const old = {...first, linkKey: undefined};

for (const [title, live, key, stored, expected] of [
  ['a create that was never saved', object(recordNotes(first)), 'first', undefined, ['A']],
  ['an update that was never saved', object(recordNotes(second, first)), 'first', first, ['A', 'B']],
  ['the same, and another edit', object(recordNotes(second, first)), 'third', first, ['A', 'B']],
  ['the same, from state without a random key', object(recordNotes(second, old)), 'first', old, ['A', 'B']],
  ['state, where the note is gone', object({}), 'first', first, ['A']],
  ["no other resource's update", object(recordNotes(second, first)), 'first', {...first, linkKey: 'other'}, ['A']],
  ['no note from another object', object(recordNotes(first), 'ConfigMap', 'two'), 'first', first, []],
  [
    'its own fields beside those of the patch that it becomes',
    object(recordNotes(record('other', 'x', field('b', 'ours', 'B')))),
    'other',
    first,
    ['A', 'B'],
  ],
]) {
  test(`a patch's record takes in ${title}`, (t) =>
    t.deepEqual(earlierValues(currentRecord(live, key, stored)), expected));
}

test('a note never holds the key of the next link', (t) => {
  t.like(notedRecord(object(recordNotes(first)), 'first'), {key: 'first', linkKey: undefined});
});

const removal = record('second', 'newer', field('c', undefined, 'C'));

for (const [title, kind, written, stored, byPatch, byState] of [
  ["a ConfigMap's removed value", 'ConfigMap', removal, first, true, true],
  ["a Secret's overwritten value", 'Secret', second, first, true, true],
  ["a Secret's removed value", 'Secret', removal, first, false, true],
  ["a Secret's emptied value", 'Secret', record('second', 'x', field('c', '', 'C')), first, false, true],
  ["a Secret's value after state without a random key", 'Secret', second, old, true, false],
]) {
  test(`who can open the note of ${title}`, (t) => {
    const live = object(lastingNotes(written, stored, object({}, kind)), kind);
    const found = [notedRecord(live, written.key), unsavedUpdateOf(live, stored)];
    t.deepEqual(
      found.map((it) => it && earlierValues(it)),
      [byPatch, byState].map((opens) => (opens ? earlierValues(written) : undefined)),
    );
  });
}
