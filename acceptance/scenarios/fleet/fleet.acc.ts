import {cpSync, readFileSync} from 'node:fs';
import test from 'ava';
import {startCluster} from '../../../test-cluster/index.ts';
import {eventually, Kube, kubeconfig, scenario, Workspace} from '../../harness/index.ts';

const EXAMPLE = new URL('../../../examples/hcl/fleet/', import.meta.url);

// One more control plane serves the whole file. The scenario that stops it waits for the others.
let starting;
const autopilot = () => (starting ??= startCluster({autopilot: true, nodes: 2}));
test.after.always(async () => (await starting)?.stop());

const users = [];
function withSecondCluster(title, body) {
  scenario(title, {simulated: true}, async (s) => {
    const run = async () => {
      const second = await autopilot();
      await body(s, second, new Kube(second.kubeconfig, s.ns));
      await s.destroy();
    };
    const running = run();
    users.push(running);
    await running;
  });
}

const member = (name, path, labels = '') =>
  `cluster {\nname = "${name}"\nconfig_path = "${path}"\nlabels = { ${labels} }\n}\n`;
const makeNamespace = (kube) => kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: kube.namespace}});
const settings = (s, name, cluster, value = 'one') =>
  `resource "kubernetes_config_map_v1" "${name}" {\ncluster = ${JSON.stringify(cluster)}\n${s.meta(name)}\ndata = { value = "${value}" }\n}\n`;

withSecondCluster('the example places, reweights, imports and relabels', async (s, second, eu) => {
  const join = new Workspace();
  cpSync(new URL('join', EXAMPLE), join.directory, {recursive: true});
  join.remove('provider.tf');
  join.write(
    'terraform.tfvars.json',
    JSON.stringify({kubeconfig: second.kubeconfig, server: second.server, namespace: s.ns}),
  );
  s.t.deepEqual((await join.command('apply')).errors, []);
  s.tf.write('eu.yaml', join.outputs().kubeconfig);
  await s.t.throwsAsync(new Kube(s.tf.path('eu.yaml'), s.ns).list('Secret'), {message: /cannot list/});

  cpSync(EXAMPLE, s.tf.directory, {recursive: true});
  const declare = (inUs, inEu) => {
    const clusters = {
      us: {kubeconfig, labels: {tier: 'prod'}, ...inUs},
      eu: {
        kubeconfig: s.tf.path('eu.yaml'),
        labels: {tier: 'prod'},
        image: 'web:eu',
        settings: {GREETING: 'Hallo'},
        ...inEu,
      },
      asia: {kubeconfig: 'never-read', labels: {tier: 'staging'}},
    };
    s.tf.write('terraform.tfvars.json', JSON.stringify({namespace: s.ns, clusters}));
  };
  const inBoth = (kind, pick) => Promise.all([s.kube, eu].map(async (kube) => pick(await kube.get(kind, 'web'))));

  declare({weight: 2}, {});
  await s.apply();
  s.t.deepEqual(await inBoth('Deployment', ({spec}) => spec.replicas), [4, 2]);
  s.t.deepEqual(await inBoth('ConfigMap', ({data}) => data.GREETING), ['Hello', 'Hallo']);
  const [, euIp] = await inBoth('Ingress', ({status}) => status.loadBalancer.ingress[0].ip);

  declare({weight: 0}, {});
  await s.applyOnly();
  const [us, europe] = await inBoth('Deployment', ({spec}) => ({
    replicas: spec.replicas,
    ...spec.template.spec.containers[0],
  }));
  s.t.like(
    [us, europe],
    [
      {replicas: 0, image: 'nginx:1.27'},
      {replicas: 6, image: 'web:eu'},
    ],
  );
  s.t.truthy(europe.resources.requests, 'Autopilot has added requests in its own cluster');
  s.t.deepEqual(us.resources, {}, 'and they have not reached the other');
  await eventually('the drained cluster to have no endpoints', async () =>
    (await s.kube.list('EndpointSlice')).every(({endpoints}) => !endpoints?.length),
  );
  await s.applyOnly(undefined, ['-refresh-only']);
  s.t.deepEqual(s.tf.outputs(), {replicas: {us: 0, eu: 6}, ips: [euIp], ips_by_cluster: {us: [], eu: [euIp]}});

  await s.tf.must(['state', 'rm', 'kubernetes_config_map_v1.web["eu"]']);
  s.tf.write('imports.tf', `import {\nto = kubernetes_config_map_v1.web["eu"]\nid = "cluster=eu,${s.ns}/web"\n}`);
  declare({labels: {tier: 'retired'}}, {});
  const {actions} = await s.applyOnly();
  s.tf.remove('imports.tf');
  s.t.deepEqual(actions, {
    'kubernetes_config_map_v1.web["eu"]': 'import',
    ...Object.fromEntries(
      ['config_map', 'deployment', 'service', 'ingress'].map((type) => [`kubernetes_${type}_v1.web["us"]`, 'delete']),
    ),
  });
  s.t.is(await s.kube.find('Deployment', 'web'), undefined);
  await s.destroy();
  s.t.is(await eu.find('Deployment', 'web'), undefined);
});

