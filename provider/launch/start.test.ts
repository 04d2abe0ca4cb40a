import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {connect} from 'node:http2';
import {connect as dial} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {buffer} from 'node:stream/consumers';
import test from 'ava';
import {bundleStarter} from '../../scripts/build/bundle.ts';

const COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';
const BUNDLE = `
  let calls = 0;
  require('node:fs').writeFileSync(__dirname + '/loaded', '');
  module.exports = {service: async (major) => ({Count: async () => Buffer.from([major, ++calls].join(' '))})};`;

/** Launches a package with that bundle, as Terraform does. */
async function launch(t, bundle, launcher, more = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'bowline-start-'));
  t.teardown(() => rmSync(directory, {recursive: true}));
  const files = {
    'start.cjs': await bundleStarter(bundle),
    'provider.cjs': bundle,
    'GetProviderSchema.pb': 'its own',
    'helm3-GetProviderSchema.pb': "helm's",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const env = {TF_PLUGIN_MAGIC_COOKIE: COOKIE, BOWLINE_LAUNCHER: launcher, PLUGIN_UNIX_SOCKET_DIR: directory, ...more};
  const child = spawn(process.execPath, [join(directory, 'start.cjs')], {env});
  t.teardown(() => child.kill('SIGKILL'));
  const [, , , path] = String((await once(child.stdout, 'data'))[0]).split('|');
  const client = connect('http://localhost', {createConnection: () => dial({path})});
  t.teardown(() => client.destroy());

  async function call(method) {
    const stream = client.request({':method': 'POST', ':path': `/tfplugin6.Provider/${method}`}).end(Buffer.alloc(5));
    let failure;
    stream.on('trailers', (trailers) => (failure = trailers['grpc-message']));
    const body = await buffer(stream);
    return failure ? decodeURIComponent(failure) : String(body.subarray(5));
  }
  return {call, isLoaded: () => existsSync(join(directory, 'loaded'))};
}

for (const [launcher, schema, major] of [
  ['terraform-provider-kubernetes_v1.0.0', 'its own', ''],
  ['terraform-provider-helm_v3.1.2', "helm's", '3'],
]) {
  test(`${launcher} gives its schema without the bundle, and loads that once for other calls`, async (t) => {
    const {call, isLoaded} = await launch(t, BUNDLE, launcher);
    t.deepEqual([await call('GetProviderSchema'), isLoaded()], [schema, false]);
    t.deepEqual(await Promise.all([call('Count'), call('Count')]), [`${major} 1`, `${major} 2`]);
    t.true(isLoaded());
  });
}

test('a bundle that cannot be loaded fails the call with the cause', async (t) => {
  const {call} = await launch(t, 'throw new Error("a file is missing")');
  t.is(await call('Count'), 'Error: a file is missing');
});

test('two builds keep a code cache each', async (t) => {
  const cache = mkdtempSync(join(tmpdir(), 'bowline-start-'));
  t.teardown(() => rmSync(cache, {recursive: true}));
  for (const bundle of [BUNDLE, BUNDLE.replace('calls = 0', 'calls = 7')])
    await (await launch(t, bundle, '', {BOWLINE_CACHE_DIR: cache})).call('Count');
  t.is(readdirSync(join(cache, 'code')).length, 2);
});
