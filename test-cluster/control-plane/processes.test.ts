import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'ava';
import {listenOnLoopback} from '../network.ts';
import {waitFor} from '../wait.ts';
import {scratchDirectory, startComponent} from './processes.ts';

test('a component that ends is reported with its log', async (t) => {
  const scratch = scratchDirectory();
  t.teardown(scratch.remove);
  const component = startComponent('/bin/sh', ['-c', 'echo bad flag >&2'], path.join(scratch.path, 'log'));
  await t.throwsAsync(waitFor('the end', component.assertRunning), {message: /sh stopped.*\nbad flag/});
});

test('a killed parent leaves no process and no files', async (t) => {
  const server = net.createServer();
  const port = await listenOnLoopback(server);
  t.teardown(() => server.close());
  const script = `
    import {scratchDirectory, startComponent} from '${new URL('./processes.ts', import.meta.url)}';
    const {path} = scratchDirectory();
    startComponent(process.execPath, ['-e', 'net.connect(${port}, "127.0.0.1").write(process.argv[1])', path], path + '/log');`;
  const parent = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], {stdio: 'ignore'});
  t.teardown(() => parent.kill('SIGKILL'));
  const [socket] = await once(server, 'connection');
  const directory = String(await once(socket, 'data'));
  t.true(existsSync(directory));
  parent.kill('SIGKILL');
  await once(socket, 'close');
  t.true(await waitFor('the directory to go', () => !existsSync(directory)));
});
