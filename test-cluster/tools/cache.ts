import {existsSync} from 'node:fs';
import {mkdir, mkdtemp, rename, rm} from 'node:fs/promises';
import path from 'node:path';
import {lockPath} from '../lock.ts';

/** Puts files into `output`, using `scratch` for anything else. */
export type Fill = (output: string, scratch: string) => Promise<void>;

/** Makes the directory `entry` unless it exists. It appears whole or not at all, so readers need no lock. */
export async function fillOnce(entry: string, fill: Fill): Promise<void> {
  if (existsSync(entry)) return;
  await mkdir(path.dirname(entry), {recursive: true});
  const unlock = await lockPath(entry, 30_000);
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
    await unlock();
  }
}
