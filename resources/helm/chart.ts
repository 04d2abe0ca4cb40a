// Which chart a release's arguments ask for.
import type {Session} from '../../provider/engine/session/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {chartLoads, loadChart} from '../../provider/helm/load.ts';
import type {Helm} from '../../provider/helm/program.ts';
import {describeSource, hasVersions, isExactVersion, sameVersion} from '../../provider/helm/source.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {LIMIT_SECONDS, programSlots} from '../../provider/support/program.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {CHART_ARGUMENTS, chartRequestOf} from './arguments.ts';
import {progressOf, type Progress} from './state.ts';

export function helmFor(config: State, secrets: readonly string[], session: Session): Helm {
  const written = ['set_sensitive', 'set_wo'].flatMap((name) =>
    itemsOf(config[name]).map((item) => textAt(item, 'value')),
  );
  const {helmPath: path, helmVariables: variables, registries = []} = session.settings;
  const passwords = [textAt(config, 'repository_password'), ...registries.map(({password}) => password)];
  const all = [...secrets, ...written, ...passwords].filter((text): text is string => Boolean(text));
  const limitSeconds = Math.max(Number(config.timeout) || 0, LIMIT_SECONDS);
  const slots = session.runState.get(programSlots);
  return {path, variables, registries, signal: session.signal, secrets: all, limitSeconds, slots};
}

/** Whether all that it takes to get the chart is known. */
export function isChartKnown(config: State, {settings}: Session): boolean {
  if (CHART_ARGUMENTS.some((name) => hasUnknown(config[name]))) return false;
  const {source, access, updateDependencies} = chartRequestOf(config, undefined);
  const mayLogIn = source.type === 'oci' ? !access.username : source.type === 'local' && updateDependencies;
  return !(mayLogIn && settings.registriesUnknown);
}

export const isLocal = (config: State): boolean => chartRequestOf(config, undefined).source.type === 'local';

/** The version to ask for. One that is not pinned stays as it is `installed`, and so does a range that is unchanged. */
export function versionWanted(config: State, prior: State | null, installed: Progress['chart']): string | undefined {
  const given = textAt(config, 'version')?.trim();
  const {source} = chartRequestOf(config, undefined);
  if (!hasVersions(source)) return undefined;
  const name = 'name' in source ? source.name : 'url' in source ? source.url.split('/').at(-1) : undefined;
  const stays = name === installed?.name && (!given || (!isExactVersion(given) && given === prior?.version));
  return stays ? installed?.version : given;
}

/** The chart that the release in state was rendered from, as long as the cache has it. */
export function installedChart(config: State, prior: State, session: Session): Promise<Chart> {
  const request = chartRequestOf(config, versionWanted(config, prior, progressOf(prior).chart));
  const digest = textAt(prior, 'chart_digest');
  return loadChart({...request, digest}, helmFor(config, [], session), session.runState.get(chartLoads));
}

export async function chartFor(
  config: State,
  prior: State | null,
  session: Session,
  installed = prior ? progressOf(prior).chart : undefined,
): Promise<Chart> {
  const request = chartRequestOf(config, versionWanted(config, prior, installed));
  const chart = await loadChart(request, helmFor(config, [], session), session.runState.get(chartLoads));
  const given = textAt(config, 'version')?.trim();
  if (!given || !isExactVersion(given) || sameVersion(given.replace(/\+.*/, ''), chart.version.replace(/\+.*/, '')))
    return chart;
  throw new Problem(
    'The chart has another version',
    `version is "${given}", but ${describeSource(request.source)} is version ${chart.version}. Change version, or remove it.`,
    ['version'],
  );
}
