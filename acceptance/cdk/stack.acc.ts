import {cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join} from 'node:path';
import {toolchainFolder, type Flavour} from '../../cli/bindings/toolchain.ts';
import {decodeYaml} from '../../provider/objects/yaml/decode.ts';
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {dig} from '../../provider/support/json.ts';
import {ROOT} from '../../scripts/build/bundle.ts';
import {run} from '../../test-cluster/tools/run.ts';
import {cleanEnvironment} from '../../test-cluster/tools/terraform.ts';
import {eventually, kubeconfig, scenario, type Scenario} from '../harness/index.ts';
import {bowlineFrom, environmentFor, type Origin} from '../scenarios/adoption/packages.ts';
import {succeeding, temporary} from '../scenarios/adoption/support.ts';

const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);
/** A CRD is cluster-wide, so each scenario gives the example's a group of its own. */
const groupOf = (s: Scenario) => `${s.ns}.example.com`;
const example = (s: Scenario, file: string) =>
  readFileSync(join(ROOT, 'examples/cdk', file), 'utf8').replaceAll('shop.example.com', groupOf(s));

/** The example as an app of its own, with what npm would install for it. */
async function exampleApp(s: Scenario, origin: Origin, flavour: Flavour, crdOptions: string[]) {
  const app = temporary(`my ${flavour} app`);
  writeFileSync(join(app, 'main.ts'), example(s, 'main.ts').replaceAll('cdktf', flavour));
  writeFileSync(join(app, 'queue-crd.yaml'), example(s, 'queue-crd.yaml'));
  writeFileSync(join(app, 'cdktf.json'), example(s, 'cdktf.json'));
  const env = {...environmentFor(temporary('home')), BOWLINE_CACHE_DIR: cacheDirectory(process.env)};
  const bindings = () =>
    bowlineFrom(origin, ['bindings', '--cdk', flavour, '--cli', s.tf.cli, ...crdOptions], {cwd: app, env});
  const {code, stderr} = await bindings();
  s.t.is(code, 0, stderr);
  s.t.regex(stderr, /Generating[^]*import \{QueueV1\} from[^]*Compiling/);
  s.t.regex((await bindings()).stderr, /^bowline: .*\.tgz exists\. Add --force to replace it\.\n$/);

  const installed = join(app, `node_modules/bowline-${flavour}`);
  mkdirSync(installed, {recursive: true});
  await succeeding(run('tar', ['-xzf', `bowline-${flavour}.tgz`, '--strip-components=1', '-C', installed], {cwd: app}));
  const peers = join(toolchainFolder(flavour), 'node_modules');
  for (const name of [flavour, 'constructs']) symlinkSync(join(peers, name), join(app, 'node_modules', name));
  carriesDescriptions(s, join(installed, 'lib'));
  usesOnlyWhatTheCdkHas(s, join(installed, 'lib'), flavour);
  return app;
}

function carriesDescriptions(s: Scenario, lib: string) {
  const declarations = readdirSync(lib, {recursive: true, encoding: 'utf8'}).filter((file) => file.endsWith('.d.ts'));
  const undescribed = /https:\/\/terraform\.local|Terraform Registry|\* \w+ block$|\* Represents a /m;
  s.t.deepEqual(
    declarations.filter((file) => undescribed.test(readFileSync(join(lib, file), 'utf8'))),
    [],
  );
  s.t.regex(readFileSync(join(lib, groupOf(s), 'queue-v1/manifest.d.ts'), 'utf8'), /How many workers can read/);
}

/** The code is compiled unchecked, and the example uses few of the constructs. */
function usesOnlyWhatTheCdkHas(s: Scenario, lib: string, flavour: Flavour) {
  const cdk = createRequire(join(lib, 'index.js'))(flavour);
  const scripts = readdirSync(lib, {recursive: true, encoding: 'utf8'}).filter((file) => file.endsWith('.js'));
  const used = scripts.flatMap((file) => readFileSync(join(lib, file), 'utf8').match(/(?<=new cdkt[fn]\.)\w+/g) ?? []);
  s.t.true(used.includes('AnyMap'));
  s.t.deepEqual(
    [...new Set(used)].filter((name) => !(name in cdk)),
    [],
  );
}

