import {existsSync} from 'node:fs';
import {mkdir, mkdtemp, rename, rm} from 'node:fs/promises';
import path from 'node:path';

export {cacheDirectory} from '../../provider/support/cache-directory.ts';

/** Puts files into `output`, using `scratch` for anything else. */
export type Fill = (output: string, scratch: string) => Promise<void>;

/** Makes the directory `entry` unless it exists. It appears whole or not at all, so readers need no lock. */
export async function fillOnce(entry: string, fill: Fill): Promise<void> {
  if (existsSync(entry)) return;
  await mkdir(path.dirname(entry), {recursive: true});
  // Loaded late, because it installs signal handlers.
  const {lock} = (await import('proper-lockfile')).default;
  const unlock = await lock(entry, {
    realpath: false,
    stale: 30_000,
    retries: {retries: 3600, factor: 1, minTimeout: 250},
    // A lost lock only costs a second download: the rename below still decides.
    onCompromised: () => undefined,
  });
  const scratch = await mkdtemp(`${entry}.partial-`);
  try {
    if (existsSync(entry)) return;
    const output = path.join(scratch, 'output');
    await mkdir(output);
    await fill(output, scratch);
    await rename(output, entry).catch((error: unknown) => {
      if (!existsSync(entry)) throw error;
    });
  } finally {
    await rm(scratch, {recursive: true, force: true});
    await unlock().catch(() => undefined);
  }
}
