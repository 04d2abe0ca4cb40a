import {cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {lazy} from '../../../provider/support/lazy.ts';
import {ADDRESS, VERSION} from '../../../provider/support/release.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {cleanEnvironment, run} from '../../harness/cli.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {appliesWithoutNode, succeeding, temporary} from './support.ts';

/** The working tree as a repository of its own, so that uncommitted work is tested too. */
const repository = lazy(async () => {
  const cwd = temporary('repository');
  const listed = await succeeding(run('git', ['ls-files', '-z', '-co', '--exclude-standard'], {cwd: ROOT}));
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(cwd, file));
  const git = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of ['init -q', 'add .', 'commit -qm snapshot'])
    await succeeding(run('git', [...git, ...args.split(' ')], {cwd}));
  return cwd;
});

/** npm keeps this machine's settings and cache. Everything else sees only the new home. */
const environmentFor = (home: string) => ({
  npm_config_userconfig: join(homedir(), '.npmrc'),
  npm_config_cache: join(homedir(), '.npm'),
  ...cleanEnvironment(),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  HOME: home,
});

async function installPackage(spec: string) {
  const [home, project] = [temporary('home'), temporary('project')];
  const options = {cwd: project, env: environmentFor(home)};
  await succeeding(run('npm', ['install', '--prefix', project, spec], options));
  const bowline = (...args: string[]) => succeeding(run(join(project, 'node_modules/.bin/bowline'), args, options));
  return {home, project, bowline};
}

function useHome(s: Scenario, home: string) {
  delete s.tf.env.TF_CLI_CONFIG_FILE;
  s.tf.env.HOME = home;
}

scenario('installed from a git URL, the provider outlives the npm package', async (s) => {
  const {home, project, bowline} = await installPackage(`git+${pathToFileURL(await repository())}`);
  s.t.is(await bowline('--version'), `${VERSION}\n`);
  s.t.regex(await bowline('--help'), /install[^]*import[^]*cluster/);
  s.tf.write('versions.tf', await bowline('install'));
  rmSync(project, {recursive: true});
  useHome(s, home);
  await appliesWithoutNode(s);
});

scenario("installed from the tarball, it serves others' modules and is removed without a trace", async (s) => {
  const source = temporary('source');
  cpSync(await repository(), source, {recursive: true});
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  await succeeding(run('npm', ['pack'], {cwd: source, env: environmentFor(temporary('home'))}));
  const {home, bowline} = await installPackage(join(source, `bowline-${VERSION}.tgz`));

  await bowline('install');
  const [platform] = readdirSync(join(home, '.terraform.d/plugins', ADDRESS, VERSION));
  const notices = join(home, '.terraform.d/plugins', ADDRESS, VERSION, platform, 'THIRD-PARTY-NOTICES.txt');
  s.t.regex(readFileSync(notices, 'utf8'), /^zod \d[^]*MIT License/m);

  s.t.regex(await bowline('install', '--as', 'hashicorp/kubernetes@3.1.0'), /shadows[^]*\.terraform\.lock\.hcl/);
  const requirement = 'kubernetes = { source = "hashicorp/kubernetes", version = "~> 3.0" }';
  s.tf.write('versions.tf', `terraform {\nrequired_providers {\n${requirement}\n}\n}`);
  mkdirSync(s.tf.path('theirs'));
  s.tf.write('theirs/main.tf', `resource "kubernetes_config_map_v1" "theirs" {\n${s.meta('theirs')}\n}`);
  s.tf.write('module.tf', 'module "theirs" { source = "./theirs" }');
  useHome(s, home);
  await appliesWithoutNode(s);
  s.t.truthy(await s.kube.find('ConfigMap', 'theirs'));
  await s.destroy();

  await bowline('uninstall', '--as', 'hashicorp/kubernetes');
  s.t.deepEqual(readdirSync(join(home, '.terraform.d/plugins')), ['terraform.local']);
  await bowline('uninstall');
  s.t.false(existsSync(join(home, '.terraform.d')));
});
