import {eventually, scenario} from '../../harness/index.ts';
import {configMap, deployment, DEPLOYMENT, workload} from '../workloads.ts';

const soon = (seconds = 15) => `timeouts {\ncreate = "${seconds}s"\nupdate = "${seconds}s"\n}`;
const init = (image, more = '') => `init_container {\nname = "setup"\nimage = "${image}"\n${more}\n}`;
const asks = (cpu) => `resources {\nrequests = { cpu = "${cpu}" }\n}`;

const stalls = {
  pull: [
    {image: 'missing:1', spec: 'replicas = 5'},
    /Pods pull-\S+, \S+, \S+ and 2 more: container "app" cannot pull the image "missing:1"/,
  ],
  crash: [{pod: init('crash-7:1')}, /init container "setup" failed with exit code 7/],
  memory: [{image: 'oom:1'}, /container "app" was killed for exceeding its memory limit/],
  probe: [{image: 'unready:1'}, /container "app" is running but not ready: .*[Rr]eadiness probe/],
  account: [
    {pod: 'service_account_name = "forgotten"'},
    /Pods cannot be created: .*serviceaccount "forgotten" not found/,
  ],
  secret: [{container: 'env_from {\nsecret_ref {\nname = "lost-secret"\n}\n}'}, /cannot start: .*lost-secret/],
  volume: [
    {
      pod: 'volume {\nname = "v"\nconfig_map {\nname = "lost-map"\n}\n}',
      container: 'volume_mount {\nname = "v"\nmount_path = "/v"\n}',
    },
    /FailedMount: .*lost-map/,
  ],
  large: [
    {pod: init('tools:1', asks('900')), container: asks('100m')},
    /cannot be scheduled.*effective cpu request is 900 because of init container "setup"; once started it needs 100m/,
  ],
};

scenario(
  'a rollout that stalls names the pods, the container and the cause, and stays in state',
  {simulated: true},
  async (s) => {
    const claim =
      'service_name = "db"\nvolume_claim_template {\nmetadata {\nname = "data"\n}\nspec {\naccess_modes = ["ReadWriteOnce"]\nstorage_class_name = "no-such-class"\nresources {\nrequests = { storage = "1Gi" }\n}\n}\n}';
    const configs = Object.entries(stalls).map(([name, [parts]]) => deployment(s, {...parts, name, top: soon()}));
    const {errors} = await s.try(
      'apply',
      [...configs, workload(s, 'stateful_set', {name: 'db', top: soon(), spec: claim})].join('\n'),
    );
    const about = (name) =>
      errors.find((text) => text.includes(`"${s.ns}/${name}" was not ready within 15s`)) ?? errors.join();
    for (const [name, [, pattern]] of Object.entries(stalls)) s.t.regex(about(name), pattern);
    s.t.regex(about('db'), /Claim data-db-0 is not bound.*no-such-class/);
    s.t.regex(about('db'), /tainted.*untaint/s);
    s.t.is(s.tf.instances().length, configs.length + 1);
  },
);

scenario('quota and a failed Job are named too', {simulated: true}, async (s) => {
  const job = `resource "kubernetes_job_v1" "migrate" {\n${s.meta('migrate')}\nspec {\nbackoff_limit = 0\ntemplate {\nmetadata {}\nspec {\ncontainer {\nname = "app"\nimage = "fail:1"\n}\n}\n}\n}\n}`;
  await s.fails('apply', job, /Job .* failed: BackoffLimitExceeded.*container "app" failed with exit code 1/s);
  const quota = `resource "kubernetes_resource_quota_v1" "none" {\n${s.meta('none')}\nspec {\nhard = { pods = 0 }\n}\n}`;
  await s.fails(
    'apply',
    quota + deployment(s, {top: `depends_on = [kubernetes_resource_quota_v1.none]\n${soon(10)}`}),
    /exceeded quota: none/,
  );
});

scenario(
  "after an update's failed wait, the next apply waits again until the rollout is done",
  {simulated: true},
  async (s) => {
    await s.applyOnly(deployment(s, {top: ''}));
    const needy = deployment(s, {top: soon(3), container: 'env_from {\nconfig_map_ref {\nname = "late"\n}\n}'});
    s.tf.env.TF_LOG_PROVIDER = 'info';
    await s.fails('apply', needy, /was not ready/);
    s.t.regex(s.tf.read('terraform.log'), /\[INFO\] .*Waiting for Deployment/);
    await s.fails('apply', undefined, /was not ready/);

    await s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'late'}});
    await eventually('the rollout', async () => {
      const {status} = await s.kube.get('Deployment', 'web');
      return status.replicas === 1 && status.updatedReplicas === 1 && status.availableReplicas === 1;
    });
    await s.expectNoChanges();
  },
);

