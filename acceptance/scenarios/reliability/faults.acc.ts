import test from 'ava';
import {startCluster} from '../../../test-cluster/index.ts';
import {startFront} from '../../harness/front.ts';
import {Kube, scenario, Workspace} from '../../harness/index.ts';
import {configMap, deployment} from '../workloads.ts';

const SEED = 20;
const FAULTS = [429, 500, 502, 503, 'reset', 'lose answer', 'lose answer'];

const objects = (round) => `
  resource "kubernetes_config_map_v1" "named" {
    count = 100
    metadata {
      name   = "named-\${count.index}"
      labels = { run = "faults" }
    }
    data = { round = "${round}" }
  }
  resource "kubernetes_config_map_v1" "generated" {
    count = 60
    metadata {
      generate_name = "generated-"
      labels        = { run = "faults" }
    }
    data = { round = "${round}" }
  }
  resource "kubernetes_manifest" "raw" {
    count = 40
    manifest = {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "raw-\${count.index}", namespace = "default", labels = { run = "faults" } }
      data       = { round = "${round}" }
    }
  }`;

test('200 objects survive a front that fails one request in five, and a restart of the API server', async (t) => {
  const cluster = await startCluster({nodes: 1});
  t.teardown(() => cluster.stop());
  let [state, writes, injected] = [SEED, 0, 0];
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  let restart;
  const front = await startFront(cluster.kubeconfig, ({method}) => {
    if (method !== 'GET' && ++writes === 120) restart = cluster.restartApiServer();
    if (random() >= 0.2) return undefined;
    injected++;
    return FAULTS[Math.floor(random() * FAULTS.length)];
  });
  t.teardown(() => front.close());
  const [tf, kube] = [new Workspace(), new Kube(cluster.kubeconfig, 'default')];
  tf.provider(`host = "${front.url}"`);

  for (const round of ['one', 'two']) {
    tf.write('main.tf', objects(round));
    t.deepEqual((await tf.command('apply', ['-parallelism=30'])).errors, []);
    await restart;
    const live = await kube.list('ConfigMap', 'run=faults');
    const inState = tf
      .instances()
      .map(({attributes}) => attributes.metadata?.[0].name ?? attributes.manifest.value.metadata.name);
    t.deepEqual(live.map(({metadata}) => metadata.name).sort(), inState.sort());
    t.deepEqual(
      live.map(({data}) => data.round),
      Array(200).fill(round),
    );
  }
  t.deepEqual((await tf.command('destroy', ['-parallelism=30'])).errors, []);
  t.deepEqual([await kube.list('ConfigMap', 'run=faults'), tf.instances()], [[], []]);
  t.true(injected > 200 && restart !== undefined);
});

scenario('a token that expires during an apply is renewed', {simulated: true}, async (s) => {
  // Each token is good for ten requests, and says nothing of that, as when it is revoked.
  const uses = new Map();
  const front = await startFront(s.tf.kubeconfig, ({headers: {authorization}}) => {
    uses.set(authorization, (uses.get(authorization) ?? 0) + 1);
    return uses.get(authorization) > 10 ? 401 : undefined;
  });
  s.t.teardown(() => front.close());
  const credential = `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"'$$'"}}`;
  s.tf.write('token.sh', `echo '${credential}'`);
  s.tf.provider(
    `host = "${front.url}"\nexec {\napi_version = "client.authentication.k8s.io/v1"\ncommand = "sh"\nargs = ["token.sh"]\n}`,
  );
  await s.applyOnly(
    configMap(s, 'count = 25').replace('"settings"\nnamespace', '"settings-${count.index}"\nnamespace'),
    ['-parallelism=2'],
  );
  s.t.is(s.tf.instances().length, 25);
  s.t.true(uses.size >= 3 && uses.size <= 6, `${uses.size} tokens`);
  s.tf.provider(`config_path = "${s.tf.kubeconfig}"`);
});

scenario(
  "a refresh costs one GET an object, and a proxy's 404 never counts as deleted",
  {simulated: true},
  async (s) => {
    let answer;
    const front = await startFront(s.tf.kubeconfig, () => answer);
    s.t.teardown(() => front.close());
    s.tf.provider(`host = "${front.url}"`);
    await s.applyOnly(configMap(s, 'data = { a = "1" }') + deployment(s));
    s.t.deepEqual(
      front.requests
        .splice(0)
        .map((line) => line.replace(/^POST .*/, 'POST'))
        .sort(),
      ['GET /api/v1/namespaces/kube-system', 'POST', 'POST'],
    );
    await s.expectNoChanges();
    s.t.deepEqual(front.requests.sort(), [
      `GET /api/v1/namespaces/${s.ns}/configmaps/settings`,
      `GET /apis/apps/v1/namespaces/${s.ns}/deployments/web`,
    ]);

    for (answer of [404, 403]) await s.fails('apply', undefined, /Cannot read ConfigMap/);
    s.t.is(s.tf.instances().length, 2);
    answer = undefined;
  },
);

scenario('while the connection is unknown, objects in state are kept with one warning', async (s) => {
  const cluster = (round) =>
    `resource "terraform_data" "cluster" {\ninput = "${s.tf.kubeconfig}"\ntriggers_replace = ${round}\n}\n`;
  s.tf.provider('config_path = terraform_data.cluster.output');
  await s.apply(cluster(1) + configMap(s) + deployment(s));
  const {actions, warnings} = await s.apply(cluster(2) + configMap(s) + deployment(s) + configMap(s, '', 'more'));
  s.t.deepEqual(actions, {'terraform_data.cluster': 'replace', 'kubernetes_config_map_v1.more': 'create'});
  s.t.is(warnings.filter((text) => text.includes('was not refreshed')).length, 1);
});
