import {mkdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {dig} from '../../provider/support/json.ts';
import {buildBindings, toolchainOf, type Flavour} from '../../scripts/bindings/generate.ts';
import {ROOT} from '../../scripts/build/bundle.ts';
import {cleanEnvironment, run} from '../harness/cli.ts';
import {cli, mirror} from '../harness/environment.ts';
import {kubeconfig, scenario, type Scenario} from '../harness/index.ts';
import {succeeding, temporary} from '../scenarios/adoption/support.ts';

const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);

/** The example as an app of its own, with what npm would install for it. */
async function exampleApp(flavour: Flavour, only?: string[]) {
  const app = temporary(flavour);
  const tarball = await buildBindings({flavour, cli, mirror, directory: app, only});
  const bindings = join(app, `node_modules/bowline-${flavour}`);
  mkdirSync(bindings, {recursive: true});
  await succeeding(run('tar', ['-xzf', tarball, '--strip-components=1', '-C', bindings]));
  for (const name of [flavour, 'constructs'])
    symlinkSync(join(toolchainOf(flavour), 'node_modules', name), join(app, 'node_modules', name));
  const source = readFileSync(join(ROOT, 'examples/cdk/main.ts'), 'utf8');
  writeFileSync(join(app, 'main.ts'), source.replaceAll('cdktf', flavour));
  return app;
}

async function deploys(s: Scenario, app: string) {
  // Two namespaces of one cluster stand in for two clusters.
  const west = `${s.ns}-west`;
  await s.kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: west}});
  s.t.teardown(() => s.kube.delete('Namespace', west));
  const sites = {EAST_KUBECONFIG: kubeconfig, WEST_KUBECONFIG: kubeconfig, EAST_NAMESPACE: s.ns, WEST_NAMESPACE: west};
  await succeeding(run(tool('tsx'), ['main.ts'], {cwd: app, env: {...cleanEnvironment(), ...sites}}));

  const stack = JSON.parse(readFileSync(join(app, 'cdktf.out/stacks/shop/cdk.tf.json'), 'utf8'));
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
  await s.destroy();
  s.t.is(await s.kube.find('ReplicationController', 'web', west), undefined);
  s.t.is(await s.kube.find('ConfigMap', 'settings'), undefined);
}

scenario('the CDKTF example type-checks, applies, plans nothing and is destroyed', async (s) => {
  const app = await exampleApp('cdktf');
  writeFileSync(
    join(app, 'names.ts'),
    `import {DeploymentV1} from 'bowline-cdktf/lib/deployment-v1';
     import {DataKubernetesServiceV1} from 'bowline-cdktf/lib/data-kubernetes-service-v1';
     import {Namespace} from 'bowline-cdktf/lib/namespace';
     declare const scope: DeploymentV1 | DataKubernetesServiceV1;
     // @ts-expect-error The bindings are typed.
     new Namespace(scope, 'wrong', {metadata: {name: 1}});`,
  );
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node20', ...types];
  await succeeding(run(tool('tsc'), [...options, 'main.ts', 'names.ts'], {cwd: app}));
  await deploys(s, app);
});

scenario('the same example runs on CDK Terrain', async (s) => {
  const used = ['kubernetes_manifest', 'kubernetes_placement', 'kubernetes_replication_controller_v1'];
  await deploys(s, await exampleApp('cdktn', used));
});
