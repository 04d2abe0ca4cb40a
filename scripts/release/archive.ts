// A release as a provider registry wants it: a zip for the platform, a manifest, and the checksums of both.
import {createHash} from 'node:crypto';
import {existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {zipSync} from 'fflate';
import {PRODUCT, zipAttributes, zipName} from '../../cli/install/portable.ts';
import {PLATFORM, VERSION} from '../../provider/support/release.ts';
import {buildExecutable} from './executable.ts';
import {notice, NOTICES_FILE, noticesFor} from './notices.ts';

/** Where the official archives, and then the packages made from them, keep it. */
function nodeLicence(): string {
  const prefix = dirname(dirname(process.execPath));
  const places = ['LICENSE', 'share/doc/node/LICENSE', 'share/doc/nodejs/LICENSE', 'share/doc/nodejs/copyright'];
  const file = process.env.NODE_LICENSE_FILE || places.map((place) => join(prefix, place)).find(existsSync);
  if (!file) throw new Error(`Node's licence must ship with it, and is not under ${prefix}. Set NODE_LICENSE_FILE.`);
  return notice(`Node.js ${process.version}`, readFileSync(file, 'utf8'));
}

async function zippedProvider(): Promise<Uint8Array> {
  const notices = `${await noticesFor('provider/main.ts')}\n${nodeLicence()}`;
  const scratch = mkdtempSync(join(tmpdir(), 'bowline-release-'));
  const name = `${PRODUCT}_v${VERSION}`;
  try {
    await buildExecutable(join(scratch, name));
    return zipSync(
      {
        [name]: [readFileSync(join(scratch, name)), zipAttributes(name)],
        [NOTICES_FILE]: [Buffer.from(notices), zipAttributes(NOTICES_FILE)],
      },
      {level: 1},
    );
  } finally {
    rmSync(scratch, {recursive: true, force: true});
  }
}

export type Files = Record<string, Uint8Array | string>;

export const PROTOCOLS = ['6.0'];
export const CHECKSUMS = `${PRODUCT}_${VERSION}_SHA256SUMS`;

export const sha256 = (content: Uint8Array | string) => createHash('sha256').update(content).digest('hex');
export const jsonText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** As `sha256sum` prints them. */
export const checksumLines = (files: readonly (readonly [string, Uint8Array | string])[]): string =>
  files.map(([name, content]) => `${sha256(content)}  ${name}\n`).join('');

export function withManifestAndChecksums(zips: Files): Files {
  const manifest = jsonText({version: 1, metadata: {protocol_versions: PROTOCOLS}});
  const files = {...zips, [`${PRODUCT}_${VERSION}_manifest.json`]: manifest};
  return {...files, [CHECKSUMS]: checksumLines(Object.entries(files))};
}

/** Returns the paths that it wrote. */
export async function buildRelease(directory: string): Promise<string[]> {
  const files = withManifestAndChecksums({[zipName(VERSION, PLATFORM)]: await zippedProvider()});
  mkdirSync(directory, {recursive: true});
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return Object.keys(files).map((name) => join(directory, name));
}
