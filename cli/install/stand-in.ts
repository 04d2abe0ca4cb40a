// The provider's package as it is under another provider's name.
import {cpSync, readdirSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {helmLauncher, helmMajorOf} from '../../provider/launch/served.ts';
import {PRODUCT, type PackageFiles} from './portable.ts';

export interface StandIn {
  /** The last part of its address. */
  type: string;
  version: string;
}

export const standInAt = (address: string, version: string): StandIn => ({type: address.replace(/.*\//, ''), version});

export function requireSchemaFor({type, version}: StandIn): void {
  if (type === 'helm' && !helmMajorOf(version))
    throw new Error(
      `Bowline has the schemas of hashicorp/helm 2.x and 3.x, and none for ${version}. Use one such as 2.17.99 or 3.1.99.`,
    );
}

const nameAs = (name: string, {type, version}: StandIn) =>
  type === 'helm' && name.startsWith(PRODUCT) ? helmLauncher(version) : name;

export const filesAs = (files: PackageFiles, standIn: StandIn): PackageFiles =>
  Object.fromEntries(Object.entries(files).map(([name, file]) => [nameAs(name, standIn), file]));

export function copyAs(from: string, to: string, standIn: StandIn): void {
  cpSync(from, to, {recursive: true});
  for (const name of readdirSync(to)) renameSync(join(to, name), join(to, nameAs(name, standIn)));
}