async function deploys(s: Scenario, app: string) {
  // Two namespaces of one cluster stand in for two clusters.
  const west = `${s.ns}-west`;
  await s.kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: west}});
  s.t.teardown(() => s.kube.delete('Namespace', west));
  const sites = {EAST_KUBECONFIG: kubeconfig, WEST_KUBECONFIG: kubeconfig, EAST_NAMESPACE: s.ns, WEST_NAMESPACE: west};
  await succeeding(run(tool('tsx'), ['main.ts'], {cwd: app, env: {...cleanEnvironment(), ...sites}}));

  cpSync(join(app, 'cdktf.out/stacks/shop'), s.tf.directory, {recursive: true});
  const stack = JSON.parse(s.tf.read('cdk.tf.json'));
  // The harness reads the state in its own directory.
  delete stack.terraform.backend;
  for (const file of ['versions.tf', 'provider.tf']) s.tf.remove(file);
  s.tf.write('cdk.tf.json', JSON.stringify(stack));
  await s.apply();

  s.t.deepEqual(s.tf.outputs().clusters, ['east', 'west']);
  const [pod] = await s.kube.list('Pod', 'app=web');
  s.t.is(pod.metadata.annotations?.['prometheus.io/scrape'], 'true');
  s.t.is(dig(await s.kube.get('ReplicationController', 'web'), 'spec', 'replicas'), 2);
  s.t.is(dig(await s.kube.get('ReplicationController', 'web', west), 'spec', 'replicas'), 1);
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings', west)).data, {SITE: 'west'});
  s.t.truthy(await s.kube.find('ServiceAccount', 'queue-operator'));
  const queue = await s.kube.get(`${groupOf(s)}/v1/Queue`, 'orders');
  s.t.deepEqual(queue.spec, {partitions: 3, durable: true, delivery: 'AtLeastOnce'});
  return west;
}

async function destroys(s: Scenario, west: string) {
  await s.destroy();
  s.t.is(await s.kube.find('ReplicationController', 'web', west), undefined);
  s.t.is(await s.kube.find('ConfigMap', 'settings'), undefined);
  s.t.is(await s.kube.find('ServiceAccount', 'queue-operator'), undefined);
  s.t.is(await s.kube.find('CustomResourceDefinition', `queues.${groupOf(s)}`), undefined);
}

/** Forgets the state, and imports all of it again. */
async function imports(s: Scenario) {
  const instances = s.tf.instances();
  const blocks = instances.map(({address, type, attributes}) => {
    const object = dig(attributes, 'manifest', 'value');
    const field = (...path: string[]) => `${path.at(-1)}=${dig(object, ...path)}`;
    const ids = {
      kubernetes_bundle: `${s.ns}/queues`,
      kubernetes_replication_controller_v1: `${dig(attributes, 'metadata', 0, 'namespace')}/web`,
      kubernetes_manifest: [
        field('apiVersion'),
        field('kind'),
        field('metadata', 'namespace'),
        field('metadata', 'name'),
      ],
    };
    return `import {\nto = ${address}\nid = "cluster=${attributes.cluster},${ids[type]}"\n}`;
  });
  const objects = () =>
    Promise.all([s.kube.get(`${groupOf(s)}/v1/Queue`, 'orders'), s.kube.get('ServiceAccount', 'queue-operator')]);
  const before = await objects();
  s.tf.write('imports.tf', blocks.join('\n'));
  s.tf.remove('terraform.tfstate');
  const {actions} = await s.apply();
  s.tf.remove('imports.tf');
  // An imported bundle takes its input into the state by an update.
  const expected = instances.map(({address, type}) => [address, type === 'kubernetes_bundle' ? 'update' : 'import']);
  s.t.deepEqual(actions, Object.fromEntries(expected));
  s.t.deepEqual(await objects(), before);
}

scenario('the CDKTF example type-checks, and is applied, planned empty, imported and destroyed', async (s) => {
  const app = await exampleApp(s, 'the tarball', 'cdktf', ['--crd', 'queue-crd.yaml']);
  writeFileSync(
    join(app, 'names.ts'),
    `import {DeploymentV1} from 'bowline-cdktf/lib/deployment-v1';
     import {DataKubernetesServiceV1} from 'bowline-cdktf/lib/data-kubernetes-service-v1';
     import {Namespace} from 'bowline-cdktf/lib/namespace';
     import {QueueV1} from 'bowline-cdktf/lib/${groupOf(s)}/queue-v1';
     export {HelmRelease} from 'bowline-cdktf/lib/helm-release';
     export {Patch} from 'bowline-cdktf/lib/patch';
     declare const scope: DeploymentV1 | DataKubernetesServiceV1;
     // @ts-expect-error The bindings are typed.
     new Namespace(scope, 'wrong', {metadata: {name: 1}});
     // @ts-expect-error So is what they return.
     export const uid: number = scope.metadata.uid;
     // @ts-expect-error A custom resource's field is misspelt.
     new QueueV1(scope, 'misspelt', {manifest: {metadata: {name: 'a'}, spec: {partitions: 1, durabel: true}}});`,
  );
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node20', ...types];
  await succeeding(run(tool('tsgo'), [...options, 'main.ts', 'names.ts'], {cwd: app}));
  const west = await deploys(s, app);
  await imports(s);
  await destroys(s, west);
});

scenario("the same example runs on CDK Terrain, with types from the cluster's CRDs", async (s) => {
  await s.kube.create(decodeYaml(example(s, 'queue-crd.yaml'))[0].value);
  const fromCluster = ['--crd-from-cluster', '--kubeconfig', kubeconfig];
  const app = await exampleApp(s, 'a git URL', 'cdktn', fromCluster).finally(() =>
    s.kube.delete('CustomResourceDefinition', `queues.${groupOf(s)}`),
  );
  await eventually(
    'the CRD to go',
    async () => !(await s.kube.find('CustomResourceDefinition', `queues.${groupOf(s)}`)),
  );
  await destroys(s, await deploys(s, app));
});