withSecondCluster('naming or renaming a cluster destroys nothing, and changing it moves', async (s, second, other) => {
  await makeNamespace(other);
  for (const kube of [s.kube, other])
    await kube.create({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'robot'}});
  const everything = (cluster) => `${settings(s, 'a', cluster)}
    resource "kubernetes_labels" "a" {
      cluster = ${JSON.stringify(cluster)}
      api_version = "v1"
      kind = "ServiceAccount"
      ${s.meta('robot')}
      labels = { team = "edge" }
    }
    resource "kubernetes_token_request_v1" "a" {
      cluster = ${JSON.stringify(cluster)}
      ${s.meta('robot')}
    }
    resource "kubernetes_daemon_set_v1" "a" {
      cluster = ${JSON.stringify(cluster)}
      wait_for_rollout = false
      ${s.meta('agent')}
      spec {
        selector { match_labels = { app = "agent" } }
        template {
          metadata { labels = { app = "agent" } }
          spec {
            node_selector = { pool = "none" }
            container {
              name = "agent"
              image = "agent:1"
            }
          }
        }
      }
    }`;
  const verbs = ({actions}) => Object.values(actions);
  await s.applyOnly(everything(null));
  const {uid} = (await s.kube.get('ConfigMap', 'a')).metadata;

  // The provider's own connection goes at the same time, as it does when a team first adopts cluster blocks.
  s.tf.provider(member('first', kubeconfig));
  s.t.deepEqual(verbs(await s.applyOnly(everything('first'))), Array(4).fill('update'));
  s.tf.provider(member('home', kubeconfig) + member('away', second.kubeconfig));
  s.t.deepEqual(verbs(await s.applyOnly(everything('home'))), Array(4).fill('update'));
  s.t.is((await s.kube.get('ConfigMap', 'a')).metadata.uid, uid);

  s.t.deepEqual(verbs(await s.apply(everything('away'))), Array(4).fill('replace'));
  s.t.is(await s.kube.find('ConfigMap', 'a'), undefined);
  s.t.deepEqual((await other.get('ConfigMap', 'a')).data, {value: 'one'});
  const labels = [s.kube, other].map(async (kube) => (await kube.get('ServiceAccount', 'robot')).metadata.labels);
  s.t.deepEqual(await Promise.all(labels), [undefined, {team: 'edge'}]);
});

scenario('a cluster that stops holds up nothing but its own writes', {simulated: true}, async (s) => {
  await Promise.allSettled(users);
  const second = await autopilot();
  const down = new Kube(second.kubeconfig, s.ns);
  await makeNamespace(down);
  const spec = {type: 'LoadBalancer', ports: [{port: 80}]};
  const [upIp, downIp] = await Promise.all(
    [s.kube, down].map(async (kube) => {
      await kube.create({apiVersion: 'v1', kind: 'Service', metadata: {name: 'web'}, spec});
      return eventually(
        'an address',
        async () => (await kube.get('Service', 'web')).status.loadBalancer.ingress?.[0].ip,
      );
    }),
  );
  const config = (upValue, downValue, more = 'skip_unreachable = true') => `
    ${settings(s, 'up', 'up', upValue)}${settings(s, 'a', 'down', downValue)}${settings(s, 'b', 'down')}
    data "kubernetes_fleet_endpoints" "web" {
      ${s.meta('web')}
      ${more}
    }
    output "web" { value = data.kubernetes_fleet_endpoints.web }`;
  s.tf.provider(member('up', kubeconfig) + member('down', s.tf.path('down.json')));
  s.tf.write('down.json', readFileSync(second.kubeconfig, 'utf8'));
  await s.applyOnly(config('one', 'one'));
  s.t.like(s.tf.outputs().web, {
    ips: [...new Set([upIp, downIp])].sort(),
    ips_by_cluster: {up: [upIp], down: [downIp]},
  });
  await second.stop();
  await s.fails('plan', undefined, /Cluster "down" could not be read[^]*skip_unreachable = true in the provider/);
  s.tf.provider(`skip_unreachable = true\n${member('up', kubeconfig)}${member('down', s.tf.path('down.json'))}`);

  const {warnings, errors, actions} = await s.try('apply', config('two', 'two'));
  s.t.deepEqual(Object.values(actions), ['update', 'update']);
  s.t.deepEqual(
    warnings.map((text) => text.split(':')[0]),
    ['Cluster "down" is unreachable'],
  );
  s.t.deepEqual(
    errors.map((text) => text.split(':')[0]),
    [`Cannot update ConfigMap "${s.ns}/a" in cluster "down"`],
  );
  s.t.is((await s.kube.get('ConfigMap', 'up')).data.value, 'two');
  s.t.deepEqual(s.attributes('kubernetes_config_map_v1.a').data, {value: 'one'});
  s.t.like(s.tf.outputs().web, {ips: [upIp], unreachable_clusters: ['down']});

  await s.fails('plan', config('two', 'one', ''), /Service ".*" in cluster "down"[^]*Set skip_unreachable = true/);
  await s.fails('apply', settings(s, 'up', 'up', 'two'), /Cannot delete ConfigMap ".*" in cluster "down"/);
  s.t.is(s.tf.instances().length, 3);
  await s.tf.must(['state', 'rm', 'kubernetes_config_map_v1.a', 'kubernetes_config_map_v1.b']);
});
