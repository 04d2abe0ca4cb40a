// A release as a provider registry wants it: a zip for the platform, a manifest, and the checksums of both.
import {createHash} from 'node:crypto';
import {existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {zipSync} from 'fflate';
import {PLATFORM, VERSION} from '../../provider/support/release.ts';
import {buildExecutable} from './executable.ts';
import {notice, NOTICES_FILE, noticesFor} from './notices.ts';

const PRODUCT = 'terraform-provider-kubernetes';
const UNIX = 3;
const withMode = (mode: number) => ({os: UNIX, attrs: (0o100000 | mode) * 2 ** 16});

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
        [name]: [readFileSync(join(scratch, name)), withMode(0o755)],
        [NOTICES_FILE]: [Buffer.from(notices), withMode(0o644)],
      },
      {level: 1},
    );
  } finally {
    rmSync(scratch, {recursive: true, force: true});
  }
}

/** Returns the paths that it wrote. */
export async function buildRelease(directory: string): Promise<string[]> {
  const stem = `${PRODUCT}_${VERSION}`;
  const files: Record<string, Uint8Array | string> = {
    [`${stem}_${PLATFORM}.zip`]: await zippedProvider(),
    [`${stem}_manifest.json`]: `${JSON.stringify({version: 1, metadata: {protocol_versions: ['6.0']}}, null, 2)}\n`,
  };
  files[`${stem}_SHA256SUMS`] = Object.entries(files)
    .map(([name, content]) => `${createHash('sha256').update(content).digest('hex')}  ${name}\n`)
    .join('');
  mkdirSync(directory, {recursive: true});
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return Object.keys(files).map((name) => join(directory, name));
}
