import {existsSync, readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';

export const isTerragruntUnit = (directory: string): boolean =>
  ['terragrunt.hcl', 'terragrunt.hcl.json'].some((file) => existsSync(join(directory, file)));

/** Throws unless the folder holds Terraform or OpenTofu files. */
export function requireConfiguration(directory: string, advice: string): void {
  if (!statSync(directory, {throwIfNoEntry: false})?.isDirectory())
    throw new Error(`${directory} is not a folder. ${advice}`);
  if (!readdirSync(directory).some((file) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(file)))
    throw new Error(`${directory} holds no .tf files. ${advice}`);
}
