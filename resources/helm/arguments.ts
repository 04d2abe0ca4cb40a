// Reads the arguments of a release into what provider/helm takes.
import type {Chart} from '../../provider/helm/chart.ts';
import type {ReleaseOptions} from '../../provider/helm/release.ts';
import type {ChartRequest} from '../../provider/helm/load.ts';
import {releaseOwnerOf, type ReleaseName} from '../../provider/helm/owner.ts';
import type {RenderRequest} from '../../provider/helm/run-chart.ts';
import {chartSource} from '../../provider/helm/source.ts';
import type {Values} from '../../provider/helm/values.ts';
import {DEFAULT_NAMESPACE} from '../../provider/objects/reference.ts';
import {itemsOf, textAt, textsOf, valueAt} from '../../provider/schema/state.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {objectOptionsOf} from '../sets/objects.ts';
import {patchesOf} from '../sets/patches.ts';
import {DEFAULTS} from './schema.ts';

/** The arguments that say which chart it is, and how to get it. */
export const CHART_ARGUMENTS = [
  'chart',
  'repository',
  'version',
  'devel',
  'verify',
  'keyring',
  'dependency_update',
  ...['username', 'password', 'ca_file', 'cert_file', 'key_file'].map((name) => `repository_${name}`),
  'pass_credentials',
];

/** The arguments whose change may change what is rendered. */
export const RENDER_ARGUMENTS = [
  'chart',
  'repository',
  'version',
  'values',
  'set',
  'set_list',
  'set_sensitive',
  'set_wo_revision',
  'values_wo_revision',
  'patches',
  'postrender',
  'reuse_values',
  'reset_values',
  'skip_crds',
];

/** The configuration as state holds it. */
export function withDefaults(config: State): State {
  const filled = Object.entries({...DEFAULTS, namespace: process.env.HELM_NAMESPACE || DEFAULT_NAMESPACE});
  const set = Array.isArray(config.set)
    ? config.set.map((item) => itemsOf(item).map((entry) => ({...entry, type: entry.type ?? ''}))[0] ?? item)
    : config.set;
  return {
    ...config,
    ...Object.fromEntries(filled.map(([name, value]) => [name, config[name] ?? value])),
    set,
    set_wo: null,
    values_wo: null,
  };
}

export const nameOf = (state: State): ReleaseName => ({
  name: textAt(state, 'name') ?? '',
  namespace: textAt(state, 'namespace') ?? DEFAULT_NAMESPACE,
});

export const reusesValues = (state: State): boolean => state.reuse_values === true && state.reset_values !== true;

/** `secrets` are the sensitive values that the release is given. */
export function optionsOf(state: State, secrets: readonly string[]): ReleaseOptions {
  const {hiding, ...rest} = objectOptionsOf(state);
  const seconds = typeof state.timeout === 'number' ? state.timeout : DEFAULTS.timeout;
  return {
    ...rest,
    hiding: {...hiding, values: [...hiding.values, ...secrets]},
    owner: releaseOwnerOf(nameOf(state)),
    namespace: nameOf(state).namespace,
    adopt: state.take_ownership === true,
    pruneData: state.prune_data === true,
    timeLimitMs: seconds ? seconds * 1000 : Infinity,
    runsHooks: state.disable_webhooks !== true,
    wait: state.wait !== false || state.atomic === true,
    waitForJobs: state.wait_for_jobs === true,
    waitForCustomObjects: state.wait_for_custom_objects !== false,
    isRelease: true,
    createNamespace: state.create_namespace === true,
    recreatePods: state.recreate_pods === true,
    maxHistory: state.max_history === UNKNOWN ? 0 : Number(state.max_history),
    description: textAt(state, 'description'),
  };
}

export const chartRequestOf = (state: State, version: string | undefined): ChartRequest => ({
  source: chartSource(textAt(state, 'chart') ?? '', textAt(state, 'repository')),
  version: version ?? (state.devel === true ? '>0.0.0-0' : undefined),
  updateDependencies: state.dependency_update === true,
  access: {
    username: textAt(state, 'repository_username'),
    password: textAt(state, 'repository_password'),
    caFile: textAt(state, 'repository_ca_file'),
    certFile: textAt(state, 'repository_cert_file'),
    keyFile: textAt(state, 'repository_key_file'),
    passCredentials: state.pass_credentials === true,
    verify: state.verify === true,
    keyring: textAt(state, 'keyring'),
  },
});

export const renderRequestOf = (config: State, chart: Chart, values: Values, revision: number): RenderRequest => {
  const path = textAt(config, 'postrender', 'binary_path');
  return {
    id: nameOf(config),
    chart,
    values,
    revision,
    skipDefinitions: config.skip_crds === true,
    subchartNotes: config.render_subchart_notes === true,
    showsValues: config.show_values === true,
    skipSchemaValidation: config.skip_schema_validation === true,
    patches: patchesOf(config),
    postRenderer: path ? {path, args: textsOf(valueAt(config, 'postrender', 'args'))} : undefined,
  };
};
