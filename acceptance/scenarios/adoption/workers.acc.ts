// The whole package on machines that have nothing but a shell and the CLI.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import {dirname, join} from 'node:path';
import test from 'ava';
import which from 'which';
import {PLATFORM} from '../../../provider/support/release.ts';
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {writeChart} from '../../harness/chart.ts';
import {scratch} from '../../harness/environment.ts';
import {kubeconfig, scenario, type Scenario} from '../../harness/index.ts';
import {host, makeRelease} from './hosted-site.ts';
import {succeeding, temporary} from './support.ts';

const isRoot = process.getuid!() === 0;
/** No system has an account, and so a home, for this id. */
const STRANGER = 54321;
chmodSync(scratch, 0o711);

const site = temporary('my site');
test.before('make release', () => succeeding(makeRelease(`SITE=${site}`, `WHOLE=${PLATFORM}`)));

const configMap = (name: string, data: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: {${data}}\n`;

/** The files of a configuration with a chart from a repository, one that depends on it, an overlay and a typed resource. */
async function stack(s: Scenario) {
  const charts = temporary('charts');
  const chart = writeChart(temporary('chart'), {
    'templates/a.yaml': configMap('{{ .Release.Name }}', 'helm: {{ .Capabilities.HelmVersion.Version }}'),
  });
  const helm = await resolveTool('helm');
  await succeeding(run(helm, ['package', chart, '--destination', charts]));
  await succeeding(run(helm, ['repo', 'index', charts]));
  const [registry, repository] = [await host(s, site), await host(s, charts)];
  return {
    'ca.pem': `${registry.ca}\n${repository.ca}`,
    'parent/Chart.yaml': `{apiVersion: v2, name: parent, version: 1.0.0,
      dependencies: [{name: shop, version: 1.0.0, repository: "https://${repository.name}"}]}`,
    // By name, so that the C library has to resolve it.
    kubeconfig: readFileSync(kubeconfig, 'utf8').replace('//127.0.0.1:', '//localhost:'),
    'overlay/kustomization.yaml': 'resources: [a.yaml]\nnamePrefix: my-\n',
    'overlay/a.yaml': configMap('overlay', 'a: b'),
    'versions.tf': s.tf.read('versions.tf').replace('terraform.local', registry.name),
    'main.tf': `
      variable "helm" { default = null }
      variable "kustomize" { default = null }
      provider "kubernetes" {
        config_path    = "kubeconfig"
        helm_path      = var.helm
        kustomize_path = var.kustomize
      }
      resource "kubernetes_helm_release" "shop" {
        name       = "shop"
        namespace  = "${s.ns}"
        repository = "https://${repository.name}"
        chart      = "shop"
        version    = "1.0.0"
      }
      resource "kubernetes_helm_release" "parent" {
        name              = "parent"
        namespace         = "${s.ns}"
        chart             = "\${path.module}/parent"
        dependency_update = true
      }
      resource "kubernetes_bundle" "overlay" {
        name      = "overlay"
        namespace = "${s.ns}"
        kustomize = "\${path.module}/overlay"
      }
      resource "kubernetes_config_map_v1" "typed" {\n${s.meta('typed')}\n}`,
  };
}

/** A checkout that anyone may write to, with an empty bin and tmp. */
function checkout(files: Record<string, string>): string {
  const folder = temporary('worker');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), text);
  }
  for (const name of ['bin', 'tmp']) mkdirSync(join(folder, name));
  for (const name of ['.', 'tmp', 'parent']) chmodSync(join(folder, name), 0o777);
  return folder;
}

const SETTINGS = {CHECKPOINT_DISABLE: '1', SSL_CERT_FILE: 'ca.pem', TF_INPUT: '0', TF_CLI_ARGS: '-no-color'};
/** The CLI's own download looks for a .netrc, and fails where it cannot name a home. */
const homeFor = ([command]: string[]) => (command === 'init' ? {HOME: '/nonexistent'} : {});

function bareWorker(s: Scenario, files: Record<string, string>, more = {}) {
  const cwd = checkout(files);
  cpSync(realpathSync(s.tf.cli), join(cwd, 'bin/cli'));
  symlinkSync('/bin/sh', join(cwd, 'bin/sh'));
  const env = {...SETTINGS, PATH: join(cwd, 'bin'), TMPDIR: join(cwd, 'tmp'), ...more};
  const user = isRoot ? {uid: STRANGER, gid: STRANGER} : {};
  return {cwd, cli: (...args: string[]) => run('cli', args, {cwd, env: {...homeFor(args), ...env}, ...user})};
}

const configMaps = async (s: Scenario) =>
  (await s.kube.list('ConfigMap')).map(({metadata}) => metadata.name).filter((name) => name !== 'kube-root-ca.crt');

async function settlesAndIsDestroyed(s: Scenario, cli: ReturnType<typeof bareWorker>['cli']) {
  s.t.deepEqual(await configMaps(s), ['bowline-bundle-overlay', 'my-overlay', 'parent', 'shop', 'typed']);
  s.t.regex(String((await s.kube.get('ConfigMap', 'shop')).data.helm), /^v4\./);
  await succeeding(cli('plan', '-detailed-exitcode'));
  await succeeding(cli('destroy', '-auto-approve'));
  s.t.deepEqual(await configMaps(s), []);
}

scenario('a plan that one bare worker saved is applied on another', {simulated: true}, async (s) => {
  const files = await stack(s);
  const planner = bareWorker(s, files);
  await succeeding(planner.cli('init'));
  await succeeding(planner.cli('plan', '-out=saved'));
  s.t.false(existsSync(join(planner.cwd, '.cache')), 'helm does not take the checkout for a home');

  const home = temporary('home');
  chmodSync(home, 0o555);
  const applier = bareWorker(s, files, {HOME: home});
  for (const name of ['saved', '.terraform.lock.hcl']) cpSync(join(planner.cwd, name), join(applier.cwd, name));
  for (const name of ['node', 'helm', 'kustomize'])
    writeFileSync(join(applier.cwd, 'bin', name), `#!/bin/sh\necho the worker has its own ${name} >&2; exit 1`, {
      mode: 0o755,
    });
  await succeeding(applier.cli('init', '-lockfile=readonly'));
  const {stderr} = await applier.cli('plan', '-var=helm=helm', '-var=kustomize=kustomize');
  for (const name of ['helm', 'kustomize'])
    s.t.true(stderr.replace(/\s+/g, ' ').includes(`has its own ${name}`), `${name}_path overrides:\n${stderr}`);
  await succeeding(applier.cli('apply', 'saved'));
  await settlesAndIsDestroyed(s, applier.cli);
});

const BUSYBOX = 'it runs in a root that has only busybox and no C library';
// Only root may change the root.
if (!isRoot) test.skip(BUSYBOX, () => {});
else
  scenario(BUSYBOX, {simulated: true}, async (s) => {
    const root = checkout({...(await stack(s)), 'etc/hosts': '127.0.0.1 localhost\n', 'dev/null': ''});
    chmodSync(join(root, 'dev/null'), 0o666);
    cpSync(realpathSync(which.sync('busybox')), join(root, 'bin/sh'));
    // conda-forge's build of the CLI asks for glibc's loader, though for no library. The provider does not know of this one.
    cpSync(realpathSync('/lib64/ld-linux-x86-64.so.2'), join(root, 'opt/loader'));
    cpSync(realpathSync(s.tf.cli), join(root, 'opt/cli'));
    const enter = [`--userspec=${STRANGER}:${STRANGER}`, root, '/opt/loader', '/opt/cli'];
    const cli = (...args: string[]) =>
      run(which.sync('chroot'), [...enter, ...args], {env: {...SETTINGS, ...homeFor(args), PATH: '/bin'}});
    await succeeding(cli('init'));
    await succeeding(cli('apply', '-auto-approve'));
    await settlesAndIsDestroyed(s, cli);
  });
