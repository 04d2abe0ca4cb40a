import test from 'ava';
import {randomBytes} from 'node:crypto';
import {annotationsFor, readNote, withNotes, withoutNotes} from './notes.ts';

const [OURS, THEIRS] = ['bowline/earlier-value-1', 'bowline/kubernetes_patch-2'];
const copy = (key, value) => ({key, content: {value}});
const long = (bytes) => randomBytes(bytes).toString('base64');
const noted = (notes) => ({metadata: {annotations: annotationsFor({metadata: {}}, notes)}});

test('each copy of a note opens with its own key', (t) => {
  const live = noted({[OURS]: [copy('a', 1), copy('b', 2)]});
  t.deepEqual(
    ['a', 'b', 'c'].map((key) => readNote(live, OURS, key)),
    [{value: 1}, {value: 2}, undefined],
  );
  t.is(readNote({metadata: {annotations: {[OURS]: 'damaged'}}}, OURS, 'a'), undefined);
});

for (const [title, before, copies, expected] of [
  ['a new note is written', {}, [copy('a', 1)], 'written'],
  ['the same note is not written again', {[OURS]: [copy('a', 1)]}, [copy('a', 1)], 'untouched'],
  ['a copy that is no longer wanted goes', {[OURS]: [copy('a', 1), copy('b', 1)]}, [copy('a', 1)], 'written'],
  ['a note without copies is removed', {[OURS]: [copy('a', 1)]}, [], 'removed'],
  ['an absent note needs no removal', {}, [], 'untouched'],
  ['a note that outgrows the room is removed', {[OURS]: [copy('a', 1)]}, [copy('a', long(90_000))], 'removed'],
  ["others' notes take up room", {[THEIRS]: [copy('a', long(50_000))]}, [copy('a', long(50_000))], 'untouched'],
  ['the note that is replaced does not', {[OURS]: [copy('a', long(50_000))]}, [copy('a', long(50_000))], 'written'],
]) {
  test(title, (t) => {
    const text = annotationsFor(noted(before), {[OURS]: copies})[OURS];
    t.is(text ? 'written' : text === null ? 'removed' : 'untouched', expected);
  });
}

test("a revision that removes all annotations keeps others' notes", (t) => {
  const live = {metadata: {annotations: {[OURS]: 'ours', [THEIRS]: 'theirs', plain: 'x'}}};
  t.deepEqual(withoutNotes(live).metadata.annotations, {plain: 'x'});
  t.deepEqual(withNotes({metadata: {}}, live, {[OURS]: null}), {metadata: {annotations: {[THEIRS]: 'theirs'}}});
});
