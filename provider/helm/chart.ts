// What a chart's folder or archive holds.
import {createHash} from 'node:crypto';
import {isBuiltInApi} from '../objects/built-in.ts';
import {decodeFirstDocument} from '../objects/yaml/decode.ts';
import {arrayOf, dig, textIn} from '../support/json.ts';
import {chartFiles} from './chart-files.ts';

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
  /** Whether Chart.yaml names a range, or a version that `charts/` lacks. */
  dependenciesMayDiffer: boolean;
  /** Whether a template may read the time. */
  mayReadClock: boolean;
  /** Whether two renders of the same input may differ. */
  mayVary: boolean;
  mayLookUp: boolean;
  hasSubchartNotes: boolean;
  /** The custom APIs that templates look for among the capabilities, as `GROUP/VERSION` or `GROUP/VERSION/KIND`. */
  probedApis: string[];
}

/** Matches the path of a file in the `crds/` of a chart or of a subchart. */
export const DEFINITION_FILE = /^(charts\/[^/]+\/)*crds\/.*\.(ya?ml|json)$/i;
/** `helm dependency update` writes the time into these. */
const LOCK_FILE = /(^|\/)(Chart|requirements)\.lock$/;

export async function readChart(path: string): Promise<Chart> {
  const files = await chartFiles(path);
  if (!files.has('Chart.yaml')) throw new Error('It has no Chart.yaml');
  // A version such as 1.10 stays text.
  const yamlOf = (name: string) => decodeFirstDocument(files.get(name)?.toString() ?? '', (text) => text);
  const metadata = yamlOf('Chart.yaml');
  const paths = [...files.keys()].sort();
  const present = paths.filter((name) => /^charts\/[^/]+\/Chart\.yaml$/.test(name)).map(yamlOf);
  const dependencies = arrayOf(dig(metadata, 'dependencies') ?? dig(yamlOf('requirements.yaml'), 'dependencies'));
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
    missingDependencies: dependencies
      .map((dependency) => textIn(dependency, 'name') ?? '')
      .filter((name) => !present.some((subchart) => dig(subchart, 'name') === name)),
    dependenciesMayDiffer: dependencies.some(
      (wanted) =>
        !present.some((subchart) => ['name', 'version'].every((key) => dig(subchart, key) === dig(wanted, key))),
    ),
    mayReadClock: texts.some(readsClock),
    mayVary: texts.some(varies),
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

/** The template functions that draw at random, read the clock or the network, or list a map in any order. */
const VARYING =
  /(?<![.$\w-])(rand\w+|uuidv4|shuffle|gen[A-Z]\w+|encryptAES|htpasswd|bcrypt|getHostByName|now|ago|(html)?[dD]ate\w*|\w+ToDate|toDate|durationRound|keys|values)\b(?![.-]\w)/;

const ACTION = /\{\{(?!-?\s*\/\*)(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^}]|\}(?!\}))*/g;

/** Any text may be given to `tpl`, so it counts wherever it has such a call in an action. */
export const varies = (text: string): boolean => (text.match(ACTION) ?? []).some((action) => VARYING.test(action));

const apisProbedIn = (text: string): string[] =>
  [...text.matchAll(/APIVersions\.Has\b[^}]*?"([\w.-]+\/v\w+)(\/\w+)?"/gi)].flatMap(([, apiVersion, kind = '']) =>
    isBuiltInApi(apiVersion) ? [] : [apiVersion + kind],
  );
