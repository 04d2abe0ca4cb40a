import {mkdtempSync, rmSync} from 'node:fs';
import {rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {atExit} from './at-exit.ts';

/** Gives work a folder that only this user can read, and removes it afterwards. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'bowline-scratch-'));
  const callOff = atExit(() => rmSync(folder, {recursive: true, force: true, maxRetries: 3}));
  try {
    return await work(folder);
  } finally {
    await rm(folder, {recursive: true, force: true});
    callOff();
  }
}
