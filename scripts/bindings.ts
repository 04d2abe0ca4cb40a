import {resolve} from 'node:path';
import {resolveCli} from '../test-cluster/tools/terraform.ts';
import {buildBindings, FLAVOURS} from './bindings/generate.ts';

const flavour = FLAVOURS.find((name) => name === process.argv[2]);
if (flavour) {
  const onProgress = console.error;
  const cli = await resolveCli(process.env.TF, onProgress);
  const [mirror, directory] = [resolve('dist/mirror'), resolve('dist/bindings')];
  console.log(await buildBindings({flavour, cli, mirror, directory, onProgress}));
} else {
  console.error(`CDK must be ${FLAVOURS.join(' or ')}, not "${process.argv[2]}".`);
  process.exitCode = 1;
}