scenario('an interrupt ends a wait and keeps the object in state', async (s) => {
  s.tf.write('main.tf', deployment(s, {top: '', pod: 'node_selector = { pool = "none" }'}));
  let child;
  const applying = s.tf.command('apply', [], (started) => (child = started));
  await eventually('the Deployment', () => s.kube.find('Deployment', 'web'));
  child.kill('SIGINT');
  s.t.is((await applying).code, 1);
  s.t.deepEqual(
    s.tf.instances().map(({address}) => address),
    [DEPLOYMENT],
  );
});

scenario('a stuck delete names the finalizers, and what a namespace still holds', async (s) => {
  const inner = `${s.ns}-inner`;
  const limit = (seconds) => `timeouts {\ndelete = "${seconds}s"\n}`;
  const held = configMap(s, limit(2)).replace('\n\n}', '\nfinalizers = ["example.com/hold"]\n}');
  await s.apply(
    `${held}resource "kubernetes_namespace_v1" "inner" {\nmetadata {\nname = "${inner}"\n}\n${limit(25)}\n}`,
  );
  await s.kube.create({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {name: 'stuck', namespace: inner, finalizers: ['example.com/stay']},
  });

  const errors = await s.fails('destroy', undefined, /ConfigMap .* was not gone.*finalizers example.com\/hold/s);
  s.t.regex(errors, /Namespace .* was not gone.*secrets\. has 1.*example.com\/stay/s);
  s.t.is(s.tf.instances().length, 2);
  await s.kube.patch('ConfigMap', 'settings', {metadata: {finalizers: null}});
  await s.kube.client.mergePatch(
    await s.kube.ref('Secret', 'stuck', inner),
    {metadata: {finalizers: null}},
    s.kube.options,
  );
});

scenario('a claim that waits for its first consumer does not hang the apply', async (s) => {
  await s.apply(
    `resource "kubernetes_persistent_volume_claim_v1" "data" {\n${s.meta('data')}\nspec {\naccess_modes = ["ReadWriteOnce"]\nresources {\nrequests = { storage = "1Gi" }\n}\n}\n}`,
  );
  s.t.like(await s.kube.get('PersistentVolumeClaim', 'data'), {
    status: {phase: 'Pending'},
    spec: {storageClassName: 'standard-rwo'},
  });
});

scenario(
  'a StatefulSet names a claim that is being deleted, and a pod that keeps being re-created',
  {simulated: true},
  async (s) => {
    const spec = {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}};
    await s.kube.create({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: {name: 'data-db-0', finalizers: ['example.com/hold']},
      spec,
    });
    await s.kube.delete('PersistentVolumeClaim', 'data-db-0');
    const claim =
      'volume_claim_template {\nmetadata {\nname = "data"\n}\nspec {\naccess_modes = ["ReadWriteOnce"]\nresources {\nrequests = { storage = "1Gi" }\n}\n}\n}';
    const set = (name, parts) =>
      workload(s, 'stateful_set', {
        name,
        top: soon(20),
        ...parts,
        spec: `service_name = "${name}"\n${parts.spec ?? ''}`,
      });
    const applying = s.try('apply', set('db', {spec: claim}) + set('evicted', {image: 'unready:1'}));

    let failed;
    for (let round = 0; round < 2; round++) {
      const {metadata, status} = await eventually('a new pod to run', async () => {
        const pod = await s.kube.find('Pod', 'evicted-0');
        return pod?.status.phase === 'Running' && pod.metadata.uid !== failed && pod;
      });
      failed = metadata.uid;
      const evicted = {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: {...metadata, resourceVersion: undefined},
        status: {...status, phase: 'Failed'},
      };
      await s.kube.client.replace(await s.kube.ref('Pod', 'evicted-0'), evicted, {
        ...s.kube.options,
        subresource: 'status',
      });
    }

    const errors = (await applying).errors.join('\n');
    s.t.regex(errors, /data-db-0 is being deleted/);
    s.t.regex(errors, /Pod evicted-0 keeps being re-created \(3 times\)/);
    await s.kube.patch('PersistentVolumeClaim', 'data-db-0', {metadata: {finalizers: null}});
  },
);
