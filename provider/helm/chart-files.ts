// Reads a chart's folder or archive, and stops as soon as it is larger than Helm would take.
import {createReadStream} from 'node:fs';
import {readdir, readFile, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {pipeline, Readable} from 'node:stream';
import {createGunzip} from 'node:zlib';
import type {ReadEntry} from 'tar';
import {codeOf} from '../kube/errors.ts';
import {ignoreRules} from './helmignore.ts';

/** By path within the chart. A subchart's archive is unpacked under its own name, as `charts/NAME.tgz/…`. */
export type Files = Map<string, Buffer>;

const MOST_MEGABYTES = 100;
const SUBCHART_ARCHIVE = /^(charts\/[^/]+\/)*charts\/[^/_.][^/]*\.tgz$/;
/** An archive's header for each file, which also keeps an archive of empty files from being endless. */
const HEADER_BYTES = 512;

class TooLarge extends Error {}

/** Told of each file before it is read. One serves a chart with all its subcharts. */
type Allowance = (path: string, bytes: number) => void;

function allowance(): Allowance {
  let left = MOST_MEGABYTES * 2 ** 20;
  return (path, bytes) => {
    if ((left -= bytes + HEADER_BYTES) < 0)
      throw new TooLarge(
        `Unpacked, it is larger than Helm's limit of ${MOST_MEGABYTES} MB, which it passes at ${path}`,
      );
  };
}

export async function chartFiles(path: string): Promise<Files> {
  const take = allowance();
  const isFolder = (await stat(path)).isDirectory();
  return withSubcharts(await (isFolder ? folderFiles(path, take) : archiveFiles(createReadStream(path), take)), take);
}

/** Terragrunt and macOS leave these in any folder. They differ between checkouts, which would fail a saved plan. */
const STRAY_NAME = /^\.(terragrunt-|DS_Store$)/;

async function folderFiles(root: string, take: Allowance): Promise<Files> {
  const names = await readdir(root);
  // Not a chart, and it may be any size.
  if (!names.includes('Chart.yaml')) return new Map();
  const isIgnored = ignoreRules(names.includes('.helmignore') ? await readFile(join(root, '.helmignore'), 'utf8') : '');
  const files: Files = new Map();
  async function visit(folder: string): Promise<void> {
    for (const name of await readdir(join(root, folder))) {
      if (STRAY_NAME.test(name)) continue;
      const path = folder + name;
      const entry = await stat(join(root, path));
      if (isIgnored(path, entry.isDirectory())) continue;
      if (entry.isDirectory()) await visit(`${path}/`);
      if (!entry.isFile()) continue;
      take(path, entry.size);
      files.set(path, await readFile(join(root, path)));
    }
  }
  await visit('');
  return files;
}

async function archiveFiles(archive: Readable, take: Allowance): Promise<Files> {
  const {Parser} = await import('tar');
  const files: Files = new Map();
  let [isWhole, failure]: [boolean, unknown] = [false, undefined];
  const parser = new Parser({strict: true});
  parser.on('error', (error) => (failure ??= error)).on('eof', () => (isWhole = true));
  parser.on('entry', (entry: ReadEntry) => {
    // All is in one folder, named for the chart.
    const path = entry.path.replace(/^[^/]*\//, '');
    take(path, entry.size);
    const content = Buffer.alloc(entry.size);
    let filled = 0;
    entry.on('data', (chunk) => (filled += chunk.copy(content, filled)));
    if (entry.type === 'File') files.set(path, content);
  });
  try {
    // A failure of either stream ends the loop, and the loop's own ends both.
    for await (const chunk of pipeline(archive, createGunzip(), () => {}) as AsyncIterable<Buffer>) {
      // The parser would keep all that follows the last file.
      if (isWhole) take('its end', chunk.length);
      else parser.write(chunk);
      if (failure) throw failure;
    }
    parser.end();
    if (failure) throw failure;
    return files;
  } catch (error) {
    if (error instanceof TooLarge || codeOf(error) === 'EACCES') throw error;
    throw new Error('It is not a whole .tgz archive', {cause: error});
  }
}

async function withSubcharts(files: Files, take: Allowance): Promise<Files> {
  const all: Files = new Map();
  for (const [path, content] of files) {
    if (!SUBCHART_ARCHIVE.test(path)) all.set(path, content);
    else {
      const subchart = await withSubcharts(await archiveFiles(Readable.from(content), take), take);
      for (const [inner, bytes] of subchart) all.set(`${path}/${inner}`, bytes);
    }
  }
  return all;
}
