import {rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {ROOT} from '../build/bundle.ts';
import {buildPackage} from '../build/package.ts';
import {NOTICES_FILE, noticesFor} from './notices.ts';

/** The provider's package as it is handed out, with its libraries' licences. */
export async function buildPortablePackage(directory: string): Promise<void> {
  await buildPackage(directory);
  writeFileSync(join(directory, NOTICES_FILE), await noticesFor('provider/main.ts'));
}

/** Writes what the npm package holds: the `bowline` command, and beside it the provider's package. */
export async function buildCommand(directory: string): Promise<string> {
  const command = join(directory, 'bowline.cjs');
  rmSync(directory, {recursive: true, force: true});
  await buildPortablePackage(join(directory, 'provider'));
  await build({
    entryPoints: [join(ROOT, 'cli/main.ts')],
    outfile: command,
    bundle: true,
    platform: 'node',
    target: 'node20',
    minifySyntax: true,
    banner: {js: '#!/usr/bin/env node'},
  });
  writeFileSync(join(directory, NOTICES_FILE), await noticesFor('cli/main.ts'));
  return command;
}
