// Each CDK's own generator of constructs, loaded from its toolchain.
import {createRequire} from 'node:module';
import {devNull} from 'node:os';
import {join} from 'node:path';
import type {generateProviderBindingsFromSchema, TerraformProviderGenerator} from '@cdktf/provider-generator';
import type {CodeMaker} from 'codemaker';
import type {TypeCompiler} from './manifest-type.ts';
import type {Flavour} from './toolchain.ts';

type Generate = typeof generateProviderBindingsFromSchema;

export interface Generator {
  /** The folder of the toolchain's package.json. */
  toolchain: string;
  generate: Generate;
  compileType: TypeCompiler;
  /** The packages that the generated code imports. */
  peers: {name: string; version: string; directory: string}[];
}

const GENERATORS: Record<Flavour, (load: NodeJS.Require) => Generate> = {
  cdktf: (load) => async (directory, schema) => {
    // The package's index needs jsii-pacmak, which it does not declare, for languages other than TypeScript.
    const library = load('@cdktf/provider-generator/lib/get/generator/provider-generator.js') as {
      TerraformProviderGenerator: typeof TerraformProviderGenerator;
    };
    const code = new (load('codemaker') as {CodeMaker: typeof CodeMaker}).CodeMaker();
    new library.TerraformProviderGenerator(code, schema).generateAll();
    await code.save(directory);
  },
  cdktn: (load) =>
    (load('@cdktn/provider-generator') as {generateProviderBindingsFromSchema: Generate})
      .generateProviderBindingsFromSchema,
};

export function generatorIn(toolchain: string, flavour: Flavour, cli: string): Generator {
  // Loading either runs the CLI for its version. Neither may go online.
  Object.assign(process.env, {TERRAFORM_BINARY_NAME: cli, CHECKPOINT_DISABLE: '1', TF_CLI_CONFIG_FILE: devNull});
  const load = createRequire(join(toolchain, 'package.json'));
  return {
    toolchain,
    generate: GENERATORS[flavour](load),
    compileType: (load('json-schema-to-typescript') as {compile: TypeCompiler}).compile,
    peers: [flavour, 'constructs'].map((name) => {
      const directory = join(toolchain, 'node_modules', name);
      return {name, directory, version: (load(join(directory, 'package.json')) as {version: string}).version};
    }),
  };
}
