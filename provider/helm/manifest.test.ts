import test from 'ava';
import {manifestsOf} from './manifest.ts';

const map = (name: string, data = '{}') =>
  `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}, data: ${data}}`;
const from = (file: string, text: string) => `---\n# Source: ${file}\n${text}\n`;
const places = (manifest: string, lastWins?: boolean) =>
  manifestsOf({manifest, namespace: 'shop'}, lastWins).map(({place}) => place());

test('each object knows its file, with lists opened and empty documents dropped', (t) => {
  const list = `{apiVersion: v1, kind: List, items: [${map('b')}, ${map('c')}]}`;
  t.deepEqual(places(`${map('a')}\n${from('list.yaml', list)}${from('off.yaml', '# off')}`), [
    "the release's manifest",
    'list.yaml, item 1',
    'list.yaml, item 2',
  ]);
});

test('an object that is rendered twice counts once, if it is alike or the record of a release', (t) => {
  const differing = from('a', map('a')) + from('b', map('a', '{k: v}'));
  t.deepEqual(places(from('a', map('a')) + from('b', map('a')), false), ['b']);
  t.deepEqual(places(differing, false), ['a', 'b']);
  t.deepEqual(places(differing), ['b']);
});

for (const [text, cause] of [
  ['kind: Pod', /c\/a.yaml: it has no apiVersion/],
  ['text', /c\/a.yaml: it is not an object/],
  ['a: [', /c\/a.yaml: Invalid YAML/],
] as const) {
  test(`"${text}" is refused with its file`, (t) =>
    void t.throws(() => places(from('c/a.yaml', text)), {message: cause}));
}
