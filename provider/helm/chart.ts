// What a chart's folder or archive holds.
import {createHash} from 'node:crypto';
import {readdir, readFile, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {builtInKind} from '../objects/built-in.ts';
import {decodeFirstDocument} from '../objects/yaml/decode.ts';
import {arrayOf, dig, textIn} from '../support/json.ts';
import {ignoreRules} from './helmignore.ts';

/** By path within the chart. A subchart's archive is unpacked under its own name, as `charts/NAME.tgz/…`. */
type Files = Map<string, Buffer>;

export interface Chart {
  /** What to give helm. */
  path: string;
  name: string;
  version: string;
  appVersion: string;
  /** Of the content, so that another checkout or download has the same. */
  digest: string;
  /** The files in `crds/` of the chart and of all its subcharts. */
  definitions: {path: string; text: string}[];
  /** The paths and the files from which a template can take its text. */
  texts: readonly string[];
  /** Dependencies that Chart.yaml names and `charts/` lacks. */
  missingDependencies: string[];
  /** Whether a template may read the time. */
  mayReadClock: boolean;
  mayLookUp: boolean;
  hasSubchartNotes: boolean;
  /** The custom APIs that templates look for among the capabilities, as `GROUP/VERSION` or `GROUP/VERSION/KIND`. */
  probedApis: string[];
}

/** Matches the path of a file in the `crds/` of a chart or of a subchart. */
export const DEFINITION_FILE = /^(charts\/[^/]+\/)*crds\/.*\.(ya?ml|json)$/i;
const SUBCHART_ARCHIVE = /^(charts\/[^/]+\/)*charts\/[^/_.][^/]*\.tgz$/;
/** `helm dependency update` writes the time into these. */
const LOCK_FILE = /(^|\/)(Chart|requirements)\.lock$/;

export async function readChart(path: string): Promise<Chart> {
  const own = (await stat(path)).isDirectory() ? await folderFiles(path) : await archiveFiles(await readFile(path));
  const files = await withSubcharts(own);
  if (!files.has('Chart.yaml')) throw new Error('It has no Chart.yaml');
  // A version such as 1.10 stays text.
  const yamlOf = (name: string) => decodeFirstDocument(files.get(name)?.toString() ?? '', (text) => text);
  const metadata = yamlOf('Chart.yaml');
  const paths = [...files.keys()].sort();
  const present = paths.filter((name) => /^charts\/[^/]+\/Chart\.yaml$/.test(name)).map(yamlOf);
  const texts = paths.filter((name) => !DEFINITION_FILE.test(name)).map((name) => String(files.get(name)));
  const hash = createHash('sha256');
  for (const name of paths.filter((other) => !LOCK_FILE.test(other)))
    hash.update(`${name}\0${files.get(name)?.length}\0`).update(files.get(name) ?? '');
  return {
    path,
    name: textIn(metadata, 'name') ?? '',
    version: textIn(metadata, 'version') ?? '',
    appVersion: textIn(metadata, 'appVersion') ?? '',
    digest: hash.digest('base64url').slice(0, 16),
    // The chart's own come first.
    definitions: [
      ...paths.filter((name) => name.startsWith('crds/')),
      ...paths.filter((name) => name.startsWith('charts/')),
    ]
      .filter((name) => DEFINITION_FILE.test(name))
      .map((name) => ({path: name, text: String(files.get(name))})),
    texts: paths.filter(isRendered).flatMap((name) => [name, withoutProse(name, String(files.get(name)))]),
    missingDependencies: arrayOf(dig(metadata, 'dependencies') ?? dig(yamlOf('requirements.yaml'), 'dependencies'))
      .map((dependency) => textIn(dependency, 'name') ?? '')
      .filter((name) => !present.some((subchart) => dig(subchart, 'name') === name)),
    mayReadClock: texts.some(readsClock),
    mayLookUp: texts.some((text) => /\blookup\b/.test(text)),
    hasSubchartNotes: paths.some((name) => name.startsWith('charts/') && name.endsWith('NOTES.txt')),
    probedApis: [...new Set(texts.flatMap(apisProbedIn))],
  };
}

/** Prose has nearly every word, and would make a passphrase public. */
export const isRendered = (path: string): boolean =>
  !/(^|\/)(crds\/.*|(README|CHANGELOG|LICENSE|UPGRADE|CONTRIBUTING)[^/]*|values\.schema\.json)$/i.test(path);

const withoutProse = (path: string, text: string) =>
  /(^|\/)values\.yaml$/.test(path) ? text.replace(/^ {0,4}#.*/gm, '') : text;

export const readsClock = (text: string): boolean => /\{\{[^}]*\b(now|ago)\b/.test(text);

const apisProbedIn = (text: string): string[] =>
  [...text.matchAll(/APIVersions\.Has\b[^}]*?"([\w.-]+\/v\w+)(\/\w+)?"/gi)].flatMap(([, apiVersion, kind = '']) =>
    builtInKind({apiVersion, kind: 'Any'}) ? [] : [apiVersion + kind],
  );

async function folderFiles(root: string): Promise<Files> {
  const names = await readdir(root);
  // Not a chart, and it may be any size.
  if (!names.includes('Chart.yaml')) return new Map();
  const isIgnored = ignoreRules(names.includes('.helmignore') ? await readFile(join(root, '.helmignore'), 'utf8') : '');
  const files: Files = new Map();
  async function visit(folder: string): Promise<void> {
    for (const name of await readdir(join(root, folder))) {
      const path = folder + name;
      const entry = await stat(join(root, path));
      if (isIgnored(path, entry.isDirectory())) continue;
      if (entry.isDirectory()) await visit(`${path}/`);
      else if (entry.isFile()) files.set(path, await readFile(join(root, path)));
    }
  }
  await visit('');
  return files;
}

async function archiveFiles(archive: Buffer): Promise<Files> {
  const {Parser} = await import('tar');
  const files: Files = new Map();
  return new Promise((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      onReadEntry(entry) {
        const chunks: Buffer[] = [];
        entry.on('data', (chunk) => chunks.push(chunk));
        // All is in one folder, named for the chart.
        entry.on(
          'end',
          () => entry.type === 'File' && files.set(entry.path.replace(/^[^/]*\//, ''), Buffer.concat(chunks)),
        );
      },
    });
    parser.on('error', () => reject(new Error('It is not a whole .tgz archive')));
    parser.on('end', () => resolve(files));
    parser.end(archive);
  });
}

async function withSubcharts(files: Files): Promise<Files> {
  const all: Files = new Map();
  for (const [path, content] of files) {
    if (!SUBCHART_ARCHIVE.test(path)) all.set(path, content);
    else
      for (const [inner, bytes] of await withSubcharts(await archiveFiles(content))) all.set(`${path}/${inner}`, bytes);
  }
  return all;
}
