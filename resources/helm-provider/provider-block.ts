// The provider block of hashicorp/helm, and what it comes to in Bowline's own.
import {connectionShape, providerShape, registryShape} from '../../provider/config/provider-block.ts';
import type {Settings} from '../../provider/engine/session/session.ts';
import {itemsOf, textAt, valueAt} from '../../provider/schema/state.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {Problem, type Diagnostics} from '../../provider/terraform/diagnostics.ts';
import type {Attribute, Block} from '../../provider/terraform/schema.ts';
import {hasUnknown, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {optional} from '../helm/schema.ts';
import {nested} from '../sets/nested.ts';
import {asBlocks, single, type Major} from './layout.ts';

/** For each argument, the variable that hashicorp/helm 3 reads in its place, and the one that helm reads. */
const PATHS = {
  plugins_path: ['HELM_PLUGINS_PATH', 'HELM_PLUGINS', "The folder of Helm's plugins."],
  registry_config_path: ['HELM_REGISTRY_CONFIG_PATH', 'HELM_REGISTRY_CONFIG', 'The file of `helm registry login`.'],
  repository_config_path: ['HELM_REPOSITORY_CONFIG_PATH', 'HELM_REPOSITORY_CONFIG', 'The file of `helm repo add`.'],
  repository_cache: [
    'HELM_REPOSITORY_CACHE',
    'HELM_REPOSITORY_CACHE',
    'The folder with the indexes of those repositories.',
  ],
} as const;

const UNTHROTTLED = 'Bowline sets no rate of its own, and slows down when the server tells it to.';

const WITHOUT_EFFECT = {
  burst_limit: UNTHROTTLED,
  qps: UNTHROTTLED,
  debug: 'Set TF_LOG_PROVIDER=debug for a log.',
};

const OWN = ['helm_path', 'allow_cluster_change'];

const registriesName = (major: Major) => (major === 2 ? 'registry' : 'registries');

export function providerBlock(major: Major): Block {
  const own = terraformBlock(providerShape, '').attributes;
  const {attributes: connection, blocks} = terraformBlock(connectionShape, '');
  const exec = nested(optional('A command that prints credentials.'), 'single', blocks.exec?.block.attributes ?? {});
  const attributes: Record<string, Attribute | undefined> = {
    ...Object.fromEntries(OWN.map((name) => [name, own[name]])),
    ...Object.fromEntries(Object.entries(PATHS).map(([name, [, , text]]) => [name, optional(text)])),
    [registriesName(major)]: nested(
      optional('Logins at OCI registries.'),
      'list',
      terraformBlock(registryShape, '').attributes,
    ),
    kubernetes: nested(optional('The connection to the cluster.'), 'single', {...connection, exec}),
    helm_driver: optional('Where releases are recorded. Only "secret" is supported.'),
    burst_limit: optional('Has no effect.', 'number'),
    qps: major === 3 ? optional('Has no effect.', 'number') : undefined,
    debug: optional('Has no effect.', 'bool'),
    experiments: nested(optional('Accepted for configurations that have it.'), 'single', {
      manifest: optional('Has no effect: every plan shows what changes in the objects.', 'bool'),
    }),
  };
  const block = {
    description: 'Manages Helm releases, in the place of hashicorp/helm.',
    attributes: Object.fromEntries(Object.entries(attributes).flatMap(([name, it]) => (it ? [[name, it]] : []))),
    blocks: {},
  };
  return major === 2 ? asBlocks(block) : block;
}

/** The same in the terms of Bowline's own provider block. */
export function ownConfig(config: State, major: Major): State {
  const kubernetes = single(config.kubernetes);
  const [connection = {}] = itemsOf(kubernetes);
  return {
    ...connection,
    ...(kubernetes === UNKNOWN && {host: UNKNOWN}),
    exec: connection.exec === UNKNOWN ? UNKNOWN : itemsOf(connection.exec),
    ...Object.fromEntries(OWN.map((name) => [name, config[name]])),
    registries: config[registriesName(major)],
  };
}

export function settingsOf(config: State, env: NodeJS.ProcessEnv): Partial<Settings> {
  const driver = textAt(config, 'helm_driver') ?? env.HELM_DRIVER;
  // With another driver, every release would seem to be gone.
  if (driver && !/^secrets?$/i.test(driver))
    throw new Problem(
      'Unsupported storage driver',
      `${textAt(config, 'helm_driver') ? 'helm_driver' : 'HELM_DRIVER'} is "${driver}", and Bowline reads releases only from Secrets: keep hashicorp/helm for these releases.`,
      ['helm_driver'],
    );
  const variables = Object.entries(PATHS).flatMap(([name, [theirs, helms]]) => {
    const path = textAt(config, name) ?? env[theirs];
    return path ? [[helms, path] as const] : [];
  });
  return {helmVariables: Object.fromEntries(variables), releaseType: 'helm_release'};
}

export function warnOfIdleArguments(config: State, diagnostics: Diagnostics): void {
  const idle = (name: string, reason: string) =>
    diagnostics.warn('An argument of the provider has no effect', `${name} is ignored. ${reason}`, [name]);
  for (const [name, reason] of Object.entries(WITHOUT_EFFECT))
    if (config[name] && !hasUnknown(config[name])) idle(name, reason);
  if (valueAt(config, 'experiments', 'manifest') === true)
    idle('experiments', "A release's manifest and resources stay null. Its changes and objects have the plan.");
}
