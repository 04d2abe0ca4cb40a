// Gets a chart onto this machine, ready to render: from the cache, from its repository, or with its dependencies.
import {existsSync} from 'node:fs';
import {messageOf} from '../kube/errors.ts';
import {KeyedLock} from '../support/async.ts';
import {digest} from '../support/digest.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {cacheChart, cachedChart} from './chart-cache.ts';
import {readChart, type Chart} from './chart.ts';
import {inScratch, ProgramFailure, runHelm, type Helm} from './program.ts';
import {flag, pullChart, type Access} from './pull.ts';
import {describeSource, hasVersions, isExactVersion, type ChartSource, type RemoteSource} from './source.ts';

export interface ChartRequest {
  source: ChartSource;
  /** One version or a range. Without it, the latest release. */
  version?: string;
  access: Access;
  /** Downloads the dependencies that a local chart lacks. */
  updateDependencies?: boolean;
}

/** Releases of one chart take turns, so that it is downloaded once and its folder is never read half written. */
export const chartLocks = () => new KeyedLock();

export async function loadChart(request: ChartRequest, helm: Helm, locks = chartLocks()): Promise<Chart> {
  const {source, version} = request;
  const what = describeSource(source) + (version && hasVersions(source) ? ` at version ${version}` : '');
  try {
    const chart = await locks.run(what, helm.signal, () =>
      source.type === 'local' ? localChart(source.path, request, helm) : remoteChart(source, request, helm),
    );
    if (!chart.missingDependencies.length) return chart;
    const advice = source.type === 'local' ? ' Run "helm dependency build", or set dependency_update = true.' : '';
    throw new Error(`Its charts/ folder lacks the dependencies ${chart.missingDependencies.join(', ')}.${advice}`);
  } catch (error) {
    if (error instanceof Problem || helm.signal.aborted) throw error;
    const isUnnamed = source.type === 'named' && error instanceof ProgramFailure;
    const also = isUnnamed ? `\n\nThere is no folder ${source.repository}/${source.name} either.` : '';
    const cause = messageOf(error).replace(/\.? \(try 'helm repo update'\)/, source.type === 'named' ? '$&' : '');
    throw new Problem('Cannot load the chart', withoutLogins(`Looked for ${what}: ${cause}${also}`), ['chart']);
  }
}

const withoutLogins = (text: string) => text.replace(/:\/\/[^/\s]*@/g, '://');

async function localChart(path: string, {access, updateDependencies}: ChartRequest, helm: Helm): Promise<Chart> {
  if (!existsSync(path)) throw new Error('There is no such folder or file. A remote chart needs its repository.');
  if (access.verify) await runHelm(helm, ['verify', ...flag('keyring', access.keyring), path]);
  const chart = await readChart(path);
  if (!chart.missingDependencies.length || !updateDependencies) return chart;
  // It downloads every index anew, and would fail on a home that cannot be written.
  await inScratch((folder) => runHelm(helm, ['dependency', 'update', path], {env: {HELM_CACHE_HOME: folder}}));
  return readChart(path);
}

async function remoteChart(source: RemoteSource, {version, access}: ChartRequest, helm: Helm): Promise<Chart> {
  const nameOf = (exact: string) => {
    const key = [source, exact.replace(/^v/, ''), access.verify ? (access.keyring ?? '') : null];
    return `chart-${digest(key, 32)}.tgz`;
  };
  // What an address holds may change, so its archive is taken from the cache only for a version that is known.
  const cached = version && isExactVersion(version) && cachedChart(nameOf(version));
  if (cached) return readChart(cached);
  return pullChart(source, version, access, helm, async (archive) => {
    const chart = await readChart(archive);
    return {...chart, path: await cacheChart(archive, nameOf(chart.version))};
  });
}
