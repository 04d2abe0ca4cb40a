// Each CDK's own generator of constructs. Both are loaded only here, and only when they are used.
import {writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {devNull} from 'node:os';
import {dirname, join} from 'node:path';
import type {generateProviderBindingsFromSchema} from '@cdktf/provider-generator';
import manifest from '../../package.json' with {type: 'json'};
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {digest} from '../../provider/support/digest.ts';
import {fillOnce} from '../../test-cluster/tools/cache.ts';
import type {Scratch} from '../programs.ts';
import {note} from '../report.ts';
import cdktnLock from './cdktn/package-lock.json' with {type: 'json'};
import cdktnManifest from './cdktn/package.json' with {type: 'json'};

export type Flavour = 'cdktf' | 'cdktn';

export interface Generator {
  generate: typeof generateProviderBindingsFromSchema;
  /** The packages that the generated code imports. */
  peers: {name: string; version: string; directory: string}[];
}

const peersIn = (project: string, versions: Record<string, string>): Generator['peers'] =>
  Object.entries(versions).map(([name, version]) => ({
    name,
    version,
    directory: dirname(dirname(createRequire(join(project, 'package.json')).resolve(name))),
  }));

async function cdktfGenerator(root: string): Promise<Generator> {
  // The package's index needs jsii-pacmak, which it does not declare, for languages other than TypeScript.
  const {TerraformProviderGenerator} =
    await import('@cdktf/provider-generator/lib/get/generator/provider-generator.js');
  const {CodeMaker} = await import('codemaker');
  const {cdktf, constructs} = manifest.dependencies;
  return {
    peers: peersIn(root, {cdktf, constructs}),
    async generate(directory, schema) {
      const code = new CodeMaker();
      new TerraformProviderGenerator(code, schema).generateAll();
      await code.save(directory);
    },
  };
}

/** Where CDK Terrain's generator is installed on first use. At 150 MB, it is too large for every user to carry. */
export const cdktnToolchain = (): string =>
  join(cacheDirectory(process.env), 'generators', `cdktn-${digest(cdktnLock)}`);

async function cdktnGenerator({must}: Scratch): Promise<Generator> {
  const project = cdktnToolchain();
  await fillOnce(project, async (cwd) => {
    note(`Installing the generator for cdktn in ${project}`);
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(cdktnManifest));
    writeFileSync(join(cwd, 'package-lock.json'), JSON.stringify(cdktnLock));
    await must('npm', ['ci', '--prefix', cwd, '--ignore-scripts', '--no-audit', '--no-fund'], {cwd});
  });
  const library = createRequire(join(project, 'package.json'))('@cdktn/provider-generator') as {
    generateProviderBindingsFromSchema: Generator['generate'];
  };
  const {cdktn, constructs} = cdktnManifest.dependencies;
  return {peers: peersIn(project, {cdktn, constructs}), generate: library.generateProviderBindingsFromSchema};
}

/** `root` is the folder of Bowline's package.json. */
export function generatorFor(flavour: Flavour, root: string, cli: string, scratch: Scratch): Promise<Generator> {
  // Loading either runs the CLI for its version. Neither may go online.
  Object.assign(process.env, {TERRAFORM_BINARY_NAME: cli, CHECKPOINT_DISABLE: '1', TF_CLI_CONFIG_FILE: devNull});
  return flavour === 'cdktf' ? cdktfGenerator(root) : cdktnGenerator(scratch);
}
