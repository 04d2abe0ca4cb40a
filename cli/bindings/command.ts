import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import {join, resolve} from 'node:path';
import {dig, type Json} from '../../provider/support/json.ts';
import {ADDRESS} from '../../provider/support/release.ts';
import type {ClusterOptions} from '../connection.ts';
import {findCli, withScratch} from '../programs.ts';
import {note} from '../report.ts';
import {withDescriptions} from './comments.ts';
import {kindsInCluster, kindsInPath, type CustomKind} from './crds.ts';
import {classOf, customConstruct, moduleOf} from './custom-constructs.ts';
import {generatorIn} from './generators.ts';
import {compile, pack} from './package.ts';
import {readSchema} from './schema.ts';
import {installToolchain, type Flavour} from './toolchain.ts';

export interface BindingsOptions extends ClusterOptions {
  cdk: Flavour;
  crd?: readonly string[];
  crdFromCluster?: boolean;
  cli?: string;
  force?: boolean;
}

export interface Places {
  /** The directory of the provider's package. */
  from: string;
  /** Where the tarball goes. */
  directory: string;
}

/** By module. A file's definition wins over the cluster's, and a later file's over an earlier one's. */
async function customKinds(options: BindingsOptions): Promise<Map<string, CustomKind>> {
  if (!options.crdFromCluster && (options.kubeconfig ?? options.context) !== undefined)
    throw new Error('--kubeconfig and --context only serve --crd-from-cluster. Add it, or leave them out.');
  const inFiles = (options.crd ?? []).flatMap(kindsInPath);
  const inCluster = options.crdFromCluster ? await kindsInCluster(options) : [];
  return new Map([...inCluster, ...inFiles].map((custom) => [moduleOf(custom), custom]));
}

function describeConstructs(sources: string, offered: Json | undefined): void {
  for (const module of readdirSync(sources, {withFileTypes: true}).filter((entry) => entry.isDirectory())) {
    const files = readdirSync(join(sources, module.name), {recursive: true, encoding: 'utf8'})
      .filter((file) => file.endsWith('.ts'))
      .map((file) => join(sources, module.name, file));
    const texts = files.map((file) => readFileSync(file, 'utf8'));
    withDescriptions(texts, offered).forEach((text, i) => writeFileSync(String(files[i]), text));
  }
}

/** Returns the tarball's path. */
export async function writeBindings(options: BindingsOptions, {from, directory}: Places): Promise<string> {
  const {cdk: flavour, force} = options;
  const tarball = resolve(directory, `bowline-${flavour}.tgz`);
  const kinds = await customKinds(options);
  if (existsSync(tarball) && !force) throw new Error(`${tarball} exists. Add --force to replace it.`);
  accessSync(directory, constants.W_OK);
  const cli = findCli(options.cli, ['terraform', 'tofu']);

  await withScratch(async (scratch) => {
    note("Reading the provider's schema");
    const schema = await readSchema(cli, from, scratch);
    const generator = generatorIn(await installToolchain(flavour, scratch), flavour, cli);
    note('Generating constructs');
    await generator.generate(scratch.directory, schema);
    const sources = join(scratch.directory, 'providers/kubernetes');
    describeConstructs(sources, dig(schema as Json, 'provider_schemas', ADDRESS));
    for (const [module, custom] of kinds) {
      mkdirSync(join(sources, module), {recursive: true});
      for (const [file, text] of Object.entries(await customConstruct(custom, flavour, generator.compileType)))
        writeFileSync(join(sources, module, file), text);
      note(`  import {${classOf(custom)}} from 'bowline-${flavour}/lib/${module}';`);
    }
    note('Compiling them, which is the longest step');
    await compile(sources, generator, scratch);
    note('Packing them');
    copyFileSync(await pack(flavour, generator, scratch), tarball, force ? 0 : constants.COPYFILE_EXCL);
  });
  return tarball;
}
