import {writeFileSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';
import type {Json} from '../../provider/support/json.ts';
import {VERSION} from '../../provider/support/release.ts';
import {findCli, withScratch} from '../programs.ts';
import {note} from '../report.ts';
import {configFiles, readAsHcl, withOverride} from '../cli-config.ts';
import {inspectFolder} from './folder.ts';
import {changesIn, summary} from './summary.ts';

export interface Trial {
  /** The directory of the provider's package. */
  from: string;
  cli?: string;
  planArguments: readonly string[];
}

export function checkPlanArguments(planArguments: readonly string[], env: NodeJS.ProcessEnv): void {
  const fromEnvironment = `${env.TF_CLI_ARGS ?? ''} ${env.TF_CLI_ARGS_plan ?? ''}`.split(/[\s'"]+/);
  for (const argument of [...planArguments, ...fromEnvironment]) {
    const option = /^--?(out|generate-config-out)(=|$)/.exec(argument)?.[1];
    if (option) throw new Error(`"bowline try" writes no file. Leave -${option} out of the plan's arguments.`);
    if (/^--?(help|h|version)$/.test(argument)) throw new Error(`${argument} runs no plan. Give it to the CLI itself.`);
  }
}

/** Returns the plan's exit code. */
export async function tryBowline({from, cli: named, planArguments}: Trial): Promise<number> {
  checkPlanArguments(planArguments, process.env);
  const folder = inspectFolder(process.cwd(), process.env);
  const cli = findCli(named, [folder.cli]);
  const settings = configFiles(folder.cli, homedir(), process.env).map(readAsHcl).join('\n');

  return withScratch(async ({directory, run, must}) => {
    const [settingsFile, planFile] = [join(directory, 'cli.tfrc'), join(directory, 'plan')];
    writeFileSync(settingsFile, withOverride(settings, folder.addresses, from));
    const onIncumbent = {
      ...process.env,
      // A remote run would use the provider that is installed there.
      TF_FORCE_LOCAL_BACKEND: '1',
      // Leaves out the advice to apply the saved plan.
      TF_IN_AUTOMATION: '1',
      // These two would write to the home directory.
      CHECKPOINT_DISABLE: '1',
      BOWLINE_CACHE_DIR: directory,
    };
    const onBowline = {BOWLINE_NODE: process.execPath, ...onIncumbent, TF_CLI_CONFIG_FILE: settingsFile};
    const plan = ['plan', ...planArguments, '-lock=false', `-out=${planFile}`];
    const succeeded = (code: number) => code === 0 || code === 2;
    const savedChanges = async (env: NodeJS.ProcessEnv) =>
      changesIn(JSON.parse(await must(cli, ['show', '-json', planFile], {env})) as Json);

    note(`Planning with ${cli} on Bowline ${VERSION}. The warning about development overrides is expected.`);
    const {code} = await run(cli, plan, {env: onBowline, stdio: 'inherit'});
    if (!succeeded(code))
      throw new Error(`The plan failed: see above. Run "${folder.cli} plan" to see if it fails without Bowline too.`);
    const bowline = await savedChanges(onBowline);

    let incumbent;
    if (bowline.size) {
      note('Planning on hashicorp/kubernetes, to tell which of these changes come from switching.');
      const theirs = await run(cli, [...plan, '-input=false'], {env: onIncumbent});
      if (succeeded(theirs.code)) incumbent = await savedChanges(onIncumbent);
      else note(theirs.stderr.trim());
    }
    // With -json, standard output holds nothing but the plan's events.
    (planArguments.some((argument) => /^--?json$/.test(argument)) ? note : console.log)(
      `\n${summary(bowline, incumbent)}`,
    );
    return code;
  });
}
