// Downloaded charts. The cache only saves time, so without a home that can be written they last as long as the process.
import {randomUUID} from 'node:crypto';
import {existsSync, mkdtempSync, rmSync} from 'node:fs';
import {copyFile, mkdir, rename} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {cacheDirectory} from '../support/cache-directory.ts';

let temporary: string | undefined;

function temporaryFolder(): string {
  if (temporary) return temporary;
  const folder = mkdtempSync(join(tmpdir(), 'bowline-charts-'));
  process.once('exit', () => rmSync(folder, {recursive: true, force: true}));
  return (temporary = folder);
}

function lastingFolder(): string | undefined {
  try {
    return join(cacheDirectory(process.env), 'charts');
  } catch {
    // The user has no account, and so no home.
    return undefined;
  }
}

export const cachedChart = (name: string): string | undefined =>
  [lastingFolder(), temporary].flatMap((folder) => (folder ? join(folder, name) : [])).find(existsSync);

/** Returns the path of the copy. */
export async function cacheChart(archive: string, name: string): Promise<string> {
  const copyTo = async (folder: string) => {
    const partial = join(folder, `${name}.${randomUUID()}`);
    await mkdir(folder, {recursive: true, mode: 0o700});
    await copyFile(archive, partial);
    await rename(partial, join(folder, name));
    return join(folder, name);
  };
  const lasting = lastingFolder();
  return lasting ? copyTo(lasting).catch(() => copyTo(temporaryFolder())) : copyTo(temporaryFolder());
}
