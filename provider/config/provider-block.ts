// The provider block: its own connection, its fleet, and the settings that steer reads and plans.
import type {ConnectionSettings} from '../kube/index.ts';
import {block, blocks, bool, labels, list, map, oneOf, string, textOf} from '../schema/combinators.ts';
import {expand} from '../schema/expand.ts';
import {matching, textThat} from '../schema/rules.ts';
import {looseShape, type Report} from '../schema/shape.ts';
import {itemsOf, textAt, textsOf} from '../schema/state.ts';
import {hasUnknown, type State} from '../terraform/value.ts';
import type {Settings} from '../engine/session/session.ts';
import {goRegExp} from '../support/go-regexp.ts';

const exec = looseShape(
  {
    apiVersion: string('The version of the ExecCredential that the command prints.').required(),
    command: string('The program to run.').required(),
    args: list('Its arguments.'),
    env: map('Variables to add to its environment.'),
  },
  {
    check(config, report) {
      if (!textAt(config, 'api_version')?.endsWith('/v1alpha1')) return;
      report.warn('This exec API version is gone', 'Use "client.authentication.k8s.io/v1beta1" or "/v1".', [
        'api_version',
      ]);
    },
  },
);

const connection = {
  host: string('The address of the API server.'),
  username: string('The user for basic authentication.'),
  password: string('The password for basic authentication.').sensitive(),
  insecure: bool("Skips verifying the server's certificate."),
  tlsServerName: string("The name to expect in the server's certificate."),
  clientCertificate: string('The client certificate, as PEM.'),
  clientKey: string('Its private key, as PEM.').sensitive(),
  clusterCaCertificate: string("The authority that signed the server's certificate, as PEM."),
  token: string('A bearer token.').sensitive(),
  proxyUrl: string('An http, https or socks5 proxy for all requests.'),
  configPath: string('The kubeconfig to read.'),
  configPaths: list('Kubeconfigs to merge. The first to set a value wins.'),
  configContext: string('The context to use instead of the current one.'),
  configContextAuthInfo: string("The user entry to use instead of the context's."),
  configContextCluster: string("The cluster entry to use instead of the context's."),
  exec: block('A command that prints credentials.', exec).unbounded(),
};
export const connectionShape = looseShape(connection);

export const clusterName = matching(/^(?!\*$)[^,\s][^,]*$/, 'a name without commas or a leading space, other than "*"');

const cluster = looseShape({
  name: string('What resources call this cluster in their `cluster` argument.', clusterName).required(),
  labels: labels('What a cluster selector matches.'),
  ...connection,
});

export const registryShape = looseShape({
  url: string(
    'The registry, such as "oci://registry.example.com". A path in it is ignored.',
    matching(/^([a-z]+:\/\/)?[^\s/@]+(\/\S*)?$/, 'the address of a registry, without a login in it'),
  ).required(),
  username: string('The user at that registry.').required(),
  password: string('The password or token.').sensitive().required(),
});

const pattern = textOf(textThat((text) => goRegExp(text) !== undefined, 'a regular expression'));

export const providerShape = looseShape(
  {
    ...connection,
    ignoreAnnotations: list(
      "Regular expressions for annotations of an object's own metadata that reads leave out.",
      pattern,
    ),
    ignoreLabels: list("Regular expressions for labels of an object's own metadata that reads leave out.", pattern),
    showForeignChanges: bool('Also plans away what controllers and other tools add to an object.'),
    allowClusterChange: bool(
      'Takes over the objects that another cluster has under the names in state, as after a restore from a backup.',
    ),
    skipUnreachable: bool(
      'Goes on with a warning when one of the `cluster` blocks cannot be reached, and plans its objects from state.',
    ),
    dryRun: oneOf('Tries each planned change on the server, and reports a refusal this way.', 'off', 'warn', 'error'),
    kustomizePath: string(
      "The `kustomize` or `kubectl` program that renders a bundle's overlay. Defaults to the whole package's own, or else to the one on PATH.",
    ),
    helmPath: string(
      "The `helm` program that renders charts. Defaults to the whole package's own, or else to the one on PATH.",
    ),
    registries: blocks(
      'Logins at the OCI registries that hold charts. They stay out of state and of plans.',
      registryShape,
    )
      .with({attribute: true})
      .sensitive(),
    clusters: blocks('A further cluster, with a connection of its own.', cluster).named('cluster'),
    experiments: block(
      'Accepted for configurations that still have it.',
      looseShape({manifestResource: bool('Has no effect.').deprecated('kubernetes_manifest is always available.')}),
    ).unbounded(),
  },
  {check: checkClusterNames},
);

function checkClusterNames(config: State, report: Report): void {
  const seen = new Set<string>();
  itemsOf(config.cluster).forEach((item, i) => {
    const name = textAt(item, 'name');
    if (!item.name) report.error('A cluster has no name', 'name must not be empty.', ['cluster', i, 'name']);
    if (!name) return;
    if (seen.has(name))
      report.error('Duplicate cluster name', `Two cluster blocks are named "${name}".`, ['cluster', i, 'name']);
    seen.add(name);
  });
}

/** The connection in the provider block or in a cluster block; undefined while any of it is unknown. */
export function connectionOf(config: State): ConnectionSettings | undefined {
  if (connectionShape.members.some(({name}) => hasUnknown(config[name]))) return undefined;
  return expand(connectionShape, config) as ConnectionSettings;
}

export function settingsOf(config: State): Settings {
  const patterns = (name: string) => textsOf(config[name]).flatMap((text) => goRegExp(text) ?? []);
  const dryRun = textAt(config, 'dry_run');
  return {
    ignoreAnnotations: patterns('ignore_annotations'),
    ignoreLabels: patterns('ignore_labels'),
    helmPath: textAt(config, 'helm_path'),
    registries: itemsOf(config.registries).map((item) => ({
      url: textAt(item, 'url') ?? '',
      username: textAt(item, 'username') ?? '',
      password: textAt(item, 'password') ?? '',
    })),
    registriesUnknown: hasUnknown(config.registries),
    allowClusterChange: config.allow_cluster_change === true,
    showForeignChanges: config.show_foreign_changes === true,
    kustomizePath: textAt(config, 'kustomize_path'),
    dryRun: dryRun === 'warn' || dryRun === 'error' ? dryRun : 'off',
  };
}
