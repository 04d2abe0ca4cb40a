// Where installed packages lie, in the local mirror that both CLIs search without being told to.
import {existsSync, readdirSync, readFileSync, rmdirSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {PLATFORM} from '../../provider/support/release.ts';

export const mirrorIn = (home: string) => join(home, '.terraform.d', 'plugins');

/** The launcher looks for Node here first. */
export const nodeIn = (home: string) => join(home, '.terraform.d', 'bowline', 'node');

export const packageIn = (home: string, address: string, version: string) =>
  join(mirrorIn(home), address, version, PLATFORM);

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
    foldersIn(join(mirror, host)).map((namespace) => `${host}/${namespace}/kubernetes`),
  );

/** Bowline's packages, under whichever address. */
export function installedIn(home: string): Installed[] {
  const mirror = mirrorIn(home);
  return addressesIn(mirror)
    .flatMap((address) => foldersIn(join(mirror, address)).map((version) => ({address, version})))
    .map(({address, version}) => ({address, version, path: packageIn(home, address, version)}))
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
