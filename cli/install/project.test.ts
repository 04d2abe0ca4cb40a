import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {zipSync} from 'fflate';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {folderWith} from '../folder.test-support.ts';
import {PLATFORMS, zipName} from './portable.ts';
import {installInProject, uninstallFromProject} from './project.ts';

const setUp = (t, files: object = {'main.tf': ''}) => ({
  project: folderWith(t, {...files}),
  home: folderWith(t),
  from: folderWith(t, {'provider.cjs': 'build'}),
});
const as = 'hashicorp/kubernetes@3.1.0';

test('every platform and every run gets the same bytes, and uninstalling leaves nothing', (t) => {
  const setup = setUp(t);
  const zips = () =>
    PLATFORMS.map((name) =>
      readFileSync(join(setup.project, 'terraform.d/plugins', ADDRESS, zipName(VERSION, name)), 'hex'),
    );
  installInProject(setup);
  const first = zips();
  installInProject({...setup, from: setUp(t).from});
  t.is(new Set([...first, ...zips()]).size, 1);

  const startAfresh = /\.terraform\.lock\.hcl, and the folder \.terraform\/providers/;
  t.regex(installInProject({...setup, as}), startAfresh);
  t.regex(uninstallFromProject({...setup, as: 'hashicorp/kubernetes'}), startAfresh);
  t.deepEqual(readdirSync(join(setup.project, 'terraform.d/plugins')), ['terraform.local']);
  uninstallFromProject(setup);
  t.deepEqual(readdirSync(setup.project), ['main.tf']);
  t.is(uninstallFromProject(setup), 'Bowline is not installed.');
});

for (const path of [zipName('3.1.0', 'linux_arm64'), '3.1.0/linux_amd64/terraform-provider-kubernetes']) {
  test(`another provider's ${path} is neither overwritten nor removed`, (t) => {
    const theirs = `terraform.d/plugins/registry.opentofu.org/hashicorp/kubernetes/${path}`;
    const setup = setUp(t, {'main.tf': '', [theirs]: 'theirs'});
    t.throws(() => installInProject({...setup, as}), {message: /holds another provider/});
    t.deepEqual(readdirSync(join(setup.project, 'terraform.d/plugins')), ['registry.opentofu.org']);
    uninstallFromProject(setup);
    t.is(readFileSync(join(setup.project, theirs), 'utf8'), 'theirs');
  });
}

test('a committed whole package is not replaced by the small one', (t) => {
  const path = `terraform.d/plugins/${ADDRESS}/${zipName(VERSION, 'linux_amd64')}`;
  const whole = zipSync({'provider.cjs': Buffer.from('build'), helm: Buffer.from('program')});
  const setup = setUp(t, {'main.tf': '', [path]: whole});
  t.throws(() => installInProject(setup), {message: /linux_amd64\.zip is the whole package/});
  t.true(readFileSync(join(setup.project, path)).equals(whole));
});

test('a folder without a configuration is refused', (t) => {
  const setup = setUp(t, {});
  t.throws(() => installInProject(setup), {message: /holds no \.tf files\. Give --project/});
  t.throws(() => installInProject({...setup, project: join(setup.project, 'typo')}), {message: /typo is not a folder/});
  t.deepEqual(readdirSync(setup.project), []);
});
