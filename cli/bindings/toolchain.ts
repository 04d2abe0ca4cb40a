// The packages that only `bowline bindings` needs. At 150 MB for each CDK, they are installed on first use.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {digest} from '../../provider/support/digest.ts';
import {fillOnce} from '../../test-cluster/tools/cache.ts';
import type {Scratch} from '../programs.ts';
import {note} from '../report.ts';
import cdktfLock from './cdktf/package-lock.json' with {type: 'json'};
import cdktfManifest from './cdktf/package.json' with {type: 'json'};
import cdktnLock from './cdktn/package-lock.json' with {type: 'json'};
import cdktnManifest from './cdktn/package.json' with {type: 'json'};

export type Flavour = 'cdktf' | 'cdktn';

const TOOLCHAINS = {
  cdktf: {manifest: cdktfManifest, lock: cdktfLock},
  cdktn: {manifest: cdktnManifest, lock: cdktnLock},
};

export const toolchainFolder = (flavour: Flavour): string =>
  join(cacheDirectory(process.env), 'generators', `${flavour}-${digest(TOOLCHAINS[flavour].lock)}`);

/** Returns the folder of its package.json. */
export async function installToolchain(flavour: Flavour, {must}: Scratch): Promise<string> {
  const {manifest, lock} = TOOLCHAINS[flavour];
  const folder = toolchainFolder(flavour);
  await fillOnce(folder, async (cwd) => {
    note(`Installing the generator for ${flavour} from npm, in ${folder}. Only the first run does this.`);
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
    writeFileSync(join(cwd, 'package-lock.json'), JSON.stringify(lock));
    // npm shows its own progress on a terminal. Standard output is for the tarball's path.
    await must('npm', ['ci', '--prefix', cwd, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
      cwd,
      stdio: ['ignore', 2, 2],
    });
  });
  return folder;
}
