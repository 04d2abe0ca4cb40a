import {existsSync} from 'node:fs';
import {isIPv6} from 'node:net';
import {dirname, join, resolve} from 'node:path';
import {ConfigError} from './errors.ts';
import type {ExecPlugin} from './exec-plugin.ts';
import {readText} from './files.ts';
import type {ClusterSection, UserSection} from './kubeconfig-schema.ts';
import {selectFromKubeconfigs, type KubeconfigEntry, type Selection} from './kubeconfig.ts';
import type {OidcUser} from './oidc-store.ts';
import {chooseProxy, isLoopback} from './proxy.ts';
import {withVariables, type ConnectionSettings} from './settings.ts';
import type {Endpoint, Log} from './types.ts';

const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';
const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

export interface Surroundings {
  ambient: boolean;
  env: NodeJS.ProcessEnv;
  log: Log;
  serviceAccountDir?: string;
}

export interface ClientIdentity {
  token?: string;
  tokenFile?: string;
  basic?: {username: string; password: string};
  certificate?: {cert: string; key: string};
  exec?: ExecPlugin;
  oidc?: OidcUser;
  impersonation?: Record<string, string | string[]>;
}

/** Lays the settings over their kubeconfig, or over the in-cluster account, field by field. */
export async function resolveConnection(
  given: ConnectionSettings,
  surroundings: Surroundings,
): Promise<{endpoint: Endpoint; identity: ClientIdentity}> {
  const {ambient, env, log} = surroundings;
  const settings = ambient ? withVariables(given, env) : given;
  const selected = await selectFromKubeconfigs(settings, env, log);
  const {cluster, user} = settings.host || selected.cluster ? selected : inCluster(surroundings);
  const endpoint = resolveEndpoint(settings, cluster, user, env);
  const identity = resolveIdentity(settings, user, execClusterInfo(endpoint, cluster?.section));
  if (endpoint.server.protocol === 'https:' || isLoopback(endpoint.server)) return {endpoint, identity};
  log('warn', `${endpoint.server.origin} is not HTTPS, so no credentials are sent to it.`);
  return {endpoint, identity: {}};
}

function inCluster({ambient, env, serviceAccountDir = SERVICE_ACCOUNT_DIR}: Surroundings): Selection {
  if (!ambient) throw new ConfigError('This cluster has no address. Set its host, or its config_path.');
  const {KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port} = env;
  const file = join(serviceAccountDir, 'token');
  if (!host || !port || !existsSync(file)) {
    throw new ConfigError(
      'No cluster is configured. In the provider block set config_path (such as "~/.kube/config"), or host with ' +
        'credentials; or export KUBE_CONFIG_PATH or KUBE_HOST. KUBECONFIG and ~/.kube/config are not read unless named.',
    );
  }
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    cluster: {name: 'in-cluster', file, section: {server, 'certificate-authority': 'ca.crt'}},
    user: {name: 'in-cluster', file, section: {tokenFile: 'token'}},
  };
}

function resolveEndpoint(
  settings: ConnectionSettings,
  cluster: KubeconfigEntry<ClusterSection> | undefined,
  user: KubeconfigEntry<UserSection> | undefined,
  env: NodeJS.ProcessEnv,
): Endpoint {
  const section = cluster?.section ?? {};
  // A CA in the settings turns verification back on, whatever the file says.
  const insecure = Boolean(
    settings.insecure || (section['insecure-skip-tls-verify'] && !settings.clusterCaCertificate),
  );
  const ca = insecure
    ? undefined
    : (inlinePem(settings.clusterCaCertificate, 'cluster_ca_certificate') ?? filePem(cluster, 'certificate-authority'));
  const hasCertificate =
    settings.clientCertificate || user?.section['client-certificate'] || user?.section['client-certificate-data'];
  const address = (settings.host || section.server || '').trim();
  const scheme = !insecure && (ca || hasCertificate) ? 'https' : 'http';
  const server = parseServer(address.includes('://') ? address : `${scheme}://${address}`);
  if (!server) {
    const source = settings.host ? 'host' : `The server of "${cluster?.name}" in kubeconfig ${cluster?.file}`;
    throw new ConfigError(`${source} must be an http or https URL, or a host and port.`);
  }
  return {
    server,
    ca,
    insecure,
    // The file's name belongs to the file's server.
    serverName: settings.tlsServerName || (!settings.host && section['tls-server-name']) || undefined,
    proxy: chooseProxy(server, section['proxy-url'] || settings.proxyUrl, env),
    compression: !section['disable-compression'],
  };
}

