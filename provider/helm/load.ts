// Gets a chart onto this machine, ready to render: from its repository, or with its dependencies.
import {existsSync} from 'node:fs';
import {messageOf} from '../kube/errors.ts';
import {KeyedLock} from '../support/async.ts';
import {digest} from '../support/digest.ts';
import {ProgramFailure} from '../support/program.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {cacheChart, cachedChart} from './chart-cache.ts';
import {readChart, type Chart} from './chart.ts';
import {allLogins, loginAdvice} from './logins.ts';
import {inScratch} from '../support/scratch.ts';
import {runHelm, type Helm} from './program.ts';
import {flagIf, pullChart, type Access} from './pull.ts';
import {describeSource, hasVersions, type ChartSource, type RemoteSource} from './source.ts';

export interface ChartRequest {
  source: ChartSource;
  /** One version or a range. Without it, the latest release. */
  version?: string;
  access: Access;
  /** Downloads the dependencies that a local chart lacks, or has in another version. */
  updateDependencies?: boolean;
  /** Asks for the chart of a revision that exists, which the cache may have whatever the repository has now. */
  digest?: string;
}

/** A run's own. Releases of one chart take turns, so that it is downloaded once and never read half written. */
export const chartLoads = () => ({locks: new KeyedLock(), pulled: new Map<string, string>()});

export async function loadChart(request: ChartRequest, helm: Helm, {locks, pulled} = chartLoads()): Promise<Chart> {
  const {source, version} = request;
  const what = describeSource(source) + (version && hasVersions(source) ? ` at version ${version}` : '');
  try {
    const chart = await locks.run(what, helm.signal, () =>
      source.type === 'local' ? localChart(source.path, request, helm) : remoteChart(source, request, helm, pulled),
    );
    if (!chart.missingDependencies.length) return chart;
    const advice = source.type === 'local' ? ' Run "helm dependency build", or set dependency_update = true.' : '';
    throw new Error(`Its charts/ folder lacks the dependencies ${chart.missingDependencies.join(', ')}.${advice}`);
  } catch (error) {
    if (error instanceof Problem || helm.signal.aborted) throw error;
    const advice = source.type === 'oci' && loginAdvice(source.url, messageOf(error), request.access, helm);
    if (advice) throw new Problem('Cannot load the chart', withoutLogins(`Looked for ${what}: ${advice}`), ['chart']);
    const isUnnamed = source.type === 'named' && error instanceof ProgramFailure;
    const also = isUnnamed ? `\n\nThere is no folder ${source.repository}/${source.name} either.` : '';
    const cause = messageOf(error).replace(/\.? \(try 'helm repo update'\)/, source.type === 'named' ? '$&' : '');
    throw new Problem('Cannot load the chart', withoutLogins(`Looked for ${what}: ${cause}${also}`), ['chart']);
  }
}

const withoutLogins = (text: string) => text.replace(/:\/\/[^/\s]*@/g, '://');

async function localChart(path: string, {access, updateDependencies}: ChartRequest, helm: Helm): Promise<Chart> {
  if (!existsSync(path)) throw new Error('There is no such folder or file. A remote chart needs its repository.');
  if (access.verify) await runHelm(helm, ['verify', ...flagIf('keyring', access.keyring), path]);
  const chart = await readChart(path);
  if (!updateDependencies || !(await needsDependencies(chart, helm))) return chart;
  // It downloads every index anew, and would fail on a home that cannot be written.
  await inScratch(async (folder) =>
    runHelm(helm, ['dependency', 'update', path], {env: {HELM_CACHE_HOME: folder, ...(await allLogins(helm, folder))}}),
  );
  return readChart(path);
}

async function needsDependencies({path, missingDependencies, dependenciesMayDiffer}: Chart, helm: Helm) {
  if (missingDependencies.length) return true;
  // Helm is the judge of a range.
  return dependenciesMayDiffer && /\twrong version\s*$/m.test(await runHelm(helm, ['dependency', 'list', path]));
}

const fileNameOf = (content: string) => `chart-${content}.tgz`;

/** A version may be published again, so the cache goes by content alone, and each run asks the repository. */
async function remoteChart(source: RemoteSource, request: ChartRequest, helm: Helm, pulled: Map<string, string>) {
  const {version, access} = request;
  const key = digest([source, version ?? '', {...access}], 32);
  const known = request.digest ?? pulled.get(key);
  const cached = known && cachedChart(fileNameOf(known));
  // A damaged copy is downloaded again.
  const kept = cached && (await readChart(cached).catch(() => undefined));
  if (kept && kept.digest === known) return kept;
  return pullChart(source, version, access, helm, async (archive) => {
    const chart = await readChart(archive);
    const path = await cacheChart(archive, fileNameOf(chart.digest));
    pulled.set(key, chart.digest);
    return {...chart, path};
  });
}
