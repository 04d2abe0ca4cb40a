import {join} from 'node:path';
import {ROOT} from './build/bundle.ts';
import {referencePages} from './docs/pages.ts';
import {stalePages, writePages} from './docs/sync.ts';

const [docs, pages] = [join(ROOT, 'docs'), await referencePages()];
if (process.argv[2] === 'write') writePages(docs, pages);
const stale = stalePages(docs, pages);
if (stale.length) {
  console.error(`These pages are stale. Run "make docs".\n${stale.map((path) => `  docs/${path}`).join('\n')}`);
  process.exitCode = 1;
}
