import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {ROOT} from '../build/bundle.ts';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

export const notice = (title: string, text: string) => `${title}\n${'='.repeat(title.length)}\n\n${text.trim()}\n`;

function noticeFor(directory: string): string {
  const manifest = readFileSync(join(directory, 'package.json'), 'utf8');
  const {name, version, license} = JSON.parse(manifest) as Record<string, string | undefined>;
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[cs]e|copying|notice|copyrightnotice)/i.test(file))
    .sort()
    .map((file) => readFileSync(join(directory, file), 'utf8'));
  if (!texts.length && !license) throw new Error(`${name} is bundled but names no licence.`);
  return notice(`${name} ${version}`, texts.join('\n') || `Licence: ${license}. The package holds no licence file.`);
}

/** The licences of the libraries that end up in a bundle of this entry point. */
export async function noticesFor(entry: string): Promise<string> {
  const {metafile} = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    write: false,
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const notices = [...new Set(packages)].map((directory) => noticeFor(join(ROOT, directory)));
  return ['This program contains the following libraries.\n', ...[...new Set(notices)].sort()].join('\n');
}
