import {existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import test from 'ava';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';
import {folderWith} from '../folder.test-support.ts';
import {cacheAdvice, cachedBuildAdvice} from './advice.ts';
import {parseAlias} from './alias.ts';
import {install, uninstall} from './command.ts';
import {installedIn, isAnotherBuild, nodeIn, packageIn, rootsIn, rootToInstallIn} from './places.ts';

function machine(t, nodeScript = 'exit 0') {
  const root = mkdtempSync(join(tmpdir(), 'bowline-install-'));
  t.teardown(() => rmSync(root, {recursive: true}));
  const [home, from, node] = ['home', 'package', 'node'].map((name) => join(root, name));
  for (const directory of [home, from]) mkdirSync(directory);
  for (const file of ['provider.cjs', 'GetProviderSchema.pb']) writeFileSync(join(from, file), '');
  writeFileSync(node, `#!/bin/sh\n${nodeScript}\n`, {mode: 0o755});
  return {home, root: join(home, '.terraform.d'), from, node, env: {}};
}

const installed = (root) => installedIn(root).map(({address, version}) => `${address}@${version}`);

test('installing twice is installing once, and uninstalling leaves nothing', (t) => {
  const setup = machine(t);
  t.is(install(setup), install(setup));
  t.true(lstatSync(nodeIn(setup.root)).isFile());
  uninstall(setup);
  t.deepEqual(readdirSync(setup.home), []);
  t.is(uninstall(setup), 'Bowline is not installed.');
});

test('uninstalling names a CLI configuration whose mirror is then gone', (t) => {
  const setup = machine(t);
  install(setup);
  const mirror = `filesystem_mirror { path = "${setup.root}/plugins" }`;
  writeFileSync(join(setup.home, '.terraformrc'), `provider_installation {\n${mirror}\n}`);
  t.regex(uninstall(setup), /\.terraformrc names .*plugins, which is gone/);
});

for (const [title, files, env, expected] of [
  ['nothing speaks of XDG', {}, {}, 'usual'],
  ['XDG_CONFIG_HOME is set', {}, {XDG_CONFIG_HOME: '/config'}, 'data'],
  ["OpenTofu's folder is in ~/.config", {'.config/opentofu/tofurc': ''}, {}, 'data'],
  ['~/.terraform.d exists already', {'.terraform.d/checkpoint_cache': ''}, {XDG_CONFIG_HOME: '/config'}, 'usual'],
] as const)
  test(`it installs in the ${expected} folder if ${title}`, (t) => {
    const home = folderWith(t, files);
    const [usual, data] = rootsIn(home, env);
    t.is(rootToInstallIn(home, env), {usual, data}[expected]);
  });

test('an install in the data folder is renewed and removed from a shell without XDG_CONFIG_HOME', (t) => {
  const setup = machine(t);
  install({...setup, env: {XDG_CONFIG_HOME: '/config'}});
  install(setup);
  t.false(existsSync(setup.root));
  uninstall(setup);
  t.deepEqual(readdirSync(setup.home), []);
});

test('a Node that runs only from its own folder is linked', (t) => {
  const setup = machine(t, 'test -d "${0%/*}/package"');
  install(setup);
  t.true(lstatSync(nodeIn(setup.root)).isSymbolicLink());
});

test('an alias is served to both CLIs, and one version of it can be removed', (t) => {
  const setup = machine(t);
  for (const version of ['2.38.0', '3.1.0']) install({...setup, as: `hashicorp/kubernetes@${version}`});
  t.regex(uninstall({...setup, as: 'hashicorp/kubernetes@2.38.0'}), /lock\.hcl/);
  t.deepEqual(installed(setup.root).sort(), [
    'registry.opentofu.org/hashicorp/kubernetes@3.1.0',
    'registry.terraform.io/hashicorp/kubernetes@3.1.0',
  ]);
  t.true(existsSync(nodeIn(setup.root)));
});

test("another provider's package is neither overwritten nor removed", (t) => {
  const setup = machine(t);
  const theirs = packageIn(setup.root, 'registry.opentofu.org/hashicorp/kubernetes', '3.1.0');
  mkdirSync(theirs, {recursive: true});
  writeFileSync(join(theirs, 'terraform-provider-kubernetes'), '');
  t.throws(() => install({...setup, as: 'hashicorp/kubernetes@3.1.0'}), {message: /holds another provider/});
  t.deepEqual(installed(setup.root), []);
  uninstall(setup);
  t.deepEqual(readdirSync(theirs), ['terraform-provider-kubernetes']);
});

test('another build of the installed version is told from the same one', (t) => {
  const setup = machine(t);
  const differs = () => isAnotherBuild(packageIn(setup.root, ADDRESS, VERSION), setup.from);
  t.false(differs());
  install(setup);
  t.false(differs());
  writeFileSync(join(setup.from, 'provider.cjs'), 'newer');
  t.true(differs());
});

for (const [title, files, env, expected] of [
  ['the environment', {}, {TF_PLUGIN_CACHE_DIR: '/c'}, /^Warning: TF_PLUGIN_CACHE_DIR .* real a\/kubernetes 3\.1\.0,/],
  ['HCL', {'.terraformrc': 'x = 1\nplugin_cache_dir = "/c"'}, {}, /^Warning: .*\.terraformrc sets a plugin cache/],
  ['JSON', {'.tofurc': '{"plugin_cache_dir": "/c"}'}, {}, /^Warning: .*\.tofurc sets a plugin cache/],
  ['a comment', {'.terraformrc': '# plugin_cache_dir = "/c"'}, {}, /^$/],
] as const)
  test(`the advice for an alias and a plugin cache in ${title}`, (t) =>
    void t.regex(cacheAdvice(parseAlias('a/kubernetes@3.1.0'), folderWith(t, files), env).join(), expected));

for (const [title, bundle, expected] of [
  ['another build', 'older', /another build .*\n.* Remove .*\/cache\/terraform\.local\//],
  ['the same build', '', /^$/],
] as const)
  test(`the advice for a plugin cache that holds ${title}`, (t) => {
    const cached = join('cache', ADDRESS, VERSION, PLATFORM);
    const HOME = folderWith(t, {
      '.terraformrc': 'plugin_cache_dir = "$HOME/cache"',
      [`${cached}/provider.cjs`]: bundle,
      [`${cached}/GetProviderSchema.pb`]: '',
    });
    t.regex(cachedBuildAdvice(machine(t).from, HOME, {HOME}).join(), expected);
  });

test('a bad alias is refused before anything is written', (t) => {
  const setup = machine(t);
  for (const as of ['', 'hashicorp/kubernetes', 'hashicorp/aws@1.0.0', '../x/kubernetes@1.0.0', 'a/kubernetes@3'])
    t.throws(() => install({...setup, as}), {message: /^--as /});
  t.deepEqual(readdirSync(setup.home), []);
});
