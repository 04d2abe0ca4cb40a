import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import test from 'ava';
import {standaloneSession} from '../../provider/engine/session/session.ts';
import {connect} from '../../provider/kube/index.ts';
import {UNKNOWN} from '../../provider/support/json.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {toDynamic} from '../../provider/terraform/dynamic.ts';
import {readInput} from './input.ts';
import {optionsOf} from './state.ts';

const yaml = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const json = (name) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name}});

/** The keys and the digest, or else the errors. Paths are in a folder whose name means something in a glob. */
async function read(t, files, {files: entries, ...rest}) {
  const folder = mkdtempSync(join(tmpdir(), 'bowline [a] (b)-'));
  t.teardown(() => rmSync(folder, {recursive: true}));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), text);
  }
  const config = {name: 'shop', files: entries?.map((entry) => `${folder}/${entry}`), ...rest};
  try {
    const {wanted, digest} = await readInput(
      config,
      optionsOf(config),
      standaloneSession(connect({}, {ambient: false})),
    );
    return {keys: wanted && [...wanted.keys()].join(' ').replaceAll('ConfigMap/', ''), digest};
  } catch (error) {
    const found = new Diagnostics();
    found.caught(error);
    return {
      error: found.all.map(({summary, detail}) => `${summary}: ${detail}`.replaceAll(`${folder}/`, '')).join('\n'),
    };
  }
}

const TREE = {
  'v/a.yaml': yaml('a'),
  'v/b.YML': yaml('b'),
  'v/c.json': JSON.stringify({apiVersion: 'v1', kind: 'List', items: [json('c')]}, null, '\t'),
  'v/notes.md': 'text',
  'v/.#a.yaml': 'a lock file',
  'v/deep/d.yaml': yaml('d', '  namespace: other'),
};

for (const [title, config, keys] of [
  ['a folder', {files: ['v']}, 'a b c'],
  ['a folder with its slash', {files: ['v/']}, 'a b c'],
  ['a glob', {files: ['v/**/*.yaml']}, 'a other/d'],
  ['a file that is named twice', {files: ['v/a.yaml', 'v/*.{yaml,json}', 'v/deep/../a.yaml']}, 'a c'],
  ['a mix', {files: ['v/a.yaml'], yaml: [yaml('e'), '', null], manifests: toDynamic([json('f'), null])}, 'a e f'],
  ['an unknown text', {files: ['v'], yaml: [UNKNOWN]}, undefined],
  ['an unknown name', {manifests: toDynamic([json(UNKNOWN)])}, undefined],
  ['an unknown value', {manifests: toDynamic([{...json('a'), data: UNKNOWN}])}, 'a'],
])
  test(`the objects of ${title}`, async (t) => t.like(await read(t, TREE, config), {keys, error: undefined}));

const CLEAN = `${yaml('a', 'data:\n  text: |\n    é\n    two\n')}---\n${yaml('b')}`;

for (const [title, text] of [
  ['a byte-order mark', `\uFEFF${CLEAN}`],
  ["Windows' line ends", CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['comments, empty documents and another order', `---\n# b\n${yaml('b')}---\n---\n${CLEAN.split('---')[0]}`],
])
  test(`a file with ${title} reads as a clean one`, async (t) => {
    const [clean, saved] = await Promise.all([CLEAN, text].map((it) => read(t, {'a.yaml': it}, {files: ['a.yaml']})));
    t.is(saved.digest, clean.digest);
    t.truthy(clean.digest);
  });

for (const [title, text, config, error] of [
  ['a missing file', '', {files: ['b.yaml']}, /b.yaml matches no file/],
  ['a glob that matches nothing', '', {files: ['*.yml']}, /\*.yml matches no file/],
  ['an empty file', '# nothing\n', {}, /a.yaml holds no object/],
  ['no object at all', '', {files: []}, /The bundle has no object/],
  ['broken YAML', `${yaml('a')}---\nkey: [hunter2\n`, {}, /^(?!.*hunter2).*Invalid YAML in a.yaml, document 2, line/],
  ['no kind', `${yaml('a')}---\napiVersion: v1\nmetadata: {}`, {}, /in a.yaml, document 2, line 6: it has no kind/],
  [
    'no name',
    'apiVersion: v1\nkind: Pod\nmetadata: {generateName: a}',
    {},
    /in a.yaml, document 1, line 1: It has no metadata.name/,
  ],
  ['a name with a slash', yaml('a/b'), {}, /metadata.name must be a name without/],
  [
    'the same object twice',
    yaml('a'),
    {yaml: [yaml('a', '  namespace: default')]},
    /given twice: It is in a.yaml.* again in yaml\[0\], document 1, line 1/,
  ],
  ['Latin-1', Buffer.from(CLEAN, 'latin1'), {}, /a.yaml is not UTF-8 in line 7/],
  [
    'a kustomization',
    'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []',
    {},
    /a.yaml is a kustomization/,
  ],
  ['text in place of a path', '', {files: [yaml('hunter2')]}, /^(?![^]*hunter2).*contents of a file/],
  ['manifests that are no list', yaml('a'), {manifests: toDynamic(json('b'))}, /must be a list/],
  ['a missing overlay', yaml('a'), {kustomize: '--enable-exec'}, /There is no folder --enable-exec/],
])
  test(`the error for ${title} says where`, async (t) =>
    t.regex((await read(t, {'a.yaml': text}, {files: ['a.yaml'], ...config})).error, error));
