// What install and uninstall tell the user.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';
import {readText} from '../../provider/kube/files.ts';
import {note} from '../report.ts';
import {configFiles} from '../cli-config.ts';
import {parseAlias, type Alias} from './alias.ts';
import {isAnotherBuild, type Installed} from './places.ts';

export const REQUIRED_PROVIDERS = `terraform {
  required_providers {
    kubernetes = {
      source  = "${ADDRESS}"
      version = "${VERSION}"
    }
  }
}`;

/** Init unpacks a package over the one that a folder has, and locks the checksum of the mixture. */
const START_AFRESH = `Delete its block from .terraform.lock.hcl, and the folder .terraform/providers.
Then run "terraform init" or "tofu init".`;

export const lockAdvice = ({source}: Alias) =>
  `A configuration that has used ${source} holds the other program and its checksums.\n${START_AFRESH}`;

/** hashicorp/helm has Helm built in, so its users may have none. */
export const helmAdvice = (type: string): string[] =>
  type === 'helm' ? ['Each machine that runs it needs Helm 3.13 or later on PATH.'] : [];

export function removalReport(paths: readonly string[], packages: readonly Installed[], as?: string): string {
  if (!paths.length) return `Bowline is not installed${as ? ` as ${as}` : ''}.`;
  const shadowed = packages.filter(({address}) => address !== ADDRESS);
  const sources = new Set(shadowed.map(({address}) => address.replace(/^[^/]+\//, '')));
  const advice = [...sources].map((source) => lockAdvice(parseAlias(source)));
  return [...paths.map((path) => `Removed ${path}`), ...advice].join('\n');
}

export function tellOfOtherVersions(installed: readonly Installed[], addresses: readonly string[], version: string) {
  const beside = installed.filter((other) => addresses.includes(other.address) && other.version !== version);
  const versions = [...new Set(beside.map((other) => other.version))].join(' or ');
  if (!versions) return;
  note(
    `A configuration that is locked to ${versions} keeps that version. ` +
      `To move it, let its version constraint allow ${version} and run "init -upgrade".`,
  );
}

function settingsIn(home: string, env: NodeJS.ProcessEnv): [file: string, settings: string][] {
  const files = (['terraform', 'tofu'] as const).flatMap((cli) => configFiles(cli, home, env));
  return [...new Set(files)].map((file) => [file, readText(file, 'the CLI configuration')]);
}

/** A plugin cache has one place for a source and version, which every configuration on the machine shares. */
function pluginCache(home: string, env: NodeJS.ProcessEnv): {setBy: string; folder: string} | undefined {
  if (env.TF_PLUGIN_CACHE_DIR) return {setBy: 'TF_PLUGIN_CACHE_DIR', folder: env.TF_PLUGIN_CACHE_DIR};
  for (const [setBy, settings] of settingsIn(home, env)) {
    const folder = /^[\s{]*"?plugin_cache_dir"?\s*[=:]\s*"([^"]+)"/m.exec(settings)?.[1];
    // Both CLIs expand variables in this setting.
    if (folder) return {setBy, folder: folder.replace(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? '')};
  }
  return undefined;
}

export function cacheAdvice({source, version}: Alias, home: string, env = process.env): string[] {
  const cache = pluginCache(home, env);
  if (!cache) return [];
  return [
    `Warning: ${cache.setBy} sets a plugin cache. There, init would write Bowline over any real ${source} ${version},\n` +
      `and break the configurations that use it. Name a version that ${source} never had, or turn the cache off.`,
  ];
}

/** `from` is the directory of the package that is being installed. */
export function cachedBuildAdvice(from: string, home: string, env = process.env): string[] {
  const cache = pluginCache(home, env);
  const cached = cache && join(cache.folder, ADDRESS, VERSION, PLATFORM);
  if (!cached || !isAnotherBuild(cached, from)) return [];
  return [
    `Warning: the plugin cache has another build of ${VERSION}, and has room for only one. Configurations that have\n` +
      `locked that build stop working once init writes this one over it. Remove ${cached}, and move them all to this build.`,
  ];
}

export const ANOTHER_BUILD = `It replaced another build of ${VERSION}, which configurations may have locked.\n${START_AFRESH}`;

export function warnIfMirrorIsUnused(home: string, mirror: string, addresses: readonly string[]): void {
  for (const [file, settings] of settingsIn(home, process.env)) {
    if (!/^[\s{]*"?provider_installation\b/m.test(settings) || settings.includes(mirror)) continue;
    note(
      `${file} has a provider_installation block, which turns the local mirror off. ` +
        `Add filesystem_mirror { path = ${JSON.stringify(mirror)} } to it, ` +
        `and exclude = ${JSON.stringify(addresses)} to its "direct" block.`,
    );
  }
}

/** `init` fails on a mirror whose folder is gone. */
export const goneMirrorAdvice = (home: string, mirrors: readonly string[], env: NodeJS.ProcessEnv): string[] =>
  settingsIn(home, env).flatMap(([file, settings]) =>
    mirrors
      .filter((mirror) => settings.includes(mirror) && !existsSync(mirror))
      .map(
        (mirror) =>
          `${file} names ${mirror}, which is gone. Remove that filesystem_mirror, and the exclude that you added with it.`,
      ),
  );
