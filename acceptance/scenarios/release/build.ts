// The released providers, built from this repository's history.
import {mkdir} from 'node:fs/promises';
import {join} from 'node:path';
import {cacheDirectory} from '../../../provider/support/cache-directory.ts';
import {PLATFORM} from '../../../provider/support/release.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {fillOnce} from '../../../test-cluster/tools/cache.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {cleanEnvironment} from '../../../test-cluster/tools/terraform.ts';

/** The commit of each version whose state and schema every later build must accept. */
export const RELEASES = {
  '0.1.0': 'a37bf791c731d7ce4d5c33aecde525fe70a91354',
  '0.2.0': 'bf9a6e105dc461e0db8608651b6f9c21e6b327ca',
};

async function must(cwd: string, command: string, ...args: string[]): Promise<void> {
  const {code, stdout, stderr} = await run(command, args, {cwd, env: cleanEnvironment()});
  if (code) throw new Error(`"${command} ${args.join(' ')}" failed while building the release:\n${stderr}${stdout}`);
}

/** A filesystem mirror that holds a commit's provider, built once with that commit's own packages and scripts. */
export async function mirrorOf(commit: string): Promise<string> {
  if ((await run('git', ['cat-file', '-e', `${commit}^{commit}`], {cwd: ROOT})).code) {
    throw new Error(`This checkout lacks commit ${commit}. In a shallow clone, run "git fetch --unshallow".`);
  }
  const mirror = join(cacheDirectory(process.env), 'releases', `${commit}-${PLATFORM}`);
  await fillOnce(mirror, async (output, scratch) => {
    const [archive, source] = [join(scratch, 'source.tar'), join(scratch, 'source')];
    await mkdir(source);
    await must(ROOT, 'git', 'archive', '--output', archive, commit);
    await must(source, 'tar', '-xf', archive);
    await must(source, 'npm', 'ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund');
    await must(source, process.execPath, '--import=tsx', 'scripts/mirror.ts', output);
  });
  return mirror;
}
