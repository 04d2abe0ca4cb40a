import {cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {ADDRESS, VERSION} from '../../../provider/support/release.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {mirrorOf, RELEASES} from '../release/build.ts';
import {bowlineFrom, commitAll, environmentFor, installedFrom} from './packages.ts';
import {appliesWithoutNode, bowline, succeeding, temporary} from './support.ts';

function useHome(s: Scenario, home: string) {
  delete s.tf.env.TF_CLI_CONFIG_FILE;
  s.tf.env.HOME = home;
}

scenario('installed from a git URL, the provider outlives the npm package', async (s) => {
  const [home, copy] = [temporary('home'), temporary('package')];
  cpSync(join(await installedFrom('a git URL'), 'bowline'), copy, {recursive: true});
  const bowline = (...args: string[]) =>
    succeeding(run(join(copy, 'dist/npm/bowline.cjs'), args, {env: environmentFor(home)}));
  s.t.is(await bowline('--version'), `${VERSION}\n`);
  s.t.regex(await bowline('--help'), /install[^]*import[^]*cluster/);
  s.tf.write('versions.tf', await bowline('install'));
  rmSync(copy, {recursive: true});
  useHome(s, home);
  await appliesWithoutNode(s);
});

scenario("installed from the tarball, it serves others' modules and is removed without a trace", async (s) => {
  const home = temporary('home');
  const bowline = (...args: string[]) => succeeding(bowlineFrom('the tarball', args, {env: environmentFor(home)}));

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

for (const cli of ['tofu', 'terraform'])
  scenario(`with XDG_CONFIG_HOME, ${cli} finds the install, and OpenTofu still its logins`, {cli}, async (s) => {
    const home = temporary('home');
    useHome(s, home);
    s.tf.env.XDG_CONFIG_HOME = join(home, 'config');
    const logins = join(home, 'config/opentofu/credentials.tfrc.json');
    mkdirSync(dirname(logins), {recursive: true});
    writeFileSync(logins, '{"credentials": {"registry.example.com": {"token": "t"}}}');
    await succeeding(bowline(['install'], {env: s.tf.env}));
    await appliesWithoutNode(s);
    if (cli !== 'tofu') return;
    const {stderr} = await run(s.tf.cli, ['version'], {env: {...s.tf.env, TF_LOG: 'debug', TF_LOG_PATH: ''}});
    s.t.true(stderr.includes(`Loading CLI configuration from ${logins}`));
  });

scenario('beside 0.1.0, a locked configuration keeps its version until init -upgrade', async (s) => {
  const home = temporary('home');
  cpSync(await mirrorOf(RELEASES['0.1.0']), join(home, '.terraform.d/plugins'), {recursive: true});
  useHome(s, home);
  await s.applyOnly(`resource "kubernetes_config_map_v1" "kept" {\n${s.meta('kept')}\n}`);
  const lock = s.tf.read('.terraform.lock.hcl');
  s.t.regex(lock, /version += "0\.1\.0"/);

  const {stderr} = await bowlineFrom('the tarball', ['install'], {env: environmentFor(home)});
  s.t.regex(stderr, /locked to 0\.1\.0 keeps that version.*init -upgrade/);
  await s.tf.must(['init']);
  await s.expectNoChanges();
  s.t.is(s.tf.read('.terraform.lock.hcl'), lock);

  await s.tf.must(['init', '-upgrade']);
  s.t.true(s.tf.read('.terraform.lock.hcl').includes(`version = "${VERSION}"`));
  await s.expectNoChanges();
});

for (const [origin, cli, as] of [
  ['the tarball', 'terraform', 'hashicorp/kubernetes@3.1.0'],
  ['a git URL', 'tofu', undefined],
] as const) {
  scenario(`install --project from ${origin} is committed, and works in a teammate's ${cli}`, {cli}, async (s) => {
    const home = temporary('home');
    useHome(s, home);
    if (as) s.tf.remove('versions.tf');
    const args = ['install', '--project', s.tf.directory, ...(as ? ['--as', as] : [])];
    await succeeding(bowlineFrom(origin, args, {env: environmentFor(home)}));
    s.t.deepEqual(readdirSync(home), []);
    s.tf.write('main.tf', `resource "kubernetes_config_map_v1" "shared" {\n${s.meta('shared')}\n}`);
    s.tf.write('.gitignore', '.terraform/\n*.zip\n');
    const lock = ['providers', 'lock', '-fs-mirror=terraform.d/plugins', '-platform=darwin_arm64'];
    await succeeding(run(s.tf.cli, lock, {cwd: s.tf.directory, env: s.tf.env}));
    await commitAll(s.tf.directory);

    const theirs = {cwd: temporary('a clone'), env: {...s.tf.env, HOME: temporary('their home')}};
    await succeeding(run('git', ['-c', 'core.autocrlf=true', 'clone', s.tf.directory, '.'], theirs));
    await succeeding(run(s.tf.cli, ['init', '-lockfile=readonly'], theirs));
    const withoutNode = {...theirs, env: {...theirs.env, PATH: theirs.cwd, BOWLINE_NODE: ''}};
    s.t.regex((await run(s.tf.cli, ['plan', '-no-color'], withoutNode)).stderr, /needs\s+Node\s+20/);
    await succeeding(run(s.tf.cli, ['apply', '-auto-approve'], theirs));
    s.t.regex(String((await s.kube.get('ConfigMap', 'shared')).metadata.managedFields?.[0]?.manager), /^bowline/);
  });
}
