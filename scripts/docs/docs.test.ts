import {existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import test from 'ava';
import {ROOT} from '../build/bundle.ts';
import {referencePages} from './pages.ts';
import {stalePages, writePages} from './sync.ts';

const pages = await referencePages();

test('a page gives defaults, what forces replacement, an example and the import form', (t) => {
  const page = pages.get('resources/secret_v1.md')!;
  t.regex(page, /`type` \(String\) .* Defaults to `"Opaque"`\. \*\*Forces replacement\.\*\*/);
  t.regex(page, /`data_wo` \(Map of String, Write-only\)/);
  t.regex(page, /^resource "kubernetes_secret_v1"/m);
  t.regex(page, /id = "NAMESPACE\/NAME"/);
});

test('the pod spec is described once, and a kind names only its differences', (t) => {
  const describing = [...pages].filter(([, text]) => text.includes('- `topology_key`')).map(([path]) => path);
  t.deepEqual(describing, ['guides/pod-spec.md']);
  t.regex(pages.get('resources/job_v1.md')!, /except for:\n\n(- .*\n)*- `restart_policy` .*Defaults to `"Never"`/);
});

test('every link between pages has a target', (t) => {
  const broken = [...pages].flatMap(([path, text]) =>
    [...text.matchAll(/\]\(([^)#]*)(?:#(nested[^)]*)|#schema)?\)/g)].flatMap(([link, file, anchor]) => {
      if (!file) return text.includes(`<a id="${anchor}">`) ? [] : `${path} ${link}`;
      const isGuide = path === 'index.md' && existsSync(join(ROOT, 'docs', file));
      return isGuide || pages.has(join(dirname(path), file)) ? [] : `${path} ${link}`;
    }),
  );
  t.deepEqual(broken, []);
});

test('missing, edited and left-over pages are stale, and guides are left alone', (t) => {
  const docs = mkdtempSync(join(tmpdir(), 'bowline-docs-'));
  t.teardown(() => rmSync(docs, {recursive: true}));
  const few = new Map(Object.entries({'guides/made.md': 'm', 'resources/a.md': 'a'}));
  t.deepEqual(stalePages(docs, few), ['guides/made.md', 'resources/a.md']);
  writePages(docs, few);
  for (const file of ['guides/written.md', 'resources/a.md', 'resources/gone.md'])
    writeFileSync(join(docs, file), 'edited');
  t.deepEqual(stalePages(docs, few), ['resources/a.md', 'resources/gone.md']);
  writePages(docs, few);
  t.deepEqual(readdirSync(join(docs, 'guides')).sort(), ['made.md', 'written.md']);
  t.deepEqual(readdirSync(join(docs, 'resources')), ['a.md']);
});
