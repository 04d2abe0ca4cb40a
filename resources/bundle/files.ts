// Finds and reads the files of a bundle.
import {isUtf8} from 'node:buffer';
import {readFileSync, statSync} from 'node:fs';
import {resolve} from 'node:path';
import {readText, showPath} from '../../provider/kube/files.ts';
import {MAX_BYTES} from '../../provider/support/limits.ts';

const MANIFEST_FILES = '*.{yaml,yml,json}';

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A path that exists is never read as a glob, whatever characters it has. A folder gives the files directly in it. */
export async function filesNamedBy(entry: string): Promise<string[]> {
  const stat = statOf(entry);
  if (stat && !stat.isDirectory()) return [entry];
  const {default: glob} = await import('fast-glob');
  const shown = showPath(entry);
  if (!stat && ((shown !== entry && /\n/.test(entry)) || !entry || !glob.isDynamicPattern(entry)))
    throw new Error(
      `There is no file or folder ${shown || 'with an empty name'}. A relative path starts at ${resolve()}.`,
    );

  // The module's own path may have characters that mean something in a glob.
  const parts = entry.split('/');
  const depth = stat ? parts.length : parts.findLastIndex((_, i) => statOf(`${parts.slice(0, i + 1).join('/')}/`)) + 1;
  const [folder, pattern] = [parts.slice(0, depth), parts.slice(depth)].map((it) => it.join('/'));
  const cwd = depth ? `${folder?.replace(/\/+$/, '')}/` : '';
  const options = {cwd: resolve(cwd), caseSensitiveMatch: !stat};
  const found = await glob(pattern || MANIFEST_FILES, options);
  if (found.length) return found.sort().map((path) => cwd + path);
  throw new Error(stat ? `The folder ${shown} has no .yaml, .yml or .json file.` : `${shown} matches no file.`);
}

export function readManifestFile(path: string): string {
  const stat = statOf(path);
  if (stat && !stat.isFile()) throw new Error(`${path} is not an ordinary file.`);
  if (stat && stat.size > MAX_BYTES) throw new Error(`${path} is larger than 64 MB.`);
  return refusingBroken(readText(path, 'the file'), () => readFileSync(path), path);
}

/** Reading on would write a replacement character into the cluster, where the source has another. */
export function refusingBroken(text: string, bytes: () => Buffer, source: string): string {
  const broken = text.indexOf('\uFFFD');
  if (broken >= 0 && !isUtf8(bytes()))
    throw new Error(`${source} is not UTF-8 in line ${text.slice(0, broken).split('\n').length}. Save it as UTF-8.`);
  return text;
}
