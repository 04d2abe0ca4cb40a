import {readFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import {ROOT} from '../scripts/build/bundle.ts';
import {run} from '../test-cluster/tools/run.ts';
import {eventually} from './harness/index.ts';

const demo = (onStart?) => run(process.execPath, ['--import=tsx', 'acceptance/demo.ts'], {cwd: ROOT, onStart});

const proc = (path) => {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
};
const descendants = (pid) =>
  proc(`${pid}/task/${pid}/children`)
    .split(' ')
    .filter(Boolean)
    .flatMap((child) => [child, ...descendants(child)]);

test.serial('the demo applies its example, shows the pods, and plans no changes', async (t) => {
  const {code, stdout, stderr} = await demo();
  t.is(code, 0, stderr);
  t.regex(stdout, /queue-\w+.*Running.*Completed/);
  t.regex(stdout, /No changes[^]*mailer:1.*mailer:2/);
});

test.serial('an interrupt stops all that the demo started', async (t) => {
  let started = [];
  const {code} = await demo((child) =>
    child.stdout.on('data', async (text) => {
      if (!text.includes(' apply ')) return;
      await sleep(500);
      started = descendants(child.pid);
      child.kill('SIGINT');
    }),
  );
  t.is(code, 130);
  t.true(started.some(Boolean) && started.length >= 4);
  await eventually('its processes to end', async () => started.every((pid) => !proc(`${pid}/cmdline`)));
});
