// What the configuration asks of a release, as far as that can be told without the cluster.
import type {Session} from '../../provider/engine/session/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {sameJson} from '../../provider/support/json.ts';
import {sameValue, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {RENDER_ARGUMENTS, withDefaults} from './arguments.ts';
import {chartFor, isChartKnown, isLocal} from './chart.ts';
import {progressOf} from './state.ts';
import {writeOnlyNames} from './values.ts';

export interface Intent {
  prior: State | null;
  /** With defaults, and with its write-only values. */
  config: State;
  /** Nothing that goes into the render has changed since the last revision was made. */
  isUnchanged: boolean;
  chart?: Chart;
}

/** A local chart is read for every plan, and a remote one only when it is needed. */
export async function intentOf(prior: State | null, given: State, session: Session): Promise<Intent> {
  const config: State = {...withDefaults(given), set_wo: given.set_wo, values_wo: given.values_wo};
  const chart = isChartKnown(config, session) && isLocal(config) ? await chartFor(config, prior, session) : undefined;
  if (!prior) return {prior, config, chart, isUnchanged: false};
  const {confirmed, writeOnly = {}} = progressOf(prior);
  const isUnchanged =
    confirmed === true &&
    RENDER_ARGUMENTS.every((name) =>
      sameValue(prior[name], name === 'version' ? (config.version ?? prior.version) : config[name]),
    ) &&
    config.set_wo !== UNKNOWN &&
    sameJson([...new Set(writeOnlyNames(config))].sort(), Object.keys(writeOnly).sort()) &&
    (chart ? chart.digest === prior.chart_digest : !isLocal(config));
  return {prior, config, chart, isUnchanged};
}
