import test from 'ava';
import {execFile} from 'node:child_process';
import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {newAuthority} from '../../provider/kube/testing/certificates.ts';
import {httpProxy} from '../../provider/kube/testing/proxies.ts';
import {folder, listen, serve} from '../../provider/kube/testing/server.ts';

const {ca, issue} = await newAuthority();
const tls = await issue('127.0.0.1');
const digest = createHash('sha256').update('program').digest('hex');
const maker = (response, {path}) => response.end(path === '/tool' ? 'program' : digest);

for (const [NO_PROXY, proxied] of [
  ['other.test', true],
  ['other.test,127.0.0.1', false],
]) {
  test(`HTTPS_PROXY ${proxied ? 'carries' : 'spares'} a download with NO_PROXY=${NO_PROXY}`, async (t) => {
    const {host, port} = await serve(t, [maker], {tls});
    const tunnels = [];
    const HTTPS_PROXY = `http://u:p@127.0.0.1:${await listen(t, httpProxy(port, 'u:p', tunnels))}`;
    const scratch = folder(t, {'ca.crt': ca});
    const release = {url: `${host}/tool`, checksumsUrl: `${host}/tool.sha256`};
    // Node reads NODE_EXTRA_CA_CERTS only as it starts.
    const script = `
      import {download} from ${JSON.stringify(new URL('download.ts', import.meta.url))};
      await download(${JSON.stringify(release)}, ${JSON.stringify(scratch)});`;
    const env = {HTTPS_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS: join(scratch, 'ca.crt')};
    await promisify(execFile)(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], {env});
    t.is(readFileSync(join(scratch, 'download/tool'), 'utf8'), 'program');
    t.deepEqual([...new Set(tunnels)], proxied ? [`127.0.0.1:${port}`] : []);
  });
}
