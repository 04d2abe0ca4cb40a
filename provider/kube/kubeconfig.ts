import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import {ConfigError, messageOf} from './errors.ts';
import {parseSettings, readText, showPath} from './files.ts';
import {
  kubeconfigSchema,
  type ClusterSection,
  type ContextSection,
  type KubeconfigFile,
  type UserSection,
} from './kubeconfig-schema.ts';
import type {ConnectionSettings} from './settings.ts';
import type {Log} from './types.ts';

/** A named section, with the file that its relative paths start from. */
export interface KubeconfigEntry<T> {
  name: string;
  file: string;
  section: T;
}

export interface Selection {
  cluster?: KubeconfigEntry<ClusterSection>;
  user?: KubeconfigEntry<UserSection>;
}

interface Merged {
  currentContext?: string;
  clusters: Map<string, KubeconfigEntry<ClusterSection>>;
  users: Map<string, KubeconfigEntry<UserSection>>;
  contexts: Map<string, KubeconfigEntry<ContextSection>>;
}

/** The cluster and user that the settings choose from their kubeconfigs; neither when they name no file. */
export async function selectFromKubeconfigs(
  settings: ConnectionSettings,
  env: NodeJS.ProcessEnv,
  log: Log,
): Promise<Selection> {
  const named = settings.configPath ? [settings.configPath] : (settings.configPaths ?? []).filter(Boolean);
  if (named.length === 0) return {};
  const files = existing(named.map((path) => resolve(expandHome(path, env))));
  const merged: Merged = {clusters: new Map(), users: new Map(), contexts: new Map()};
  for (const file of files) {
    const config = await readKubeconfig(file);
    merged.currentContext ||= config['current-context'] ?? undefined;
    addEntries(merged.clusters, file, 'cluster', config.clusters);
    addEntries(merged.users, file, 'user', config.users);
    addEntries(merged.contexts, file, 'context', config.contexts);
  }
  return select(merged, settings, `Kubeconfig ${files.join(', ')}`, log);
}

const expandHome = (path: string, env: NodeJS.ProcessEnv): string =>
  /^~($|[/\\])/.test(path) ? join(env.HOME || homedir(), path.slice(1)) : path;

/** Of several files some may be missing, as with KUBECONFIG. A lone one fails when it is read. */
function existing(files: string[]): string[] {
  if (files.length === 1) return files;
  const found = files.filter((file) => existsSync(file));
  if (found.length === 0) throw new ConfigError(`None of these kubeconfigs exists: ${files.map(showPath).join(', ')}.`);
  return found;
}

async function readKubeconfig(file: string): Promise<KubeconfigFile> {
  const document = await parseSettings(readText(file, 'the kubeconfig')).catch((error: unknown) => {
    throw new ConfigError(`Kubeconfig ${file} cannot be read. ${messageOf(error)}.`);
  });
  const result = kubeconfigSchema().safeParse(document ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(({path, message}) => `${showKey(path) || 'the file'} ${message}`);
  throw new ConfigError(`Kubeconfig ${file} is not valid: ${problems.slice(0, 3).join('; ')}.`);
}

const showKey = (path: PropertyKey[]): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`)).join('');

/** The first file to define a name wins. */
function addEntries<Key extends string, T>(
  entries: Map<string, KubeconfigEntry<Partial<T>>>,
  file: string,
  key: Key,
  items: (({name?: string | null} & {[K in Key]?: T | null}) | null | undefined)[] | null | undefined,
): void {
  const seen = new Set<string>();
  for (const item of items ?? []) {
    if (!item?.name) continue;
    const {name} = item;
    if (seen.has(name)) throw new ConfigError(`Kubeconfig ${file} defines the ${key} "${name}" twice.`);
    seen.add(name);
    if (!entries.has(name)) entries.set(name, {name, file, section: item[key] ?? {}});
  }
}

function select(merged: Merged, settings: ConnectionSettings, source: string, log: Log): Selection {
  const choices = (entries: Map<string, unknown>) => [...entries.keys()].join(', ') || 'none';
  function find<T>(
    entries: Map<string, KubeconfigEntry<T>>,
    what: string,
    name: string | null | undefined,
    optional: boolean,
  ) {
    const entry = name ? entries.get(name) : undefined;
    if (entry || !name || optional) return entry;
    throw new ConfigError(`${source} has no ${what} "${name}". Its ${what}s: ${choices(entries)}.`);
  }

  // What the file alone points at may dangle, as long as the settings supply that part.
  const hasServer = Boolean(settings.host || settings.configContextCluster);
  const hasUser = Boolean(settings.token || settings.username || settings.clientCertificate || settings.exec);
  const {configContext, configContextCluster, configContextAuthInfo} = settings;
  const context = find(merged.contexts, 'context', configContext || merged.currentContext, hasServer && !configContext);
  if (!context && !hasServer) {
    if (merged.contexts.size === 0) throw new ConfigError(`${source} is empty or defines no context.`);
    throw new ConfigError(
      `${source} has no current-context. Set config_context to one of its contexts: ${choices(merged.contexts)}.`,
    );
  }
  const clusterName = configContextCluster || context?.section.cluster;
  const cluster = find(merged.clusters, 'cluster', clusterName, hasServer && !configContextCluster);
  if (!settings.host && !cluster?.section.server) {
    const gap = cluster
      ? `the cluster "${cluster.name}" has no server`
      : `the context "${context?.name}" has no cluster`;
    throw new ConfigError(`${source}: ${gap}.`);
  }
  const userName = configContextAuthInfo || context?.section.user;
  // As for kubectl, a context's user may be missing: a proxy in front of the server may need no credentials.
  const user = find(merged.users, 'user', userName, !configContextAuthInfo);
  if (userName && !user && !hasUser) log('warn', `${source} has no user "${userName}", so no credentials are sent.`);
  return {cluster, user};
}
