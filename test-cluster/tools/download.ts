import {createHash} from 'node:crypto';
import {mkdir, readdir, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {unzipSync} from 'fflate';
import type {Release} from './catalog.ts';
import {execute} from './executables.ts';

/** `baseUrl` replaces the origin of `url`. */
export async function get(url: string, baseUrl: string | undefined): Promise<Buffer> {
  const address = baseUrl ? baseUrl.replace(/\/$/, '') + new URL(url).pathname : url;
  // Node's own fetch ignores HTTPS_PROXY and NO_PROXY. Plain HTTP is only ever a local mirror, and goes direct.
  const {EnvHttpProxyAgent, fetch} = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({httpProxy: ''});
  try {
    const signal = AbortSignal.timeout(10 * 60_000);
    const response = await fetch(address, {dispatcher, signal}).catch((error: Error) => {
      throw new Error(`${address} is unreachable (${String(error.cause ?? error)})`);
    });
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } finally {
    await dispatcher.destroy();
  }
}

/** Reads either a lone digest or the output of `sha256sum`. */
function publishedDigest(checksums: string, fileName: string): string | undefined {
  const rows = checksums
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/));
  return rows.find(([, name]) => name === fileName || (name === undefined && rows.length === 1))?.[0];
}

/** Downloads a release, verifies it, unpacks it below `scratch` and returns the directory that holds its files. */
export async function download(release: Release, scratch: string, baseUrl: string | undefined): Promise<string> {
  const fileName = path.posix.basename(release.url);
  const expected = publishedDigest((await get(release.checksumsUrl, baseUrl)).toString(), fileName);
  if (!expected) throw new Error(`no checksum is published for ${fileName}`);
  const content = await get(release.url, baseUrl);
  const actual = createHash('sha256').update(content).digest('hex');
  if (actual !== expected) throw new Error(`the checksum of ${fileName} is ${actual}, not the published ${expected}`);

  const directory = path.join(scratch, 'download');
  await mkdir(directory);
  const files = fileName.endsWith('.zip') ? unzipSync(content) : {[fileName]: content};
  for (const [name, bytes] of Object.entries(files)) {
    if (!name.endsWith('/')) await writeFile(path.join(directory, path.basename(name)), bytes, {mode: 0o755});
  }
  if (!fileName.endsWith('.tar.gz')) return directory;
  await execute('tar', ['-xzf', fileName], {cwd: directory});
  // etcd and helm come in a folder, and kustomize in none.
  const folder = (await readdir(directory, {withFileTypes: true})).find((entry) => entry.isDirectory());
  return path.join(directory, folder?.name ?? '');
}
