// The guard reads the CLI's log, so another wording there would let every inconsistent result pass unseen.
import {join} from 'node:path';
import test from 'ava';
import {buildMirror} from '../../scripts/build/package.ts';
import {resolveCli} from '../../test-cluster/tools/terraform.ts';
import {inconsistencies} from './consistency.ts';
import {scratch} from './environment.ts';
import {Workspace} from './workspace.ts';

const mirror = join(scratch, 'inconsistent-mirror');
test.before(() => buildMirror(mirror, 'acceptance/harness/inconsistent-provider.ts'));

for (const cli of ['terraform', 'tofu']) {
  test(`the guard finds an inconsistent result in the log of ${cli}`, async (t) => {
    const tf = new Workspace();
    tf.cli = await resolveCli(cli);
    tf.useMirror(mirror);
    tf.write(
      'main.tf',
      'resource "kubernetes_config_map_v1" "it" {\nmetadata { name = "it" }\ndata = { mode = "planned" }\n}\n',
    );
    t.like(await tf.command('apply'), {code: 0, errors: [], warnings: []}, 'the CLI itself says nothing');

    const log = tf.read('terraform.log');
    t.regex(log, /\.metadata\[0\]\.resource_version: was null/, 'the log also has a difference that the guard allows');
    const [data, immutable, ...others] = inconsistencies(log).sort();
    t.regex(data, /^kubernetes_config_map_v1\.it\.data\["mode"\]: was .*"planned".* but now .*"unplanned"/);
    t.regex(immutable, /^kubernetes_config_map_v1\.it\.immutable: was null/);
    t.deepEqual(others, []);
  });
}
