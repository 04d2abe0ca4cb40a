import {mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import test, {type ExecutionContext} from 'ava';
import {create} from 'tar';
import {readChart, varies} from './chart.ts';
import {ignoreRules} from './helmignore.ts';

function folderWith(t: ExecutionContext, files: Record<string, string>): string {
  const root = mkdtempSync(join(tmpdir(), 'bowline-chart-'));
  t.teardown(() => rmSync(root, {recursive: true}));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), {recursive: true});
    writeFileSync(join(root, name), text);
  }
  return root;
}

const shop = {
  'shop/Chart.yaml': 'name: shop\nversion: 1.0.0\nappVersion: 1.10\ndependencies: [{name: db}, {name: cache}]',
  'shop/.helmignore': '*.bak',
  'shop/crds/a.yaml': 'a',
  'shop/templates/crds/not-one.yaml': 'b',
};

test('a folder and its archive are the same chart, subcharts included', async (t) => {
  const root = folderWith(t, {
    ...shop,
    'shop/charts/.keep': '',
    'db/Chart.yaml': 'name: db',
    'db/crds/b.yml': '{{ now }}',
  });
  await create({cwd: root, file: join(root, 'shop/charts/db-1.tgz'), gzip: true}, ['db']);
  await create({cwd: root, file: join(root, 'shop.tgz'), gzip: true}, ['shop']);
  const [folder, archive] = [await readChart(join(root, 'shop')), await readChart(join(root, 'shop.tgz'))];
  t.deepEqual({...archive, path: folder.path}, folder);
  t.like(folder, {name: 'shop', appVersion: '1.10', missingDependencies: ['cache'], mayReadClock: false});
  t.deepEqual(
    folder.definitions.map(({path}) => path),
    ['crds/a.yaml', 'charts/db-1.tgz/crds/b.yml'],
  );
});

test('the digest follows what helm reads', async (t) => {
  const digestWith = async (more: Record<string, string>) =>
    (await readChart(join(folderWith(t, {...shop, ...more}), 'shop'))).digest;
  const plain = await digestWith({});
  t.is(await digestWith({'shop/old.bak': 'x', 'shop/Chart.lock': 'x', 'shop/templates/.swap': 'x'}), plain);
  t.is(await digestWith({'shop/crds/.terragrunt-source-manifest': '/builds/1', 'shop/.DS_Store': 'x'}), plain);
  t.not(await digestWith({'shop/files/a.conf': 'x'}), plain);
});

test('what is no chart is refused', async (t) => {
  const root = folderWith(t, {'text.tgz': 'not an archive'});
  await t.throwsAsync(readChart(root), {message: /no Chart.yaml/});
  await t.throwsAsync(readChart(join(root, 'text.tgz')), {message: /not a whole .tgz/});
});

for (const [title, archives] of [
  ['a folder', []],
  ['an archive', [['db', 'db.tgz']]],
  ["a subchart's archive", [['db', 'shop/charts/db.tgz']]],
] as const) {
  test(`${title} that is larger than Helm takes is refused`, async (t) => {
    const root = folderWith(t, {...shop, 'shop/charts/.keep': '', 'db/Chart.yaml': 'name: db', 'db/dump': ''});
    truncateSync(join(root, 'db/dump'), 101 * 2 ** 20);
    for (const [folder, file] of archives)
      await create({cwd: root, file: join(root, file), gzip: {level: 1}}, [folder]);
    const chart = archives[0]?.[1].replace(/\/.*/, '') ?? 'db';
    await t.throwsAsync(readChart(join(root, chart)), {message: /larger than Helm's limit of 100 MB.* at dump/});
  });
}

const ignored: [rule: string, path: string, isFolder: boolean, expected: boolean][] = [
  ['*.md', 'docs/a.md', false, true],
  ['*.md', 'a_md', false, false],
  ['/a.md', 'docs/a.md', false, false],
  ['docs/*.md', 'docs/a.md', false, true],
  ['docs/*.md', 'docs/more/a.md', false, false],
  ['.git/', '.git', true, true],
  ['.git/', '.git', false, false],
  ['a[b-d]?', 'acx', false, true],
  ['# a', '# a', false, false],
  ['!*.yaml', 'a.txt', false, true],
];
for (const [rule, path, isFolder, expected] of ignored) {
  test(`"${rule}" ${expected ? 'ignores' : 'keeps'} the ${isFolder ? 'folder' : 'file'} ${path}`, (t) =>
    t.is(ignoreRules(rule)(path, isFolder), expected));
}

for (const [text, expected] of [
  ['a: {{ .Values.a | quote }}', false],
  ['# the values and keys of now\n{{ $values := .Values.keys }}{{/* the date */}}', false],
  ['{{ randAlphaNum 8 }}', true],
  ['{{ printf "}}%s" (uuidv4) }}', true],
  ['{{- $ca := genCA "a" 1 -}}', true],
  ['{{ keys .Values.a | join "," }}', true],
  ['{{ now\n| date "2006" }}', true],
  ['{{ htpasswd "a" "b" }}', true],
])
  test(`${JSON.stringify(text)} ${expected ? 'may differ' : 'is the same'} in two renders`, (t) => {
    t.is(varies(text), expected);
  });
