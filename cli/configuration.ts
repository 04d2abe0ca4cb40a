import {readdirSync, statSync} from 'node:fs';

/** Throws unless the folder holds Terraform or OpenTofu files. */
export function requireConfiguration(directory: string, advice: string): void {
  if (!statSync(directory, {throwIfNoEntry: false})?.isDirectory())
    throw new Error(`${directory} is not a folder. ${advice}`);
  if (!readdirSync(directory).some((file) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(file)))
    throw new Error(`${directory} holds no .tf files. ${advice}`);
}
