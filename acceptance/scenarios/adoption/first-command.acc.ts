import {readdirSync, readFileSync, lstatSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {scenario} from '../../harness/index.ts';
import {NPM_VERSIONS, pathWithNpm} from './npm.ts';
import {packedFile} from './packages.ts';
import {succeeding, temporary} from './support.ts';

const [command] = /^npx .* bowline try\b/m.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))!;

const bytesIn = (folder: string) =>
  readdirSync(folder, {recursive: true, encoding: 'utf8'}).reduce(
    (sum, name) => sum + lstatSync(join(folder, name)).size,
    0,
  );

scenario("the README's first command works with the defaults of npm 10, 11 and 12, and installs little", async (s) => {
  await s.tf.switchTo('3.1.0');
  await s.applyOnly(`resource "kubernetes_config_map_v1" "theirs" {\n${s.meta('theirs')}\n}`);
  const folder = dirname(await packedFile());
  const args = command.split(' ').map((word) => word.replace('/path/to', folder));
  for (const version of Object.values(NPM_VERSIONS)) {
    const HOME = temporary('home');
    const settings = Object.entries(s.tf.env).filter(([name]) => !/^npm_/i.test(name));
    // Offline, so that it can install nothing but the packed file.
    const env = {...Object.fromEntries(settings), HOME, PATH: await pathWithNpm(version), npm_config_offline: 'true'};
    s.t.is(await succeeding(run('npx', ['--version'], {env})), `${version}\n`);
    const tried = run(args[0], [...args.slice(1), '--cli', s.tf.cli], {cwd: s.tf.directory, env});
    s.t.regex(await succeeding(tried), /would change nothing: its plan is empty/);
    s.t.true(bytesIn(join(HOME, '.npm/_npx')) < 15e6);
  }
});
