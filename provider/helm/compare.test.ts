import test from 'ava';
import {agreedNotes, isRenderOf} from './compare.ts';
import type {Release} from './record.ts';

const releaseWith = (data: string): Release => ({
  name: 'shop',
  namespace: 'web',
  version: 1,
  info: {status: 'deployed'},
  chart: {},
  manifest: `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {${data}}}`,
});

const revisions: [data: string, expected: boolean][] = [
  ['key: c, tag: one', true],
  ['key: c, tag: one, unset: null', true],
  ['key: c, tag: two', false],
];
for (const [data, expected] of revisions) {
  test(`a revision with ${data} is ${expected ? 'a' : 'no'} render of a chart that draws its key`, (t) => {
    const [release, second] = [releaseWith('key: a, tag: one'), releaseWith('key: b, tag: one')];
    t.is(isRenderOf(releaseWith(data), {release, second, definitions: [], missed: []}), expected);
  });
}

const notes: [title: string, draws: string[], isShuffled: boolean, expected: [string, boolean]][] = [
  ['new notes of one chart', ['c', 'c'], false, ['c', true]],
  ['notes with a random value', ['c', 'd'], false, ['c', false]],
  ['the same notes in another order', ['b\na', 'b\na'], true, ['a\nb', true]],
  ['new notes that came in one order twice', ['a\nc', 'a\nc'], true, ['a\nc', false]],
];
for (const [title, draws, isShuffled, [text, isKnown]] of notes) {
  test(title, (t) => t.deepEqual(agreedNotes(draws, 'a\nb', isShuffled), {notes: text, isKnown}));
}

test("the blank lines that Helm 4 leaves at a document's end make no revision", (t) => {
  const ending = (end: string): Release => {
    const text = (name: string) =>
      `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n  a: |+\n    text${end}`;
    return {...releaseWith(''), manifest: text('a') + text('b')};
  };
  t.true(isRenderOf(ending('\n'), {release: ending('\n\n'), second: ending('\n\n'), definitions: [], missed: []}));
});
