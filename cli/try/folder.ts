import {existsSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {readText} from '../../provider/kube/files.ts';
import {ADDRESS} from '../../provider/support/release.ts';
import {requireConfiguration} from '../configuration.ts';

export interface Folder {
  /** The CLI that initialised it. */
  cli: 'terraform' | 'tofu';
  /** The full addresses under which it uses hashicorp/kubernetes. */
  addresses: string[];
}

/** The lock file says what modules use too, and which CLI wrote it. */
export function inspectFolder(directory: string, env: NodeJS.ProcessEnv): Folder {
  requireConfiguration(directory, 'Run "bowline try" where you run "terraform plan".');
  const lockFile = join(directory, '.terraform.lock.hcl');
  if (!existsSync(lockFile))
    throw new Error('This folder is not initialised. Run "terraform init" or "tofu init" first.');
  const lock = readText(lockFile, 'the lock file');
  const locked = [...lock.matchAll(/^\s*provider\s+"([^"]+)"/gm)].map(([, address = '']) => address);
  const addresses = locked.filter((address) => address.endsWith('/hashicorp/kubernetes'));
  const isTofu = lock.includes('"tofu init"') || locked.some((address) => address.startsWith('registry.opentofu.org/'));
  const cli = isTofu ? 'tofu' : 'terraform';
  if (!addresses.length) {
    throw new Error(
      locked.includes(ADDRESS)
        ? `This folder uses Bowline already. Run "${cli} plan".`
        : `This folder does not use hashicorp/kubernetes. If you have just added it, run "${cli} init" first.`,
    );
  }
  if (!existsSync(resolve(directory, env.TF_DATA_DIR || '.terraform')))
    throw new Error(`This folder is not initialised. Run "${cli} init" first.`);
  return {cli, addresses};
}
