import {fillOnce} from './cache.ts';
import type {Release} from './catalog.ts';
import {condaInstall} from './conda.ts';
import {download} from './download.ts';

export interface InstallOptions {
  /** Stands in for `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Replaces the origin of every maker's address. */
  downloadBaseUrl?: string;
  onProgress?: (line: string) => void;
}

export interface Installation {
  title: string;
  /** The cache directory to make. */
  entry: string;
  condaSpec: string;
  release: Release;
  /** Copies what is wanted from an installed or unpacked tree to the cache entry; throws if it is not there. */
  collect(tree: string, output: string): Promise<void>;
  advice: string;
}

/** Fills a cache entry from conda-forge, or else from the maker. */
export async function install(wanted: Installation, options: InstallOptions): Promise<void> {
  const sources = {
    'conda-forge': (scratch: string) => condaInstall(wanted.condaSpec, scratch, options.env ?? process.env),
    "its maker's releases": (scratch: string) => download(wanted.release, scratch, options.downloadBaseUrl),
  };
  const failures: string[] = [];
  for (const [source, obtain] of Object.entries(sources)) {
    try {
      return await fillOnce(wanted.entry, async (output, scratch) => {
        options.onProgress?.(`Installing ${wanted.title} from ${source}`);
        await wanted.collect(await obtain(scratch), output);
      });
    } catch (error) {
      failures.push(`  From ${source}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  throw new Error([`Cannot get ${wanted.title}. ${wanted.advice}`, ...failures].join('\n'));
}

/** Versions become parts of paths, addresses and command lines. */
export function checkedVersion(version: string): string {
  if (!/^v?\d+(\.\d+){0,2}$/.test(version)) throw new Error(`"${version}" is not a version such as 1.34 or 1.34.3.`);
  return version.replace(/^v/, '');
}
