// Where `chart` and `repository` say that a chart is.
import {existsSync} from 'node:fs';
import {resolve} from 'node:path';

export type ChartSource =
  | {type: 'local'; path: string}
  | {type: 'repository'; url: string; name: string}
  /** A repository that `helm repo add` has named. */
  | {type: 'named'; repository: string; name: string}
  | {type: 'oci' | 'archive'; url: string};

export type RemoteSource = Exclude<ChartSource, {type: 'local'}>;

const isUrl = (text: string) => /^[a-z][a-z0-9+.-]*:\/\//i.test(text);
const isOci = (text: string) => text.startsWith('oci://');

export function chartSource(given: string, repository = '', exists = existsSync): ChartSource {
  const chart = given.trim();
  if (isUrl(chart)) return {type: isOci(chart) ? 'oci' : 'archive', url: chart};
  if (isOci(repository)) return {type: 'oci', url: `${repository.replace(/\/+$/, '')}/${chart}`};
  if (isUrl(repository)) {
    // A folder that merely has the chart's name does not stand in for it.
    const isPath = /^[./]/.test(chart) || (/\/|\.tgz$/.test(chart) && exists(chart));
    return isPath ? {type: 'local', path: resolve(chart)} : {type: 'repository', url: repository, name: chart};
  }
  const path = repository && !chart.includes('/') ? `${repository}/${chart}` : chart;
  const [, alias, name] = /^(\w[^/]*)\/([^/]+)$/.exec(path) ?? [];
  return alias && name && !exists(path)
    ? {type: 'named', repository: alias, name}
    : {type: 'local', path: resolve(path)};
}

/** Without a password that the address may hold. */
export function describeSource(source: ChartSource): string {
  if (source.type === 'local') return `the chart at ${source.path}`;
  if (source.type === 'named') return `the chart "${source.name}" of the repository named "${source.repository}"`;
  const url = source.url.replace(/\/\/[^/]*@/, '//');
  return source.type === 'repository' ? `the chart "${source.name}" of ${url}` : `the chart ${url}`;
}

/** Whether `version` picks among several charts. Otherwise there is one, which has its own. */
export const hasVersions = ({type}: ChartSource): boolean => type !== 'local' && type !== 'archive';

export const isExactVersion = (version: string): boolean => /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version);

export const sameVersion = (a: string, b: string): boolean => a.replace(/^v/, '') === b.replace(/^v/, '');
