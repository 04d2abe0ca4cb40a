// The npm package as users get it, installed outside the checkout once for all test files.
import {cpSync, existsSync, readFileSync, symlinkSync} from 'node:fs';
import {devNull, homedir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {parse} from 'yaml';
import {arrayOf, dig, type Json} from '../../../provider/support/json.ts';
import {VERSION} from '../../../provider/support/release.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {fillOnce} from '../../../test-cluster/tools/cache.ts';
import {run, type Finished, type RunOptions} from '../../../test-cluster/tools/run.ts';
import {cleanEnvironment} from '../../../test-cluster/tools/terraform.ts';
import {scratch} from '../../harness/environment.ts';
import {NPM_VERSIONS, pathWithNpm} from './npm.ts';
import {succeeding, temporary} from './support.ts';

export type Origin = 'the tarball' | 'a git URL';

/** npm keeps this machine's settings and cache. Everything else sees only the new home. */
export const environmentFor = (home: string): NodeJS.ProcessEnv => ({
  npm_config_userconfig: join(homedir(), '.npmrc'),
  npm_config_cache: join(homedir(), '.npm'),
  ...cleanEnvironment(),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  HOME: home,
  XDG_CONFIG_HOME: '',
});

export async function commitAll(cwd: string): Promise<void> {
  const git = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', `core.excludesFile=${devNull}`];
  // Without this machine's hooks, signing and ignored files.
  const env = {PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1'};
  for (const args of ['init -q', 'add .', 'commit -qm snapshot'])
    await succeeding(run('git', [...git, ...args.split(' ')], {cwd, env}));
}

/** From a copy of the working tree, so that uncommitted work is tested too. */
async function copyOfSource(): Promise<string> {
  const source = temporary('source');
  const listed = await succeeding(run('git', ['ls-files', '-z', '-co', '--exclude-standard'], {cwd: ROOT}));
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(source, file));
  return source;
}

export async function packedFile(): Promise<string> {
  const folder = join(scratch, 'packed');
  await fillOnce(folder, async (output) => {
    const cwd = await copyOfSource();
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
    await succeeding(run('npm', ['pack', '--pack-destination', output], {cwd, env: environmentFor(temporary('home'))}));
  });
  return join(folder, `bowline-${VERSION}.tgz`);
}

async function gitUrl(): Promise<string> {
  const source = await copyOfSource();
  await commitAll(source);
  return `git+${pathToFileURL(source)}`;
}

/** The `node_modules` folder that holds it. The example workflow's own step installs it, on npm 12. */
export async function installedFrom(origin: Origin): Promise<string> {
  const runner = join(scratch, `installed from ${origin}`);
  await fillOnce(runner, async (cwd) => {
    const workflow = parse(readFileSync(join(ROOT, 'examples/module-test/workflow.yml'), 'utf8')) as Json;
    const step = arrayOf(dig(workflow, 'jobs', 'test', 'steps')).find((one) => dig(one, 'name') === 'Install Bowline');
    const env = {
      ...environmentFor(temporary('home')),
      PATH: await pathWithNpm(NPM_VERSIONS[12]),
      BOWLINE_PACKAGE: origin === 'a git URL' ? await gitUrl() : await packedFile(),
      RUNNER_TEMP: cwd,
      GITHUB_PATH: join(cwd, 'path'),
    };
    await succeeding(run('bash', ['-ec', String(dig(step, 'run'))], {cwd, env}));
  });
  return join(runner, 'bowline/node_modules');
}

export const bowlineFrom = async (origin: Origin, args: readonly string[], options: RunOptions): Promise<Finished> =>
  run(join(await installedFrom(origin), '.bin/bowline'), args, options);