function parseServer(address: string): URL | undefined {
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

function resolveIdentity(
  settings: ConnectionSettings,
  user: KubeconfigEntry<UserSection> | undefined,
  clusterInfo: ExecPlugin['cluster'],
): ClientIdentity {
  const section = user?.section ?? {};
  const token = (settings.token || section.token || section['auth-provider']?.config?.['id-token'])?.trim();
  const tokenFile = user && section.tokenFile && !settings.token ? beside(user, section.tokenFile) : undefined;
  const username = settings.username || section.username;
  const basic = username ? {username, password: settings.password || section.password || ''} : undefined;
  if (basic && (token || tokenFile)) throw new ConfigError('Both a token and a username are set. Keep one of them.');

  const cert = inlinePem(settings.clientCertificate, 'client_certificate') ?? filePem(user, 'client-certificate');
  const key = inlinePem(settings.clientKey, 'client_key') ?? filePem(user, 'client-key');
  if (cert && !key) throw new ConfigError('A client certificate is set without its key. Set client_key too.');
  const certificate = cert && key ? {cert, key} : undefined;

  const identity = {token, tokenFile, basic, certificate, impersonation: impersonationHeaders(section)};
  const hasOther = settings.token || section.token || tokenFile || basic || (!token && (settings.exec || section.exec));
  const oidc = user && !hasOther ? oidcUser(user) : undefined;
  if (oidc || token || tokenFile || basic || certificate) return {...identity, oidc};
  const exec = settings.exec ?? (user && kubeconfigPlugin(user, clusterInfo));
  const provider = section['auth-provider'];
  if (!exec && provider) {
    const problem =
      provider.name === 'oidc'
        ? 'which needs an id-token, or a refresh-token with idp-issuer-url and client-id. Log in again.'
        : 'which is not supported. Use an exec plugin, such as gke-gcloud-auth-plugin or kubelogin.';
    throw new ConfigError(
      `The user "${user?.name}" in kubeconfig ${user?.file} has the auth-provider "${provider.name ?? ''}", ${problem}`,
    );
  }
  return {...identity, exec};
}

/** Undefined unless the user has an `oidc` auth-provider with all that a refresh needs. */
function oidcUser({name, file, section}: KubeconfigEntry<UserSection>): OidcUser | undefined {
  const {name: provider, config} = section['auth-provider'] ?? {};
  const {'idp-issuer-url': issuer, 'client-id': clientId, 'refresh-token': refreshToken} = config ?? {};
  if (provider !== 'oidc' || !config || !issuer || !clientId || !refreshToken) return undefined;
  return {
    name,
    file,
    issuer,
    clientId,
    clientSecret: config['client-secret'] || undefined,
    ca: () => filePem({name, file, section: config}, 'idp-certificate-authority'),
    idToken: config['id-token'] || undefined,
    refreshToken,
  };
}

function kubeconfigPlugin(
  user: KubeconfigEntry<UserSection>,
  clusterInfo: ExecPlugin['cluster'],
): ExecPlugin | undefined {
  const {exec} = user.section;
  if (!exec) return undefined;
  const where = `The exec plugin of "${user.name}" in kubeconfig ${user.file}`;
  if (!exec.command || !exec.apiVersion) throw new ConfigError(`${where} needs both command and apiVersion.`);
  if (exec.interactiveMode === 'Always') {
    throw new ConfigError(`${where} has interactiveMode Always, and a provider has no terminal to give it.`);
  }
  return {
    apiVersion: exec.apiVersion,
    // A bare name is looked up on PATH.
    command: /[/\\]/.test(exec.command) ? beside(user, exec.command) : exec.command,
    args: exec.args ?? [],
    env: Object.fromEntries((exec.env ?? []).flatMap((item) => (item?.name ? [[item.name, item.value ?? '']] : []))),
    installHint: exec.installHint ?? undefined,
    cluster: exec.provideClusterInfo ? clusterInfo : undefined,
  };
}

function execClusterInfo(endpoint: Endpoint, section: ClusterSection = {}): ExecPlugin['cluster'] {
  return {
    server: endpoint.server.href.replace(/\/$/, ''),
    'tls-server-name': endpoint.serverName,
    'insecure-skip-tls-verify': endpoint.insecure || undefined,
    'certificate-authority-data': endpoint.ca && Buffer.from(endpoint.ca).toString('base64'),
    'proxy-url': endpoint.proxy?.href,
    config: section.extensions?.find((item) => item?.name === EXEC_EXTENSION)?.extension ?? null,
  };
}

function impersonationHeaders(section: UserSection): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {};
  if (!section.as) return headers;
  headers['impersonate-user'] = section.as;
  if (section['as-uid']) headers['impersonate-uid'] = section['as-uid'];
  if (section['as-groups']?.length) headers['impersonate-group'] = section['as-groups'];
  for (const [key, values] of Object.entries(section['as-user-extra'] ?? {})) {
    if (values?.length) headers[`impersonate-extra-${encodeURIComponent(key)}`] = values;
  }
  return headers;
}

const beside = (entry: KubeconfigEntry<unknown>, path: string): string => resolve(dirname(entry.file), path);

const inlinePem = (text: string | undefined, argument: string): string | undefined =>
  text
    ? checkedPem(text, `${argument} is not PEM text. If the value is base64, pass it through base64decode().`)
    : undefined;

/** Reads `<key>-data`, or else the file at `<key>`. */
function filePem<Key extends string>(
  entry: KubeconfigEntry<{[K in NoInfer<Key> | `${NoInfer<Key>}-data`]?: string | null}> | undefined,
  key: Key,
): string | undefined {
  if (!entry) return undefined;
  const where = `of "${entry.name}" in ${entry.file}`;
  const data = entry.section[`${key}-data`];
  if (data) {
    const text = data.includes('-----BEGIN ') ? data : Buffer.from(data, 'base64').toString();
    return checkedPem(text, `The ${key}-data ${where} is not base64 of PEM text.`);
  }
  const path = entry.section[key];
  if (!path) return undefined;
  return checkedPem(
    readText(beside(entry, path), `the ${key} ${where} from`),
    `The ${key} ${where} is not a PEM file.`,
  );
}

function checkedPem(text: string, complaint: string): string {
  if (!/-----BEGIN [^]+-----END /.test(text)) throw new ConfigError(complaint);
  // Heredocs indent, and OpenSSL skips an indented block without a word.
  return text.replace(/^[ \t\uFEFF]+/gm, '');
}
