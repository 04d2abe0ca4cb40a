// `bowline try` in a Terragrunt unit. Terragrunt runs the plan as it always does, with the unit's inputs, arguments
// and dependencies, but is given a CLI whose plan is `bowline try`.
import {existsSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {textIn, type Json} from '../../provider/support/json.ts';
import {isTerragruntUnit} from '../configuration.ts';
import {findCli, withScratch} from '../programs.ts';

const STAND_IN = `#!/bin/sh
[ "$1" = plan ] || exec "$BOWLINE_UNIT_CLI" "$@"
shift
exec "$BOWLINE_UNIT_NODE" "$BOWLINE_UNIT_COMMAND" try --cli "$BOWLINE_UNIT_CLI" -- "$@"
`;

/** Not in the copy of a unit that Terragrunt has made, nor where it has already called the stand-in. */
export const needsTerragrunt = (directory: string, env: NodeJS.ProcessEnv): boolean =>
  isTerragruntUnit(directory) && !env.BOWLINE_UNIT_CLI && !existsSync(join(directory, '.terragrunt-source-version'));

/** `command` is the script of the `bowline` command. Returns the plan's exit code. */
export function tryInUnit(command: string, named: string | undefined, planArguments: readonly string[]) {
  const terragrunt = which.sync('terragrunt', {nothrow: true});
  if (!terragrunt) throw new Error('This folder is a Terragrunt unit. Put terragrunt on PATH.');
  return withScratch(async ({directory, run, must}) => {
    const usual = async () => textIn(JSON.parse(await must(terragrunt, ['info', 'print'])) as Json, 'terraform_binary');
    const cli = findCli(named ?? (await usual()), ['tofu', 'terraform']);
    const standIn = join(directory, 'cli');
    writeFileSync(standIn, STAND_IN, {mode: 0o700});
    const env = {
      ...process.env,
      BOWLINE_UNIT_CLI: cli,
      BOWLINE_UNIT_NODE: process.execPath,
      BOWLINE_UNIT_COMMAND: command,
    };
    const args = ['run', `--tf-path=${standIn}`, '--tf-forward-stdout', '--', 'plan', ...planArguments];
    return (await run(terragrunt, args, {env, stdio: 'inherit'})).code;
  });
}
