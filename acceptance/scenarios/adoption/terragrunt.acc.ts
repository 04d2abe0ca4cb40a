import {cpSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {cacheDirectory} from '../../../provider/support/cache-directory.ts';
import {PLATFORM} from '../../../provider/support/release.ts';
import {fillOnce} from '../../../test-cluster/tools/cache.ts';
import {condaInstall} from '../../../test-cluster/tools/conda.ts';
import {resolveProvider, resolveTool} from '../../../test-cluster/tools/index.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {cleanEnvironment, mirrorSettings} from '../../../test-cluster/tools/terraform.ts';
import {writeChart} from '../../harness/chart.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {bowline, succeeding, temporary} from './support.ts';

// conda-forge's build does not know its own version, by which the other tools are found.
const terragrunt = join(cacheDirectory(process.env), 'tools', PLATFORM, 'terragrunt-1.0.6', 'terragrunt');
await fillOnce(dirname(terragrunt), async (output, scratch) =>
  cpSync(
    join(await condaInstall('terragrunt=1.0.6', scratch, process.env), 'bin/terragrunt'),
    join(output, 'terragrunt'),
  ),
);
const helm = await resolveTool('helm');

/** A repository with a module, and the unit `live/prod`, which has no .tf file. */
function repository(s: Scenario, module: string, more = '') {
  const root = temporary('my repository');
  for (const folder of ['module', 'live/prod']) mkdirSync(join(root, folder), {recursive: true});
  writeFileSync(
    join(root, 'module/main.tf'),
    `${s.tf.read('provider.tf')}\nterraform {\nbackend "local" {}\n}\n${module}`,
  );
  writeFileSync(
    join(root, 'live/prod/terragrunt.hcl'),
    `terraform_binary = "${s.tf.cli}"
     terraform {
       source = "../../module"
       ${more}
     }
     remote_state {
       backend = "local"
       config  = { path = "${join(temporary('state'), 'terraform.tfstate')}" }
     }
     inputs = { namespace = "${s.ns}" }`,
  );
  return root;
}

function unitOf(root: string, settings = {}) {
  const path = `${dirname(terragrunt)}:${dirname(helm)}:${process.env.PATH}`;
  const env = {...cleanEnvironment(), HOME: temporary('home'), PATH: path, TG_NON_INTERACTIVE: 'true', ...settings};
  const options = {cwd: join(root, 'live/prod'), env};
  return {
    terragrunt: (...args: string[]) => succeeding(run(terragrunt, args, options)),
    bowline: (...args: string[]) => bowline(args, options),
  };
}

scenario("try plans a Terragrunt unit with the unit's inputs and arguments", async (s) => {
  const root = repository(
    s,
    `variable "namespace" {}
     variable "mode" {}
     resource "kubernetes_config_map_v1" "settings" {
       metadata {
         name      = "settings"
         namespace = var.namespace
       }
       data = { mode = var.mode }
     }`,
    'extra_arguments "mode" {\ncommands = ["plan", "apply"]\narguments = ["-var=mode=slow"]\n}',
  );
  s.tf.write('cli.tfrc', mirrorSettings(await resolveProvider('kubernetes', '3.1.0')));
  const unit = unitOf(root, {TF_CLI_CONFIG_FILE: s.tf.path('cli.tfrc')});
  await unit.terragrunt('apply', '-auto-approve');
  const lock = () => readFileSync(join(root, 'live/prod/.terraform.lock.hcl'), 'utf8');
  const before = [lock(), await s.kube.get('ConfigMap', 'settings')];

  s.t.regex(await succeeding(unit.bowline('try')), /would change nothing: its plan is empty\.\n$/);
  const edited = await unit.bowline('try', '--', '-var=mode=fast', '-detailed-exitcode');
  s.t.is(edited.code, 2, edited.stderr);
  s.t.regex(edited.stdout, /"slow" .*->.* "fast"[^]*Both providers plan/);
  s.t.deepEqual([lock(), await s.kube.get('ConfigMap', 'settings')], before);
});

scenario('install --project serves a unit, whose chart plans nothing in another checkout', async (s) => {
  const root = repository(
    s,
    `${s.tf.read('versions.tf')}
     variable "namespace" {}
     resource "kubernetes_helm_release" "shop" {
       name      = "shop"
       namespace = var.namespace
       chart     = "\${path.module}/chart"
     }`,
  );
  writeChart(join(root, 'module/chart'), {
    'templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\n',
  });
  const unit = unitOf(root);
  await succeeding(unit.bowline('install', '--project', '.'));
  await unit.terragrunt('apply', '-auto-approve');
  s.t.truthy(await s.kube.find('ConfigMap', 'shop'));

  rmSync(join(root, 'live/prod/.terragrunt-cache'), {recursive: true});
  const clone = temporary('a clone');
  cpSync(root, clone, {recursive: true});
  writeFileSync(join(clone, 'module/chart/ideas.txt'), 'No template reads this.');
  const theirs = unitOf(clone);
  await theirs.terragrunt('plan', '-detailed-exitcode');
  await theirs.terragrunt('destroy', '-auto-approve');
  s.t.is(await s.kube.find('ConfigMap', 'shop'), undefined);
});
