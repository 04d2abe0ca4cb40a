// `make release`, and a host for what it writes.
import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import {newAuthority} from '../../../provider/kube/testing/certificates.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {newKeyring} from '../../../scripts/release/keyring.test-support.ts';
import {run, type Finished} from '../../../test-cluster/tools/run.ts';
import {cleanEnvironment} from '../../../test-cluster/tools/terraform.ts';
import type {Scenario} from '../../harness/index.ts';

export async function makeRelease(...settings: string[]): Promise<Finished> {
  const keyring = newKeyring('release@example.com');
  try {
    // Other tests are using the packages, so make must not install them anew.
    const args = ['--old-file=node_modules/.package-lock.json', 'release', 'GPG_KEY=release@example.com', ...settings];
    return await run('make', args, {cwd: ROOT, env: {...cleanEnvironment(), ...keyring.env}});
  } finally {
    keyring.remove();
  }
}

/** A plain file host, which knows a type only by a file's extension. */
export async function host({t}: Scenario, folder: string) {
  const authority = await newAuthority();
  const served = {name: '', ca: authority.ca, tamper: (_path: string, bytes: Buffer): Uint8Array | string => bytes};
  const server = createServer(await authority.issue('127.0.0.1'), ({url = ''}, response) => {
    if (!existsSync(join(folder, url))) return void response.writeHead(404).end();
    response.setHeader('content-type', url.endsWith('.json') ? 'application/json' : 'application/octet-stream');
    response.end(served.tamper(url, readFileSync(join(folder, url))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close().closeAllConnections());
  served.name = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return served;
}
