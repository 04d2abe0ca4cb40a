// Each version of npm that users have, on the Node of the whole package, since npm 12 needs a recent one.
import {join} from 'node:path';
import type {Platform} from '../../../cli/install/portable.ts';
import {cacheDirectory} from '../../../provider/support/cache-directory.ts';
import {PLATFORM} from '../../../provider/support/release.ts';
import {obtain} from '../../../scripts/release/obtain.ts';
import {PARTS} from '../../../scripts/release/pins.ts';
import {fillOnce} from '../../../test-cluster/tools/cache.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {succeeding} from './support.ts';

export const NPM_VERSIONS = {10: '10.9.11', 11: '11.19.1', 12: '12.2.3'};

/** A PATH on which that version comes first. */
export async function pathWithNpm(version: string): Promise<string> {
  const project = join(cacheDirectory(process.env), 'tools', `npm-${version}`);
  await fillOnce(project, async (cwd) => {
    await succeeding(run('npm', ['install', '--prefix', cwd, '--no-audit', `npm@${version}`], {cwd}));
  });
  const nodes = await Promise.all(
    PARTS[PLATFORM as Platform].filter(({files}) => files.node).map((part) => obtain(part)),
  );
  return [join(project, 'node_modules/.bin'), ...nodes.map(({folder}) => folder), process.env.PATH].join(':');
}
