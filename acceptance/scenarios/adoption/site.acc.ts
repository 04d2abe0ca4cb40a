import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {zipSync} from 'fflate';
import {PLATFORMS, PRODUCT, zipFiles, zipName} from '../../../cli/install/portable.ts';
import {serve} from '../../../provider/kube/testing/server.ts';
import {ADDRESS, PLATFORM, VERSION} from '../../../provider/support/release.ts';
import {sha256} from '../../../scripts/release/archive.ts';
import {newKeyring} from '../../../scripts/release/keyring.test-support.ts';
import {smallPackage} from '../../../scripts/release/packages.ts';
import {signingKey} from '../../../scripts/release/signing.ts';
import {writeSite} from '../../../scripts/release/site.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {host, makeRelease} from './hosted-site.ts';
import {succeeding, temporary} from './support.ts';

const site = temporary('my site');
const otherZip = zipSync({[`${PRODUCT}_v${VERSION}`]: Buffer.from('another program')});
const ownZip = zipName(VERSION, PLATFORM);
const checksumOf = (platform: string) =>
  sha256(readFileSync(join(site, 'packages', VERSION, zipName(VERSION, platform))));

// The protocols are the same for a whole package, which takes far longer to download and check. workers.acc.ts has one.
test.before('a release', async () => {
  const small = zipFiles(await smallPackage());
  const other = PLATFORMS.find((name) => name !== PLATFORM);
  const packages = PLATFORMS.map((platform) => ({
    platform,
    isWhole: platform === other,
    zip: platform === other ? otherZip : small,
  }));
  const keyring = newKeyring('release@example.com');
  try {
    writeSite({directory: site, key: signingKey('release@example.com', {...process.env, ...keyring.env}), packages});
  } finally {
    keyring.remove();
  }
});

test("a maker's download whose checksum differs stops the release", async (t) => {
  const makers = await serve(t, [(response) => response.end('another program')]);
  const [output, cache] = [join(temporary('site'), 'site'), temporary('cache')];
  const {code, stderr} = await makeRelease(`SITE=${output}`, `DOWNLOADS=${makers.host}`, `BOWLINE_CACHE_DIR=${cache}`);
  t.not(code, 0);
  t.regex(stderr, /the checksum of node-v.*-darwin-x64\.tar\.gz is \w+, not the pinned \w+\.\nNothing was written/);
  t.false(existsSync(output));
});

async function trustedHost(s: Scenario) {
  const served = await host(s, site);
  s.tf.write('ca.pem', served.ca);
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
  s.t.is(lock.match(/"h1:/g)?.length, 2, 'one for the small package, and one for the other');
  await s.applyOnly(`resource "kubernetes_config_map_v1" "proof" {\n${s.meta('proof')}\n}`);
  s.t.regex(String((await s.kube.get('ConfigMap', 'proof')).metadata.managedFields?.[0]?.manager), /^bowline/);
  s.t.is(s.tf.read('.terraform.lock.hcl'), lock);
}

for (const cli of ['terraform', 'tofu']) {
  scenario(`${cli} installs the release from its registry, and refuses a tampered one`, {cli}, async (s) => {
    const served = await trustedHost(s);
    s.tf.write('cli.tfrc', '');
    s.tf.write('versions.tf', s.tf.read('versions.tf').replace('terraform.local', served.name));

    served.tamper = (path, bytes) => (path.endsWith(ownZip) ? otherZip : bytes);
    await refusesInit(s, /incorrect\s+checksum/);
    const honest = checksumOf(PLATFORM);
    served.tamper = (path, bytes) =>
      path.endsWith('.sig')
        ? bytes
        : path.endsWith(ownZip)
          ? otherZip
          : String(bytes).replaceAll(honest, sha256(otherZip));
    await refusesInit(s, /signature/);

    served.tamper = (_path, bytes) => bytes;
    s.t.regex(await succeeding(cliOf(s, 'init')), /signed, key ID[^]*needs Node 20/);
    for (const sum of PLATFORMS.map(checksumOf)) s.t.true(s.tf.read('.terraform.lock.hcl').includes(`"zh:${sum}"`));
    await locksAndApplies(s);
  });

  scenario(`${cli} installs the release from its mirror, and refuses a tampered one`, {cli}, async (s) => {
    const served = await trustedHost(s);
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
