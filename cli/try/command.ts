import {writeFileSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';
import type {Json} from '../../provider/support/json.ts';
import {VERSION} from '../../provider/support/release.ts';
import {copyAs, standInAt} from '../install/stand-in.ts';
import {findCli, withScratch} from '../programs.ts';
import {note} from '../report.ts';
import {configFiles, readAsHcl, withOverride} from '../cli-config.ts';
import {allPlanArguments, checkPlanArguments, variablesIn, withoutArguments} from './arguments.ts';
import {inspectFolder, requireWorkspace, sourcesOf} from './folder.ts';
import {changesIn, summary} from './summary.ts';
import {needsTerragrunt, tryInUnit} from './terragrunt.ts';

export interface TryOptions {
  /** The directory of the provider's package. */
  from: string;
  /** The script of the `bowline` command. */
  command: string;
  cli?: string;
  planArguments: readonly string[];
}

/** Returns the plan's exit code. */
export async function tryBowline({from, command, cli: named, planArguments}: TryOptions): Promise<number> {
  const allArguments = allPlanArguments(planArguments, process.env);
  checkPlanArguments(allArguments);
  if (needsTerragrunt(process.cwd(), process.env)) return tryInUnit(command, named, planArguments);
  const folder = inspectFolder(process.cwd(), process.env);
  const cli = findCli(named, [folder.cli]);
  const settings = configFiles(folder.cli, homedir(), process.env).map(readAsHcl).join('\n');

  return withScratch(async ({directory, run, must}) => {
    const [settingsFile, planFile] = [join(directory, 'cli.tfrc'), join(directory, 'plan')];
    const packages = folder.providers.map(({address, version}, i) => {
      const standIn = standInAt(address, version);
      if (standIn.type === 'kubernetes') return [address, from] as const;
      copyAs(from, join(directory, `package-${i}`), standIn);
      return [address, join(directory, `package-${i}`)] as const;
    });
    writeFileSync(settingsFile, withOverride(settings, Object.fromEntries(packages)));
    const sources = sourcesOf(folder.providers);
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
    // OpenTofu needs the variables that encryption uses. Terraform and older OpenTofu refuse any, so none go first.
    const variables = folder.cli === 'tofu' ? variablesIn(allArguments) : [];
    const ask = async (verb: string[], operands: string[], environment: NodeJS.ProcessEnv) => {
      const env = withoutArguments(environment);
      const {code, stdout} = await run(cli, [...verb, ...operands], {env});
      return code ? must(cli, [...verb, ...variables, ...operands], {env}) : stdout;
    };
    const savedChanges = async (env: NodeJS.ProcessEnv) =>
      changesIn(JSON.parse(await ask(['show', '-json'], [planFile], env)) as Json);

    if (folder.workspace !== 'default') requireWorkspace(folder, await ask(['workspace', 'list'], [], onBowline));

    note(`Planning with ${cli} on Bowline ${VERSION}. The warning about development overrides is expected.`);
    const {code} = await run(cli, plan, {env: onBowline, stdio: 'inherit'});
    if (!succeeded(code))
      throw new Error(`The plan failed: see above. Run "${folder.cli} plan" to see if it fails without Bowline too.`);
    const bowline = await savedChanges(onBowline);

    let incumbent;
    if (bowline.size) {
      note(`Planning on ${sources}, to tell which of these changes come from switching.`);
      const theirs = await run(cli, [...plan, '-input=false'], {env: onIncumbent});
      if (succeeded(theirs.code)) incumbent = await savedChanges(onIncumbent);
      else note(theirs.stderr.trim());
    }
    // With -json, standard output holds nothing but the plan's events.
    (allArguments.some((argument) => /^--?json$/.test(argument)) ? note : console.log)(
      `\n${summary(bowline, incumbent, sources)}`,
    );
    return code;
  });
}
