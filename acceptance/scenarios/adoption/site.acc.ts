import {once} from 'node:events';
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import test from 'ava';
import {zipSync} from 'fflate';
import {PLATFORMS, PRODUCT, zipName} from '../../../cli/install/portable.ts';
import {newAuthority} from '../../../provider/kube/testing/certificates.ts';
import {ADDRESS, PLATFORM, VERSION} from '../../../provider/support/release.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {sha256} from '../../../scripts/release/archive.ts';
import {newKeyring} from '../../../scripts/release/keyring.test-support.ts';
import {cleanEnvironment, run} from '../../harness/cli.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {succeeding, temporary} from './support.ts';

const [site, executables] = [temporary('my site'), temporary('executables')];
const authority = await newAuthority();
const otherZip = zipSync({[`${PRODUCT}_v${VERSION}`]: Buffer.from('another program')});
const ownZip = zipName(VERSION, PLATFORM);

test.before('make release', async () => {
  // Stands for an executable that was built elsewhere, so that the platforms' checksums differ.
  writeFileSync(
    join(
      executables,
      zipName(
        VERSION,
        PLATFORMS.find((name) => name !== PLATFORM)!,
      ),
    ),
    otherZip,
  );
  const keyring = newKeyring('release@example.com');
  try {
    const settings = ['GPG_KEY=release@example.com', `SITE=${site}`, `EXECUTABLES=${executables}`];
    // Other tests are using the packages, so make must not install them anew.
    const args = ['--old-file=node_modules/.package-lock.json', 'release', ...settings];
    await succeeding(run('make', args, {cwd: ROOT, env: {...cleanEnvironment(), ...keyring.env}}));
  } finally {
    keyring.remove();
  }
});

/** A plain file host, which knows a type only by a file's extension. */
async function host(s: Scenario) {
  const served = {name: '', tamper: (_path: string, bytes: Buffer): Uint8Array | string => bytes};
  const server = createServer(await authority.issue('127.0.0.1'), ({url = ''}, response) => {
    if (!existsSync(join(site, url))) return void response.writeHead(404).end();
    response.setHeader('content-type', url.endsWith('.json') ? 'application/json' : 'application/octet-stream');
    response.end(served.tamper(url, readFileSync(join(site, url))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  s.t.teardown(() => void server.close().closeAllConnections());
  served.name = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  s.tf.write('ca.pem', authority.ca);
  Object.assign(s.tf.env, {SSL_CERT_FILE: s.tf.path('ca.pem'), HOME: temporary('home')});
  return served;
}

const cliOf = (s: Scenario, ...args: string[]) =>
  run(s.tf.cli, [...args, '-no-color'], {cwd: s.tf.directory, env: s.tf.env});

async function refusesInit(s: Scenario, pattern: RegExp) {
  const {code, stderr} = await cliOf(s, 'init');
  s.t.is(code, 1);
  s.t.regex(stderr, pattern);
}

async function locksAndApplies(s: Scenario, ...lockOptions: string[]) {
  await succeeding(cliOf(s, 'providers', 'lock', ...lockOptions, ...PLATFORMS.map((name) => `-platform=${name}`)));
  const lock = s.tf.read('.terraform.lock.hcl');
  s.t.is(lock.match(/"h1:/g)?.length, 2, 'one for the portable package, and one for the executable');
  await s.applyOnly(`resource "kubernetes_config_map_v1" "proof" {\n${s.meta('proof')}\n}`);
  s.t.regex(String((await s.kube.get('ConfigMap', 'proof')).metadata.managedFields?.[0]?.manager), /^bowline/);
  s.t.is(s.tf.read('.terraform.lock.hcl'), lock);
}

for (const cli of ['terraform', 'tofu']) {
  scenario(`${cli} installs the release from its registry, and refuses a tampered one`, {cli}, async (s) => {
    const served = await host(s);
    s.tf.write('cli.tfrc', '');
    s.tf.write('versions.tf', s.tf.read('versions.tf').replace('terraform.local', served.name));

    served.tamper = (path, bytes) => (path.endsWith(ownZip) ? otherZip : bytes);
    await refusesInit(s, /incorrect\s+checksum/);
    const honest = sha256(readFileSync(join(site, 'packages', VERSION, ownZip)));
    served.tamper = (path, bytes) =>
      path.endsWith('.sig')
        ? bytes
        : path.endsWith(ownZip)
          ? otherZip
          : String(bytes).replaceAll(honest, sha256(otherZip));
    await refusesInit(s, /signature/);

    served.tamper = (_path, bytes) => bytes;
    s.t.regex(await succeeding(cliOf(s, 'init')), /signed, key ID[^]*needs Node 20/);
    for (const sum of [honest, sha256(otherZip)]) s.t.true(s.tf.read('.terraform.lock.hcl').includes(`"zh:${sum}"`));
    await locksAndApplies(s);
  });

  scenario(`${cli} installs the release from its mirror, and refuses a tampered one`, {cli}, async (s) => {
    const served = await host(s);
    const url = `https://${served.name}/mirror/`;
    s.tf.write('cli.tfrc', `provider_installation {\nnetwork_mirror {\nurl = "${url}"\ninclude = ["${ADDRESS}"]\n}\n}`);

    served.tamper = (path, bytes) => (path.endsWith(ownZip) ? otherZip : bytes);
    await refusesInit(s, /checksum/);
    served.tamper = (_path, bytes) => bytes;
    await locksAndApplies(s, `-net-mirror=${url}`);
    const offered = readFileSync(join(site, 'mirror', ADDRESS, `${VERSION}.json`), 'utf8');
    for (const hash of s.tf.read('.terraform.lock.hcl').match(/"h1:.*"/g)!) s.t.true(offered.includes(hash));
  });
}
