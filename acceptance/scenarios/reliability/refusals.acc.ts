import {readFileSync} from 'node:fs';
import {scenario} from '../../harness/index.ts';
import {configMap, deployment} from '../workloads.ts';

const mount = 'volume_mount {\nname = "nowhere"\nmount_path = "/v"\n}';

scenario("the server's refusal lands on its attribute, at apply or with dry_run at plan", async (s) => {
  const at = /container\[0\]\.volume_mount\[0\]\.name: Not found: "nowhere"\nat: name = "nowhere"/;
  await s.fails('apply', deployment(s, {container: mount}), at);

  s.tf.provider(`config_path = "${s.tf.kubeconfig}"\ndry_run = "error"`);
  await s.fails('plan', undefined, at);
  s.tf.provider(`config_path = "${s.tf.kubeconfig}"\ndry_run = "warn"`);
  const early = configMap(s).replace(s.ns, 'not-made-yet');
  const {errors, warnings} = await s.try('plan', deployment(s, {container: mount}) + early);
  s.t.deepEqual([errors, warnings.length], [[], 1]);
  s.t.regex(warnings[0], /would refuse to create Deployment/);
  s.t.deepEqual(await s.kube.list('Deployment'), []);
});

scenario("a policy's denial shows at plan, and the server's warnings are Terraform's", async (s) => {
  await s.kube.patch('Namespace', s.ns, {
    metadata: {
      labels: {'pod-security.kubernetes.io/enforce': 'baseline', 'pod-security.kubernetes.io/warn': 'baseline'},
    },
  });
  s.t.regex(
    (await s.apply(deployment(s, {pod: 'host_pid = true'}))).warnings.join(),
    /The cluster warns: would violate PodSecurity/,
  );

  s.tf.provider(`config_path = "${s.tf.kubeconfig}"\ndry_run = "error"`);
  const pod = `resource "kubernetes_pod_v1" "shell" {\n${s.meta('shell')}\nspec {\nhost_pid = true\ncontainer {\nname = "app"\nimage = "app:1"\n}\n}\n}`;
  await s.fails('plan', pod, /would refuse to create Pod.*violates PodSecurity/s);
  s.tf.write('main.tf', '');
});

scenario(
  'with inline credentials and no right to list or watch, waits poll, and a 403 names what to grant',
  {simulated: true},
  async (s) => {
    const rbac = 'rbac.authorization.k8s.io';
    await s.kube.create({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'ci'}});
    await s.kube.create({
      apiVersion: `${rbac}/v1`,
      kind: 'Role',
      metadata: {name: 'ci'},
      rules: [{apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'create', 'update', 'delete']}],
    });
    await s.kube.create({
      apiVersion: `${rbac}/v1`,
      kind: 'RoleBinding',
      metadata: {name: 'ci'},
      roleRef: {apiGroup: rbac, kind: 'Role', name: 'ci'},
      subjects: [{kind: 'ServiceAccount', name: 'ci', namespace: s.ns}],
    });
    const {status} = await s.kube.client.post(
      await s.kube.ref('ServiceAccount', 'ci'),
      'token',
      {spec: {}},
      s.kube.options,
    );
    const {cluster} = JSON.parse(readFileSync(s.tf.kubeconfig, 'utf8')).clusters[0];
    s.tf.provider(
      `host = "${cluster.server}"\ntoken = "${status.token}"\ncluster_ca_certificate = base64decode("${cluster['certificate-authority-data']}")`,
    );

    await s.applyOnly(deployment(s, {top: ''}));
    await s.apply(deployment(s, {top: '', image: 'app:2'}));
    s.t.like((await s.kube.get('Deployment', 'web')).status, {replicas: 1, updatedReplicas: 1, availableReplicas: 1});
    await s.fails(
      'apply',
      deployment(s, {top: '', image: 'app:2'}) + configMap(s),
      /Grant the verb "create" on "configmaps"/,
    );
  },
);
