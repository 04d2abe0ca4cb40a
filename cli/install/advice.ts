// What install and uninstall tell the user.
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {readText} from '../../provider/kube/files.ts';
import {note} from '../report.ts';
import {configFiles} from '../cli-config.ts';
import {parseAlias, type Alias} from './alias.ts';
import type {Installed} from './places.ts';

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

export function removalReport(paths: readonly string[], packages: readonly Installed[], as?: string): string {
  if (!paths.length) return `Bowline is not installed${as ? ` as ${as}` : ''}.`;
  const shadowed = packages.filter(({address}) => address !== ADDRESS);
  const sources = new Set(shadowed.map(({address}) => address.replace(/^[^/]+\//, '')));
  const advice = [...sources].map((source) => lockAdvice(parseAlias(source)));
  return [...paths.map((path) => `Removed ${path}`), ...advice].join('\n');
}

export function noteOtherVersions(installed: readonly Installed[], addresses: readonly string[], version: string) {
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
export function cacheAdvice({source, version}: Alias, home: string, env = process.env): string[] {
  const [file] = settingsIn(home, env).find(([, settings]) => /^[\s{]*"?plugin_cache_dir\b/m.test(settings)) ?? [];
  const cause = env.TF_PLUGIN_CACHE_DIR ? 'TF_PLUGIN_CACHE_DIR' : file;
  if (!cause) return [];
  return [
    `Warning: ${cause} sets a plugin cache. There, init would write Bowline over any real ${source} ${version},\n` +
      `and break the configurations that use it. Name a version that ${source} never had, or turn the cache off.`,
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
