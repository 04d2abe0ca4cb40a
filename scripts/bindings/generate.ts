// Typed constructs for the provider, as a package that a CDK app installs by its path.
import {existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {devNull, tmpdir} from 'node:os';
import {join} from 'node:path';
import {build} from 'esbuild';
import {dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {run, type RunOptions} from '../../test-cluster/tools/run.ts';
import {cleanEnvironment, mirrorSettings} from '../../test-cluster/tools/terraform.ts';
import {ROOT} from '../build/bundle.ts';

export const FLAVOURS = ['cdktf', 'cdktn'] as const;
export type Flavour = (typeof FLAVOURS)[number];

export interface Bindings {
  flavour: Flavour;
  /** Terraform or OpenTofu, which reads the schema. */
  cli: string;
  /** A filesystem mirror that holds the built provider. */
  mirror: string;
  directory: string;
  /** The types to generate, when not all are wanted. */
  only?: readonly string[];
  onProgress?(line: string): void;
}

/** What we call of a generator, which the main install lacks and so cannot be imported for its types. */
interface Generator {
  generateProviderBindingsFromSchema(directory: string, schema: JsonObject): Promise<void>;
}

/** Holds the generator and the CDK itself. */
export const toolchainOf = (flavour: Flavour) => join(import.meta.dirname, flavour);

async function must(command: string, args: string[], options: RunOptions): Promise<string> {
  const {code, stdout, stderr} = await run(command, args, options);
  if (code) throw new Error(`${command} ${args.join(' ')} failed:\n${stderr}${stdout}`);
  return stdout;
}

async function generatorFor({flavour, cli, onProgress}: Bindings): Promise<Generator> {
  const cwd = toolchainOf(flavour);
  const [lock, installed] = [join(cwd, 'package-lock.json'), join(cwd, 'node_modules/.package-lock.json')];
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(lock).mtimeMs) {
    onProgress?.(`Installing the ${flavour} generator`);
    await must('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], {cwd});
  }
  // Loading it runs the CLI for its version, which must not go online.
  Object.assign(process.env, {TERRAFORM_BINARY_NAME: cli, CHECKPOINT_DISABLE: '1', TF_CLI_CONFIG_FILE: devNull});
  return createRequire(lock)(`@${flavour}/provider-generator`) as Generator;
}

async function readSchema({cli, mirror, only}: Bindings, cwd: string): Promise<JsonObject> {
  const requirement = {terraform: {required_providers: {kubernetes: {source: ADDRESS}}}};
  writeFileSync(join(cwd, 'main.tf.json'), JSON.stringify(requirement));
  writeFileSync(join(cwd, 'cli.tfrc'), mirrorSettings(mirror));
  const options = {cwd, env: {...cleanEnvironment(), TF_CLI_CONFIG_FILE: join(cwd, 'cli.tfrc')}};
  await must(cli, ['init', '-no-color'], options);
  const schema = JSON.parse(await must(cli, ['providers', 'schema', '-json'], options)) as JsonObject;
  const offered = objectOf(dig(schema, 'provider_schemas', ADDRESS));
  for (const section of Object.keys(offered).filter((key) => key.endsWith('_schemas'))) {
    const types = Object.entries(objectOf(offered[section]));
    offered[section] = Object.fromEntries(types.filter(([type]) => only?.includes(type) ?? true));
  }
  return {...schema, provider_versions: {[ADDRESS]: VERSION}};
}

async function compile(sources: string, lib: string): Promise<void> {
  const files = readdirSync(sources, {recursive: true, encoding: 'utf8'}).filter((file) => file.endsWith('.ts'));
  await build({
    entryPoints: files.map((file) => join(sources, file)),
    outdir: lib,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    // The generated classes declare fields that their base class has already set.
    tsconfigRaw: {compilerOptions: {useDefineForClassFields: false}},
    logLevel: 'error',
  });
  const emit = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--strict', '--module', 'node20'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  await must(process.execPath, [tsc, ...emit, '--rootDir', '.', '--outDir', lib, ...files], {cwd: sources});
}

function manifestOf(flavour: Flavour): JsonObject {
  const toolchain = readFileSync(join(toolchainOf(flavour), 'package.json'), 'utf8');
  const {dependencies} = JSON.parse(toolchain) as {dependencies: Record<string, string>};
  const module = (path: string) => ({types: `./lib/${path}index.d.ts`, default: `./lib/${path}index.js`});
  return {
    name: `bowline-${flavour}`,
    version: VERSION,
    description: `Constructs for the Terraform provider ${ADDRESS}`,
    type: 'commonjs',
    main: 'lib/index.js',
    types: 'lib/index.d.ts',
    exports: {'.': module(''), './lib/*': module('*/')},
    peerDependencies: {[flavour]: `^${dependencies[flavour]}`, constructs: `^${dependencies.constructs}`},
  };
}

/** Writes the package as a tarball, since npm would link a folder and Node would then miss the app's own CDK. */
export async function buildBindings(bindings: Bindings): Promise<string> {
  const {flavour, directory, onProgress} = bindings;
  const generator = await generatorFor(bindings);
  const scratch = mkdtempSync(join(tmpdir(), 'bowline-bindings-'));
  try {
    onProgress?.('Generating constructs');
    await generator.generateProviderBindingsFromSchema(scratch, await readSchema(bindings, scratch));
    onProgress?.('Compiling them');
    const cwd = join(scratch, 'package');
    await compile(join(scratch, 'providers/kubernetes'), join(cwd, 'lib'));
    writeFileSync(join(cwd, 'package.json'), `${JSON.stringify(manifestOf(flavour), null, 2)}\n`);
    mkdirSync(directory, {recursive: true});
    const tarball = join(directory, `bowline-${flavour}.tgz`);
    rmSync(tarball, {force: true});
    await must('tar', ['-czf', tarball, 'package'], {cwd: scratch});
    return tarball;
  } finally {
    rmSync(scratch, {recursive: true, force: true});
  }
}
