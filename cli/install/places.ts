// Where installed packages lie, in the local mirror that both CLIs search without being told to.
import {existsSync, readdirSync, rmdirSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {PLATFORM} from '../../provider/support/release.ts';

/** A source without a host means the first to Terraform and the second to OpenTofu. */
const DEFAULT_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];
const ALIAS = /^(?:([a-z0-9][a-z0-9.-]*)\/)?([a-z0-9][a-z0-9-]*)\/kubernetes(?:@v?(\d+\.\d+\.\d+))?$/;

export interface Alias {
  source: string;
  addresses: string[];
  version?: string;
}

export function parseAlias(text: string): Alias {
  const [, host, namespace, version] = ALIAS.exec(text.toLowerCase()) ?? [];
  if (!namespace) throw new Error(`--as takes a source and version such as hashicorp/kubernetes@3.1.0, not "${text}".`);
  const name = `${namespace}/kubernetes`;
  return {
    source: host ? `${host}/${name}` : name,
    addresses: (host ? [host] : DEFAULT_HOSTS).map((registry) => `${registry}/${name}`),
    version,
  };
}

export const mirrorIn = (home: string) => join(home, '.terraform.d', 'plugins');

/** The launcher looks for Node here first. */
export const nodeIn = (home: string) => join(home, '.terraform.d', 'bowline', 'node');

export const packageIn = (home: string, address: string, version: string) =>
  join(mirrorIn(home), address, version, PLATFORM);

export const isBowline = (directory: string) =>
  ['provider.cjs', 'GetProviderSchema.pb'].every((file) => existsSync(join(directory, file)));

export interface Installed {
  address: string;
  version: string;
  directory: string;
}

const foldersIn = (directory: string) =>
  existsSync(directory)
    ? readdirSync(directory, {withFileTypes: true}).flatMap((entry) => (entry.isFile() ? [] : entry.name))
    : [];

/** Bowline's packages, under whichever address. */
export function installedIn(home: string): Installed[] {
  const mirror = mirrorIn(home);
  return foldersIn(mirror)
    .flatMap((host) => foldersIn(join(mirror, host)).map((namespace) => `${host}/${namespace}/kubernetes`))
    .flatMap((address) => foldersIn(join(mirror, address)).map((version) => ({address, version})))
    .map(({address, version}) => ({address, version, directory: packageIn(home, address, version)}))
    .filter(({directory}) => isBowline(directory));
}

/** Removes the folders above a path that are empty, up to but not including `top`. */
export function pruneAbove(path: string, top: string): void {
  for (let folder = dirname(path); folder.length > top.length; folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something else, or is the user's link to another place.
      return;
    }
  }
}
