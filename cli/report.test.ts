import {execFileSync} from 'node:child_process';
import {mkdirSync, openSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {folderWith} from './folder.test-support.ts';
import {causeOf} from './report.ts';

for (const [path, act, expected] of [
  ['none/x.tf', (at) => openSync(at, 'wx'), 'Cannot open PATH: it or its folder does not exist.'],
  ['file', (at) => mkdirSync(at, {recursive: true}), 'Cannot create the folder PATH: a file has that name.'],
  ['file/x', (at) => mkdirSync(at), 'Cannot create the folder PATH: a part of that path is a file.'],
  ['none', (at) => execFileSync(at), 'Cannot run PATH: it is not installed, or not on PATH.'],
  ['file', (at) => execFileSync(at), 'Cannot run PATH: permission denied.'],
] as const)
  test(`a failed call reads "${expected}"`, (t) => {
    const at = join(folderWith(t, {file: ''}), path);
    t.is(causeOf(t.throws(() => act(at))), expected.replace('PATH', at));
  });
