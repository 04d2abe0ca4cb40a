import {existsSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {stripVTControlCharacters} from 'node:util';
import {readText} from '../../provider/kube/files.ts';
import {ADDRESS, PLATFORM} from '../../provider/support/release.ts';
import {requireConfiguration} from '../configuration.ts';
import {isBowline} from '../install/places.ts';
import {requireSchemaFor, standInAt} from '../install/stand-in.ts';

export interface Folder {
  /** The CLI that initialised it. */
  cli: 'terraform' | 'tofu';
  /** The providers that Bowline can stand in for, by full address, as they are locked. */
  providers: {address: string; version: string}[];
  workspace: string;
}

export const sourcesOf = (providers: Folder['providers']): string =>
  [...new Set(providers.map(({address}) => address.replace(/^[^/]+\//, '')))].join(' and ');

function selectedWorkspace(data: string, env: NodeJS.ProcessEnv): string {
  const file = join(data, 'environment');
  return env.TF_WORKSPACE || (existsSync(file) && readText(file, 'the selected workspace').trim()) || 'default';
}

/** The lock file says what modules use too, and which CLI wrote it. */
export function inspectFolder(directory: string, env: NodeJS.ProcessEnv): Folder {
  requireConfiguration(directory, 'Run "bowline try" where you run "terraform plan".');
  const lockFile = join(directory, '.terraform.lock.hcl');
  if (!existsSync(lockFile))
    throw new Error('This folder is not initialised. Run "terraform init" or "tofu init" first.');
  const lock = readText(lockFile, 'the lock file');
  const locked = [...lock.matchAll(/^\s*provider\s+"([^"]+)"/gm)].map(([, address = '']) => address);
  const candidates = [
    ...lock.matchAll(/"([^"]+\/hashicorp\/(?:kubernetes|helm))"\s*\{\s*version\s*=\s*"([^"]+)"/g),
  ].map(([, address = '', version = '']) => ({address, version}));
  const isTofu = lock.includes('"tofu init"') || locked.some((address) => address.startsWith('registry.opentofu.org/'));
  const cli = isTofu ? 'tofu' : 'terraform';
  if (!candidates.length) {
    throw new Error(
      locked.includes(ADDRESS)
        ? `This folder uses Bowline already. Run "${cli} plan".`
        : `This folder does not use hashicorp/kubernetes or hashicorp/helm. If you have just added one, run "${cli} init" first.`,
    );
  }
  const data = resolve(directory, env.TF_DATA_DIR || '.terraform');
  if (!existsSync(data)) throw new Error(`This folder is not initialised. Run "${cli} init" first.`);
  // After `install --as`, both plans would run on Bowline.
  const providers = candidates.filter(
    ({address, version}) => !isBowline(join(data, 'providers', address, version, PLATFORM)),
  );
  if (!providers.length)
    throw new Error(`This folder uses Bowline already, as ${sourcesOf(candidates)}. Run "${cli} plan".`);
  for (const {address, version} of providers) requireSchemaFor(standInAt(address, version));
  return {cli, providers, workspace: selectedWorkspace(data, env)};
}

/** A plan would create a missing workspace in the backend. `listed` is what `workspace list` prints. */
export function requireWorkspace({cli, workspace}: Pick<Folder, 'cli' | 'workspace'>, listed: string): void {
  const names = stripVTControlCharacters(listed)
    .split('\n')
    .map((line) => line.replace(/^\*/, '').trim());
  if (!names.includes(workspace))
    throw new Error(`There is no workspace "${workspace}". Select one that "${cli} workspace list" shows.`);
}
