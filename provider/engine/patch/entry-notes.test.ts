import test from 'ava';
import {digest} from '../../support/digest.ts';
import {annotationsFor} from './earlier/notes.ts';
import {notesAfter, notesBefore, withNoted, withUnsavedEntries} from './entry-notes.ts';

const [us, twin, stranger] = [
  {holder: 'us', manager: 'Terraform'},
  {holder: 'twin', manager: 'Terraform'},
  {holder: 'stranger', manager: 'team'},
];
const entries = (mode?) => [{path: ['data'], entries: mode === undefined ? {} : {mode}}];
const record = (value, wrote) => ({'data[mode]': {value, wrote: digest(wrote)}});
const object = (mode, notes = {}, kind = 'ConfigMap') => ({
  apiVersion: 'v1',
  kind,
  metadata: {uid: 'one', annotations: annotationsFor({metadata: {}}, notes)},
  data: {mode},
});
const nobody = () => undefined;
const notesOf = (writer, mode = 'ours', kind = 'ConfigMap') =>
  notesAfter(
    {before: [], after: entries(mode)},
    object(mode, {}, kind),
    {before: {}, after: record('first', mode)},
    writer,
    nobody,
  ).notes;
const earlierIn = (live, state = {}, inherits = true) =>
  withNoted(state, live, entries('any'), us, () => inherits)['data[mode]']?.value;

for (const [title, live, state, inherits, expected] of [
  ['our note is newer than state', object('ours', notesOf(us)), record('stale', 'ours'), false, 'first'],
  ['it opens once the value is back', object('first', notesOf(us)), {}, false, 'first'],
  ['it lapses with a newer value', object('newer', notesOf(us)), {}, true, undefined],
  ['a create that was never saved is inherited', object('ours', notesOf(twin)), {}, true, 'first'],
  ['but not by a refresh', object('ours', notesOf(twin)), {}, false, undefined],
  ['nor against state', object('ours', notesOf(twin)), record('own', 'ours'), true, 'own'],
  ['nor from another manager', object('ours', notesOf(stranger)), {}, true, undefined],
  ["a Secret's value is noted", object('ours', notesOf(us, 'ours', 'Secret')), {}, true, 'first'],
  ['but not under an empty one', object('', notesOf(us, '', 'Secret')), {}, true, undefined],
]) {
  test(`the earlier value: ${title}`, (t) => t.is(earlierIn(live, state, inherits), expected));
}

test('the note ahead of an edit holds whether or not the edit arrives', (t) => {
  const notes = notesBefore(entries('next'), object('ours', notesOf(us)), object('next'), record('first', 'next'), us);
  t.deepEqual([earlierIn(object('ours', notes)), earlierIn(object('next', notes))], ['first', 'first']);
});

for (const [title, live, expected] of [
  ['that we took over is ours', object('ours', notesOf(us)), entries('ours')],
  ['that another resource took over is not', object('ours', notesOf(twin)), entries()],
  ['that is back and may still lack its owner is ours', object('first', notesOf(us)), entries('first')],
  ['that has a newer value is not', object('newer', notesOf(us)), entries()],
]) {
  test(`an entry outside state ${title}`, (t) => t.deepEqual(withUnsavedEntries(entries(), live, us), expected));
}

for (const [title, stored, found, expected] of [
  ['takes its note along', object('first', notesOf(us)), undefined, []],
  ["leaves another's note", object('ours', notesOf(stranger)), undefined, undefined],
  ["puts its value in its successor's note", object('next', notesOf(stranger, 'next')), 'ours', ['own', undefined]],
]) {
  test(`an entry that is given up ${title}`, (t) => {
    const writerOf = () => found && {manager: 'team', found: digest(found)};
    const records = {before: record('own', 'ours'), after: {}};
    const [copies] = Object.values(
      notesAfter({before: entries('ours'), after: []}, stored, records, us, writerOf).notes,
    );
    t.deepEqual(
      copies?.map(({content}) => content.value),
      expected,
    );
  });
}
