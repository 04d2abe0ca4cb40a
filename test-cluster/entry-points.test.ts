// Users' scripts name these paths.
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import test from 'ava';
import {run} from './tools/run.ts';

const runScript = (script, args, env = {}) =>
  run(process.execPath, ['--import=tsx', join(import.meta.dirname, script), ...args], {env: {...process.env, ...env}});

test('main.ts explains its arguments, and refuses others', async (t) => {
  const [help, wrong] = await Promise.all([runScript('main.ts', ['--help']), runScript('main.ts', ['sideways'])]);
  t.regex(help.stdout, /^Usage: main\.ts up\|down\|serve/);
  t.deepEqual([help.code, wrong.code, wrong.stderr], [0, 1, help.stdout]);
});

test("tools/main.ts prints a tool's path", async (t) => {
  const directory = mkdtempSync(join(tmpdir(), 'bowline-tools-'));
  t.teardown(() => rmSync(directory, {recursive: true}));
  const tofu = join(directory, 'tofu');
  writeFileSync(tofu, '#!/bin/sh\necho "OpenTofu v1.11.0"\n', {mode: 0o755});
  t.like(await runScript('tools/main.ts', ['tofu', '1.11'], {BOWLINE_TOOLS_DIR: directory}), {
    code: 0,
    stdout: `${tofu}\n`,
  });
});
