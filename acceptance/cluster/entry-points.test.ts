// Users' scripts name these paths, so they keep leading to test-cluster/.
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import test from 'ava';
import {startCluster} from '../../test-cluster/index.ts';
import {run} from '../harness/cli.ts';
import * as forwarded from './index.ts';

const runScript = (script, args, env = {}) =>
  run(process.execPath, ['--import=tsx', join(import.meta.dirname, script), ...args], {env: {...process.env, ...env}});

test('index.ts exports startCluster', (t) => {
  t.is(forwarded.startCluster, startCluster);
});

test('main.ts takes the arguments of the cluster command, and fails as it does', async (t) => {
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
