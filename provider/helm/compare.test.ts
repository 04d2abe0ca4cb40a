import test from 'ava';
import {agreedNotes} from './compare.ts';

const notes: [title: string, draws: string[], isShuffled: boolean, expected: [string, boolean]][] = [
  ['new notes of one chart', ['c', 'c'], false, ['c', true]],
  ['notes with a random value', ['c', 'd'], false, ['c', false]],
  ['the same notes in another order', ['b\na', 'b\na'], true, ['a\nb', true]],
  ['new notes that came in one order twice', ['a\nc', 'a\nc'], true, ['a\nc', false]],
];
for (const [title, draws, isShuffled, [text, isKnown]] of notes) {
  test(title, (t) => t.deepEqual(agreedNotes(draws, 'a\nb', isShuffled), {notes: text, isKnown}));
}
