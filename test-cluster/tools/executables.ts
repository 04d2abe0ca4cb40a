import {execFile} from 'node:child_process';
import {accessSync, constants, statSync} from 'node:fs';
import path from 'node:path';
import {promisify} from 'node:util';
import {catalog, versionFits, type ToolName} from './catalog.ts';

export const execute = promisify(execFile);

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export const executablesIn = (searchPath: string | undefined, name: string): string[] =>
  (searchPath ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((directory) => path.resolve(directory, name))
    .filter(isExecutable);

export async function hasVersion(name: ToolName, file: string, wanted: string): Promise<boolean> {
  // Without this variable Terraform asks its maker whether there is a newer release.
  const env = {...process.env, CHECKPOINT_DISABLE: '1'};
  const output = await execute(file, catalog[name].versionArguments, {env, timeout: 60_000}).catch(() => undefined);
  const actual = /\d+\.\d+\.\d+/.exec(output?.stdout ?? '')?.[0];
  return actual !== undefined && versionFits(name, actual, wanted);
}
