// Has helm render a chart as it would for an install or an upgrade.
import type {Session} from '../engine/session/session.ts';
import {hasStatus} from '../kube/index.ts';
import {groupOf} from '../objects/built-in.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import {namespaced, type ApiKind} from '../objects/reference.ts';
import {KeyedLock, sleep} from '../support/async.ts';
import {parseExactly, stringifyForYaml} from '../support/exact-json.ts';
import {objectOf, sameJson} from '../support/json.ts';
import {NotStarted, ProgramFailure} from '../support/program.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {definitionsOf, kindsDefinedBy} from './chart-definitions.ts';
import {readsClock, varies} from './chart.ts';
import {withoutConversion} from './integers.ts';
import {patchedManifest} from './patches.ts';
import {runHelm, runForChart, type Helm, type HelmCall} from './program.ts';
import type {Release} from './record.ts';
import {withRelay, type View} from './relay.ts';
import {explaining, runChart, schemaFlags, withoutValues, type RenderRequest} from './run-chart.ts';
import {helmInput, textsAt, valuesFile, type Values} from './values.ts';

export interface Rendered {
  release: Release;
  /** The same again, if that was asked for. */
  second?: Release;
  /** The objects of `crds/`. */
  definitions: PlacedManifest[];
  /** The paths of the lookups that found nothing. */
  missed: readonly string[];
  /** The APIs that the chart asks about and did not find. The cluster may have gained them since. */
  lacked: ApiKind[];
}

/** Another hour and minute than nearly anywhere, so that a formatted time differs. */
const OTHER_ZONE = 'Pacific/Chatham';

/** Whether a second render with these values is sure to give what the first gave. */
const isAlike = ({chart, values, reusing, postRenderer}: RenderRequest, second: Values) =>
  !chart.mayVary &&
  !postRenderer &&
  sameJson(values.tree, second.tree) &&
  ![values.tree, reusing?.config ?? {}].some((tree) => textsAt(tree, [[]]).some(varies));

/** With `secondValues` the chart is rendered twice, where that may tell anything. */
export async function render(
  request: RenderRequest,
  {coming = [], isHidden, secondValues}: Partial<View> & {secondValues?: Values},
  helm: Helm,
  session: Session,
): Promise<Rendered> {
  const definitions = await definitionsOf(request, coming, helm, session);
  // Helm installs these before it renders, so a template finds them among the capabilities.
  return withRelay(
    session,
    {
      coming: [...coming, ...kindsDefinedBy(definitions)],
      definitions: definitions.map(({manifest}) => manifest),
      isHidden,
    },
    async ({server, missed, closed, shown}) => {
      const explained = explaining(() => missed.size > 0);
      const first = renderOnce(request, helm, {server}, session).catch(explained);
      const again = async (values: Values) => {
        if (request.chart.mayReadClock || readsClock(stringifyForYaml(values.tree)))
          await first.then(() => sleep(1001 - (Date.now() % 1000), helm.signal));
        return renderOnce({...request, values}, helm, {server, env: {TZ: OTHER_ZONE}}, session);
      };
      // Other values may fail where the real ones do not. Then nothing is known of what is drawn.
      const second =
        secondValues && (isAlike(request, secondValues) ? first : again(secondValues)).catch(() => undefined);
      await Promise.allSettled([first, second]);
      for (const apiVersion of [...closed].filter((it) => request.chart.probedApis.some((api) => api.startsWith(it))))
        session.diagnostics.warn(
          `The chart was rendered without ${apiVersion}`,
          'It asks whether the cluster has that API, which is down or forbidden. Objects that depend on it are left out.',
        );
      const lacked = request.chart.probedApis.filter((api) => !shown.has(api)).map(probedKind);
      return {release: await first, second: await second, definitions, missed: [...missed], lacked};
    },
  );
}

/** Finds the faults that show without a cluster. */
export async function checkOffline(request: RenderRequest, helm: Helm): Promise<void> {
  await runChart(['template'], request, helm, {}).catch((error: unknown) => {
    // Without a cluster, helm assumes a version of Kubernetes.
    if (!(error instanceof ProgramFailure && error.message.includes('requires kubeVersion')))
      explaining(() => true)(error);
  });
}

