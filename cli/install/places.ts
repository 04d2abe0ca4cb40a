// Where installed packages lie, in the local mirror that both CLIs search without being told to.
import {existsSync, readdirSync, readFileSync, rmdirSync} from 'node:fs';
import {dirname, isAbsolute, join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {PLATFORM} from '../../provider/support/release.ts';

/** The user's folders whose `plugins` both CLIs search, in their order. */
export function rootsIn(home: string, {XDG_DATA_HOME = ''}: NodeJS.ProcessEnv): [usual: string, data: string] {
  const data =
    process.platform === 'darwin'
      ? join(home, 'Library/Application Support/io.terraform')
      : join(isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(home, '.local/share'), 'terraform');
  return [join(home, '.terraform.d'), data];
}

/** Once `~/.terraform.d` exists, OpenTofu looks for its logins there, and no longer under XDG_CONFIG_HOME. */
export function rootToInstallIn(home: string, env: NodeJS.ProcessEnv): string {
  const [usual, data] = rootsIn(home, env);
  // Another shell may have the variable although this one lacks it.
  const mayUseXdg = env.XDG_CONFIG_HOME || existsSync(join(home, '.config/opentofu')) || installedIn(data).length;
  return mayUseXdg && !existsSync(usual) ? data : usual;
}

export const mirrorIn = (root: string) => join(root, 'plugins');

/** The launcher looks for Node here. */
export const nodeIn = (root: string) => join(root, 'bowline', 'node');

export const packageIn = (root: string, address: string, version: string) =>
  join(mirrorIn(root), address, version, PLATFORM);

export const isBowline = (directory: string) =>
  ['provider.cjs', 'GetProviderSchema.pb'].every((file) => existsSync(join(directory, file)));

/** Whether `directory` holds a Bowline whose checksum differs from that of the package in `from`. */
export function isAnotherBuild(directory: string, from: string): boolean {
  const filesOf = (folder: string) =>
    readdirSync(folder)
      .sort()
      .map((name) => [name, readFileSync(join(folder, name))]);
  return isBowline(directory) && !isDeepStrictEqual(filesOf(directory), filesOf(from));
}

export interface Installed {
  address: string;
  version: string;
  path: string;
}

const foldersIn = (directory: string) =>
  existsSync(directory)
    ? readdirSync(directory, {withFileTypes: true}).flatMap((entry) => (entry.isFile() ? [] : entry.name))
    : [];

/** The addresses under which a mirror may hold Bowline. */
export const addressesIn = (mirror: string): string[] =>
  foldersIn(mirror).flatMap((host) =>
    foldersIn(join(mirror, host)).flatMap((namespace) =>
      ['kubernetes', 'helm'].map((type) => `${host}/${namespace}/${type}`),
    ),
  );

/** Bowline's packages, under whichever address. */
export function installedIn(root: string): Installed[] {
  const mirror = mirrorIn(root);
  return addressesIn(mirror)
    .flatMap((address) => foldersIn(join(mirror, address)).map((version) => ({address, version})))
    .map(({address, version}) => ({address, version, path: packageIn(root, address, version)}))
    .filter(({path}) => isBowline(path));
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
