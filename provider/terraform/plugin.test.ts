import {spawn} from 'node:child_process';
import {X509Certificate} from 'node:crypto';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {connect} from 'node:http2';
import {connect as dialPlainly, createServer} from 'node:net';
import {buffer} from 'node:stream/consumers';
import {connect as dial} from 'node:tls';
import test from 'ava';
import {handshakeCertificate} from './certificate.ts';

const SERVE = `
  const {servePlugin} = await import(${JSON.stringify(new URL('./plugin.ts', import.meta.url))});
  await servePlugin(async (name) => async () => Buffer.from(name.toLowerCase()));`;

test('only the holder of the certificate that launched the plugin is served, until it says to shut down', async (t) => {
  const terraform = handshakeCertificate();
  const env = {...process.env, PLUGIN_CLIENT_CERT: terraform.cert};
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', SERVE], {env});
  t.teardown(() => child.kill('SIGKILL'));
  const [, , , path, , certificate] = String((await once(child.stdout, 'data'))[0]).split('|');
  const ca = String(new X509Certificate(Buffer.from(certificate, 'base64')));

  async function call(method, {key, cert}) {
    const createConnection = () => dial({path, servername: 'localhost', ALPNProtocols: ['h2'], ca, key, cert});
    const client = connect('https://localhost', {createConnection}).on('error', () => {});
    const stream = client.request({':method': 'POST', ':path': method}).end(Buffer.alloc(5));
    let status;
    stream.on('trailers', (trailers) => (status = trailers['grpc-status']));
    const body = await buffer(stream).catch(() => Buffer.alloc(0));
    t.teardown(() => client.destroy());
    return [status, String(body.subarray(5))];
  }

  const hello = '/tfplugin6.Provider/Hello';
  t.deepEqual(await call(hello, {}), [undefined, '']);
  t.deepEqual(await call(hello, handshakeCertificate()), [undefined, '']);
  t.deepEqual(await call(hello, terraform), ['0', 'hello']);

  const exited = once(child, 'exit');
  t.deepEqual(await call('/plugin.GRPCController/Shutdown', terraform), ['0', '']);
  t.deepEqual([await exited, existsSync(path)], [[0, null], false]);
});

const WORK = `
  const {inScratch} = await import(${JSON.stringify(new URL('../support/scratch.ts', import.meta.url))});
  const {runForChart} = await import(${JSON.stringify(new URL('../helm/program.ts', import.meta.url))});
  ${SERVE}
  const program = 'net.connect(process.env.PORT, "127.0.0.1").write(process.argv[1]); setTimeout(() => {}, 60_000)';
  const limits = {signal: new AbortController().signal, secrets: []};
  await inScratch((folder) => runForChart(process.execPath, ['-e', program, folder], limits));`;

test('when Terraform is killed, the plugin ends its programs and removes its files', async (t) => {
  const server = createServer();
  t.teardown(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = ['--import=tsx', '--input-type=module', '-e', WORK];
  const launch = `child_process.spawn(process.execPath, ${JSON.stringify(args)}, {stdio: 'inherit'})`;
  const terraform = spawn(process.execPath, ['-e', launch], {env: {...process.env, PORT: server.address().port}});
  const [program] = await once(server, 'connection');
  const folder = String((await once(program, 'data'))[0]);
  t.true(existsSync(folder));

  t.timeout(30_000);
  terraform.kill('SIGKILL');
  // The plugin holds Terraform's output open until it has gone.
  await Promise.all([once(program, 'close'), buffer(terraform.stdout)]);
  t.false(existsSync(folder));
});

test('a connection that is cut during a write ends the plugin', async (t) => {
  const serve = SERVE.replace('Buffer.from(name.toLowerCase())', 'new Promise(() => console.log("writing"))');
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', serve]);
  t.teardown(() => child.kill('SIGKILL'));
  const socket = dialPlainly(String((await once(child.stdout, 'data'))[0]).split('|')[3]);
  const client = connect('http://localhost', {createConnection: () => socket}).on('error', () => {});
  const stream = client.request({':method': 'POST', ':path': '/tfplugin6.Provider/ApplyResourceChange'});
  stream.on('error', () => {}).end(Buffer.alloc(5));
  await once(child.stdout, 'data');
  socket.destroy();
  t.deepEqual(await once(child, 'exit'), [1, null]);
});
