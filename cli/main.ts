import {homedir} from 'node:os';
import {basename, join, resolve} from 'node:path';
import {Command, Option} from 'commander';
import {VERSION} from '../provider/support/release.ts';
import type {BindingsOptions} from './bindings/command.ts';
import type {ImportOptions} from './import/command.ts';
import {install, uninstall} from './install/command.ts';
import {installInProject, uninstallFromProject} from './install/project.ts';
import {Interrupted} from './programs.ts';
import {causeOf, note} from './report.ts';

// The build puts the provider's package beside this script.
const PACKAGE = join(__dirname, 'provider');

const KUBECONFIG_OPTION = [
  '--kubeconfig <file>',
  'default: KUBE_CONFIG_PATH(S), then KUBECONFIG, then ~/.kube/config',
] as const;
const CONTEXT_OPTION = ['--context <name>', "the kubeconfig's context to use"] as const;

interface InstallOptions {
  as?: string;
  project?: string;
}

const program = new Command('bowline')
  .description('Bowline, a Kubernetes provider for Terraform and OpenTofu.')
  .version(VERSION, '--version')
  .showSuggestionAfterError(false)
  .configureOutput({outputError: (text, write) => write(text.replace(/^error:/, 'bowline:'))});

program
  .command('try')
  .description(
    "run this folder's plan on Bowline in place of hashicorp/kubernetes and hashicorp/helm, and alter nothing",
  )
  .usage('[options] [-- plan arguments]')
  .argument('[plan arguments...]', 'for the plan, such as -var-file=prod.tfvars')
  .option('--cli <program>', 'default: terraform or tofu, whichever initialised the folder')
  .configureOutput({
    outputError: (text, write) =>
      write(`bowline: ${text.replace(/^error: /, '').trim()}. The plan's arguments go after "--".\n`),
  })
  .action(async (planArguments: string[], {cli}: {cli?: string}) => {
    const {tryBowline} = await import('./try/command.ts');
    process.exitCode = await tryBowline({from: PACKAGE, command: __filename, cli, planArguments});
  });

program
  .command('install')
  .description('put the provider where Terraform and OpenTofu find it')
  .option('--as <source@version>', 'stand in for hashicorp/kubernetes or hashicorp/helm, as in hashicorp/helm@3.1.99')
  .option('--project <folder>', 'only for the configuration in that folder, in a form that can be committed')
  .action(({as, project}: InstallOptions) => {
    const installation = {home: homedir(), from: PACKAGE, as};
    console.log(project === undefined ? install(installation) : installInProject({...installation, project}));
  });

program
  .command('uninstall')
  .description('remove everything that install wrote')
  .option('--as <source[@version]>', 'only stop standing in for that provider')
  .option('--project <folder>', "from that configuration's folder, in place of the home directory")
  .action(({as, project}: InstallOptions) =>
    console.log(project === undefined ? uninstall({home: homedir(), as}) : uninstallFromProject({project, as})),
  );

program
  .command('import')
  .description("write import blocks and configuration for a namespace's objects, without Secret values")
  .requiredOption('-n, --namespace <name>', 'the namespace to adopt')
  .option(...KUBECONFIG_OPTION)
  .option(...CONTEXT_OPTION)
  .option('-l, --selector <labels>', 'only objects whose labels match, such as app=web')
  .option('--include-managed', 'also objects that a controller, a release or a bundle owns, or that the cluster makes')
  .option('--cluster <name>', "what the provider's cluster block calls this cluster, in a fleet")
  .option('--imports-only', 'write no resource blocks')
  .option('-o, --output <file>', 'a new file to write instead of standard output')
  .action(async (options: ImportOptions) => (await import('./import/command.ts')).importNamespace(options));

program
  .command('bindings')
  .description('write typed constructs for a CDK into this folder, as a package to install')
  .addOption(new Option('--cdk <name>', 'CDKTF or CDK Terrain').choices(['cdktf', 'cdktn']).default('cdktf'))
  .option('--crd <paths...>', 'add a construct for each served version of the CRDs in these files or folders')
  .option('--crd-from-cluster', "the same for all of a cluster's CRDs")
  .option(...KUBECONFIG_OPTION)
  .option(...CONTEXT_OPTION)
  .option('--cli <program>', 'reads the schema; default: terraform, then tofu')
  .option('--force', 'replace the package if it exists')
  .action(async (options: BindingsOptions) => {
    const {writeBindings} = await import('./bindings/command.ts');
    const tarball = await writeBindings(options, {from: PACKAGE, directory: process.cwd()});
    console.log(tarball);
    note(`In your app, run: npm install ./${basename(tarball)}`);
  });

const cluster = program.command('cluster').description('run a GKE-like test cluster on loopback');
const daemon = () => import('../test-cluster/daemon.ts');

function clusterCommand(name: string, description: string, act: (directory: string) => Promise<void>): void {
  cluster
    .command(name)
    .description(description)
    .option('--directory <path>', 'where its kubeconfig and logs go', '.bowline-cluster')
    .action(({directory}: {directory: string}) => act(resolve(directory)));
}

clusterCommand('up', 'start it in the background, and print the path of its kubeconfig', async (directory) => {
  const entry = [__filename, 'cluster', 'serve', '--directory', directory];
  console.log(await (await daemon()).clusterUp({directory, entry, onProgress: note}));
});
clusterCommand('down', 'stop it', async (directory) => (await daemon()).clusterDown(directory));
clusterCommand('serve', 'run it in the foreground', async (directory) => (await daemon()).serveCluster(directory));

program.parseAsync().catch((error: unknown) => {
  note(`bowline: ${causeOf(error)}`);
  process.exitCode = error instanceof Interrupted ? error.exitCode : 1;
});
