import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import http from 'node:http';
import {tmpdir} from 'node:os';
import path from 'node:path';
import test from 'ava';
import {zipSync} from 'fflate';
import {PLATFORM} from '../../provider/support/release.ts';
import {closeServer, listenOnLoopback} from '../network.ts';
import {catalog, hashicorpRelease} from './catalog.ts';
import {resolveProvider, resolveTool} from './index.ts';

const reporting = (version) => `#!/bin/sh\necho "Tool v${version}"\n`;
const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** An empty machine, and a mock of the makers' servers. */
async function machine(t) {
  const root = mkdtempSync(path.join(tmpdir(), 'bowline-tools-'));
  const files = new Map();
  const requests = [];
  const server = http.createServer(({url}, response) => {
    requests.push(url);
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  });
  const downloadBaseUrl = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  t.teardown(async () => {
    await closeServer(server);
    rmSync(root, {recursive: true});
  });
  const env = {PATH: `${root}/bin`, BOWLINE_TOOLS_DIR: `${root}/tools`, XDG_CACHE_HOME: `${root}/cache`};
  return {
    root,
    requests,
    options: {env, downloadBaseUrl},
    put(file, content) {
      mkdirSync(path.dirname(`${root}/${file}`), {recursive: true});
      writeFileSync(`${root}/${file}`, content, {mode: 0o755});
      return `${root}/${file}`;
    },
    publish({url, checksumsUrl}, content, digest = sha256(content)) {
      const list = `${sha256('other')}  other.zip\n${digest}  ${path.basename(url)}\n`;
      files.set(new URL(url).pathname, content);
      files.set(new URL(checksumsUrl).pathname, checksumsUrl.endsWith('.sha256') ? digest : list);
    },
  };
}

test.serial('the tools directory comes before PATH, and a version that does not fit is passed over', async (t) => {
  const {put, options} = await machine(t);
  const onPath = put('bin/terraform', reporting('1.15.2'));
  const chosen = put('tools/terraform', reporting('1.15.5'));
  t.is(await resolveTool('terraform', options), chosen);
  t.is(await resolveTool('terraform', {...options, version: '1.15.2'}), onPath);
  await t.throwsAsync(resolveTool('terraform', {...options, version: '1.1'}));
});

test.serial('a conda client comes before a download', async (t) => {
  const {put, options, requests, root} = await machine(t);
  const packaged = put('package/tofu', reporting('1.11.5'));
  put(
    'bin/mamba',
    `#!/bin/sh\nPATH=/usr/bin:/bin\necho "$@" >${root}/args\nmkdir -p "$6/bin" && cp ${packaged} "$6/bin"\n`,
  );
  t.is(await resolveTool('tofu', options), `${root}/cache/bowline/tools/${PLATFORM}/tofu-1.11/tofu`);
  t.regex(readFileSync(`${root}/args`, 'utf8'), /--no-deps .* --channel conda-forge opentofu=1\.11\n/);
  t.deepEqual(requests, []);
});

test.serial('concurrent callers share one download', async (t) => {
  const {publish, options, requests} = await machine(t);
  publish(catalog.terraform.release('1.5'), zipSync({terraform: Buffer.from(reporting('1.5.7'))}));
  const paths = await Promise.all([1, 2, 3].map(() => resolveTool('terraform', {...options, version: '1.5'})));
  t.is(new Set(paths).size, 1);
  t.is(String(execFileSync(paths[0])), 'Tool v1.5.7\n');
  t.is(requests.length, 2);
});

test.serial('KUBERNETES_VERSION picks the series of a bare binary', async (t) => {
  const {publish, options} = await machine(t);
  publish(catalog.kubectl.release('1.30'), reporting('1.30.3'));
  options.env.KUBERNETES_VERSION = '1.30';
  t.is(readFileSync(await resolveTool('kubectl', options), 'utf8'), reporting('1.30.3'));
});

test.serial('etcd is unpacked from its archive, in place of one that is too old', async (t) => {
  const {put, publish, options, root} = await machine(t);
  put('bin/etcd', reporting('3.3.25'));
  put('etcd-release/etcd', reporting('3.5.21'));
  const release = catalog.etcd.release('3');
  const zipped = zipSync({'etcd-release/etcd': Buffer.from(reporting('3.5.21'))});
  publish(release, release.url.endsWith('.zip') ? zipped : execFileSync('tar', ['-cz', '-C', root, 'etcd-release']));
  t.is(readFileSync(await resolveTool('etcd', options), 'utf8'), reporting('3.5.21'));
});

test.serial('kustomize is unpacked from an archive that has no folder', async (t) => {
  const {put, publish, options, root} = await machine(t);
  put('kustomize', reporting('5.8.1'));
  publish(catalog.kustomize.release('5'), execFileSync('tar', ['-cz', '-C', root, 'kustomize']));
  t.is(readFileSync(await resolveTool('kustomize', options), 'utf8'), reporting('5.8.1'));
});

test.serial('a wrong checksum caches nothing, and one message says what to install', async (t) => {
  const {publish, options, root} = await machine(t);
  publish(catalog.kubectl.release('1.34'), reporting('1.34.3'), sha256('something else'));
  await t.throwsAsync(resolveTool('kubectl', options), {
    message: /^Cannot get kubectl 1\.34\. .*BOWLINE_TOOLS_DIR.*micromamba.*\n.*none of .*\n.*the checksum of kubectl/,
  });
  t.deepEqual(readdirSync(`${root}/cache/bowline/tools/${PLATFORM}`), []);
});

test.serial('a provider is mirrored for both registries', async (t) => {
  const {publish, options} = await machine(t);
  const binary = 'terraform-provider-google_v7.1.0_x5';
  publish(hashicorpRelease('terraform-provider-google', '7.1.0'), zipSync({[binary]: Buffer.from('plugin')}));
  const mirror = await resolveProvider('google', '7.1.0', options);
  for (const registry of ['registry.terraform.io', 'registry.opentofu.org']) {
    t.deepEqual(readdirSync(`${mirror}/${registry}/hashicorp/google/7.1.0/${PLATFORM}`), [binary]);
  }
});

test.serial('a malformed version is refused', async (t) => {
  const {options} = await machine(t);
  await t.throwsAsync(resolveTool('tofu', {...options, version: 'latest'}), {message: /not a version/});
  await t.throwsAsync(resolveProvider('kubernetes', '3.1', options), {message: /whole version/});
});