export async function lint(request: RenderRequest, helm: Helm): Promise<void> {
  const {id, chart, values} = request;
  const {input, args} = helmInput(values);
  await runHelm(
    helm,
    ['lint', ...schemaFlags(request), `--namespace=${id.namespace}`, '--values=-', ...args, chart.path],
    {
      input: valuesFile(input),
    },
  )
    .catch(withoutValues(request, helm))
    .catch((error: unknown) => {
      throw error instanceof ProgramFailure ? new Problem('The chart fails helm lint', error.message, ['lint']) : error;
    });
}

/** The usual script saves its input under a fixed name, so only one copy of it may run. */
const postRendererLocks = () => new KeyedLock();

async function renderOnce(request: RenderRequest, helm: Helm, call: HelmCall, session: Session): Promise<Release> {
  const {id, revision, reusing, subchartNotes, postRenderer, patches = []} = request;
  const command = [
    ...(revision > 1 ? ['upgrade', reusing ? '--reuse-values' : '--reset-values'] : ['install']),
    '--dry-run=server',
    '--output=json',
    ...(subchartNotes ? ['--render-subchart-notes'] : []),
  ];
  // It stands for the history, which may hold a pending revision that would stop helm.
  const previous = {
    ...id,
    version: revision - 1,
    info: {status: 'deployed'},
    chart: {metadata: {name: request.chart.name}, values: reusing?.chart.values},
    config: reusing?.config,
  };
  const output = await runChart(command, request, helm, {...call, releases: revision > 1 ? [previous] : []});
  const {apply_method: _method, ...release} = withoutConversion(objectOf(parseExactly(output)) as Release);
  let {manifest} = release;
  if (postRenderer) {
    const run = () => postRendered(release.manifest ?? '', postRenderer, request, helm);
    manifest = await session.runState.get(postRendererLocks).run(postRenderer.path, helm.signal, run);
  }
  if (patches.length) manifest = await patchedManifest(manifest ?? '', patches, session);
  return {...release, manifest};
}

export const postRendered = (
  input: string,
  {path, args}: NonNullable<RenderRequest['postRenderer']>,
  request: RenderRequest,
  helm: Helm,
) =>
  runForChart(path, args, {...helm, input})
    .catch(withoutValues(request, helm))
    .then(
      (output) => {
        if (output.trim() || !input.trim()) return output;
        throw new Problem('The post-renderer failed', `${path} printed nothing.`, ['postrender']);
      },
      (error: unknown) => {
        if (!(error instanceof ProgramFailure || error instanceof NotStarted)) throw error;
        const cause = error instanceof NotStarted ? `It could not be run (${error.message}).` : error.message;
        throw new Problem('The post-renderer failed', `${path}: ${cause}`, ['postrender']);
      },
    );

/** Stands in where a chart asks about an API version, and names no kind. */
export const ANY_KIND = 'Any';

/** The APIs that the chart asks about and the cluster lacks. */
export async function unservedApis({chart}: RenderRequest, session: Session): Promise<ApiKind[]> {
  // An aggregated API that is down is not one that this apply brings.
  const ifDown = (error: unknown) => hasStatus(error, 503) || Promise.reject(error);
  const checked = chart.probedApis.map(async (text): Promise<ApiKind[]> => {
    const api = probedKind(text);
    const isServed =
      api.kind === ANY_KIND
        ? (await session.client.versionsOf(groupOf(api), session)).includes(api.apiVersion)
        : await session.client.discover(api.apiVersion, api.kind, {...session, retry: 'short'}).catch(ifDown);
    return isServed ? [] : [api];
  });
  return (await Promise.all(checked)).flat();
}

function probedKind(text: string): ApiKind {
  const [group, version, kind = ANY_KIND] = text.split('/');
  return namespaced(`${group}/${version}`, kind, `${kind}s`.toLowerCase());
}
