import {existsSync} from 'node:fs';
import {resolve} from 'node:path';

/** The whole package's own copy of a program. The small package has none. */
export function shipped(name: 'helm' | 'kustomize'): string | undefined {
  const folder = process.env.BOWLINE_PACKAGE_DIR;
  return folder && existsSync(resolve(folder, name)) ? resolve(folder, name) : undefined;
}
