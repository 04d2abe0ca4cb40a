import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import {ConfigError} from './errors.ts';
import {readText, showPath} from './files.ts';
import {
  kubeconfigSchema,
  type ClusterSection,
  type ContextSection,
  type KubeconfigFile,
  type UserSection,
} from './kubeconfig-schema.ts';
import type {ConnectionSettings} from './settings.ts';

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
export async function selectFromKubeconfigs(settings: ConnectionSettings, env: NodeJS.ProcessEnv): Promise<Selection> {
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
  return select(merged, settings, `Kubeconfig ${files.join(', ')}`);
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
  const text = readText(file, 'the kubeconfig');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    document = await parseYaml(text, file);
  }
  const result = kubeconfigSchema().safeParse(document ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(({path, message}) => `${showKey(path) || 'the file'} ${message}`);
  throw new ConfigError(`Kubeconfig ${file} is not valid: ${problems.slice(0, 3).join('; ')}.`);
}

const showKey = (path: PropertyKey[]): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`)).join('');

const YAML_PROBLEMS: Record<string, string> = {
  MULTILINE_IMPLICIT_KEY: 'expected "key: value"',
  BLOCK_AS_IMPLICIT_KEY: 'wrong indentation or an unquoted colon',
};

async function parseYaml(text: string, file: string): Promise<unknown> {
  const {parseAllDocuments} = await import('yaml');
  // Scalars stay text, so a name or password such as 0123 is read as written.
  const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
  });
  for (const document of documents) {
    // The parser's own message quotes the line, which may hold a key.
    const [error] = document.errors;
    if (error) {
      const problem = YAML_PROBLEMS[error.code] ?? error.code.toLowerCase().replaceAll('_', ' ');
      const at = error.linePos ? ` at line ${error.linePos[0].line}, column ${error.linePos[0].col}` : '';
      throw new ConfigError(`Kubeconfig ${file} is not valid YAML: ${problem}${at}.`);
    }
    let value: unknown;
    try {
      value = document.toJS();
    } catch {
      throw new ConfigError(`Kubeconfig ${file} is not valid YAML: an alias cannot be resolved.`);
    }
    if (value) return value;
  }
  return undefined;
}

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

function select(merged: Merged, settings: ConnectionSettings, source: string): Selection {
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
  return {cluster, user: find(merged.users, 'user', userName, hasUser && !configContextAuthInfo)};
}
