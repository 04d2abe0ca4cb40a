import test from 'ava';
import {textsOfDocuments} from './template-output.ts';

const FILES = ['templates/a.yaml', 'templates/b+.yaml', 'templates/sub/c.yaml'];
const shown = (pattern: string) =>
  Object.keys(
    textsOfDocuments(
      FILES.map((file) => `# Source: shop/${file}\nkind: A`),
      [pattern],
    ).manifests,
  );

for (const [pattern, expected] of [
  ['', FILES],
  ['templates/*', FILES.slice(0, 2)],
  ['templates/b+.yaml', [FILES[1]]],
  ['templates/[^b].yam?', [FILES[0]]],
] as const)
  test(`show_only = ["${pattern}"] keeps ${expected.length}`, (t) => void t.deepEqual(shown(pattern), [...expected]));

for (const [pattern, message] of [
  ['*.yaml', /renders nothing from "\*\.yaml"/],
  ['[z-a]', /show_only\[0\] is no pattern/],
] as const)
  test(`show_only = ["${pattern}"] is refused`, (t) => void t.throws(() => shown(pattern), {message}));
