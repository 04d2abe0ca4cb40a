import {spawn} from 'node:child_process';
import {X509Certificate} from 'node:crypto';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {connect} from 'node:http2';
import {buffer} from 'node:stream/consumers';
import {connect as dial} from 'node:tls';
import test from 'ava';
import {handshakeCertificate} from './certificate.ts';

const SERVE = `
  const {servePlugin} = await import(${JSON.stringify(import.meta.resolve('./plugin.ts'))});
  await servePlugin({Hello: async () => Buffer.from('hello')});`;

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
