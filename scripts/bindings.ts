import {mkdirSync} from 'node:fs';
import {resolve} from 'node:path';
import {writeBindings} from '../cli/bindings/command.ts';
import {causeOf, note} from '../cli/report.ts';
import {ADDRESS, PLATFORM, VERSION} from '../provider/support/release.ts';
import {resolveCli} from '../test-cluster/tools/terraform.ts';

const [cdk, ...crd] = process.argv.slice(2);
const [from, directory] = [resolve('dist/mirror', ADDRESS, VERSION, PLATFORM), resolve('dist/bindings')];

try {
  if (cdk !== 'cdktf' && cdk !== 'cdktn') throw new Error(`CDK must be cdktf or cdktn, not "${cdk}".`);
  const cli = await resolveCli(process.env.TF, note);
  mkdirSync(directory, {recursive: true});
  console.log(await writeBindings({cdk, crd, cli, force: true}, {from, directory}));
} catch (error) {
  note(causeOf(error));
  process.exitCode = 1;
}
