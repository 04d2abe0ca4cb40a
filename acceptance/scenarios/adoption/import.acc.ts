import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {eventually, kubeconfig, scenario, type Scenario} from '../../harness/index.ts';
import {bowline, succeeding} from './support.ts';

/** The resource type, the kind and the names of what namespace.yaml holds. */
const MADE = [
  ['config_map_v1', 'ConfigMap', 'settings', '1.a-b', '1-a.b'],
  ['secret_v1', 'Secret', 'login'],
  ['service_account_v1', 'ServiceAccount', 'web'],
  ['deployment_v1', 'Deployment', 'web'],
  ['stateful_set_v1', 'StatefulSet', 'db'],
  ['service_v1', 'Service', 'web'],
  ['ingress_v1', 'Ingress', 'web'],
  ['network_policy_v1', 'NetworkPolicy', 'same-namespace'],
  ['cron_job_v1', 'CronJob', 'report'],
  ['job_v1', 'Job', 'migrate'],
  ['persistent_volume_claim_v1', 'PersistentVolumeClaim', 'uploads'],
  ['role_v1', 'Role', 'reads:${all}'],
  ['role_binding_v1', 'RoleBinding', 'web'],
  ['horizontal_pod_autoscaler_v2', 'HorizontalPodAutoscaler', 'web'],
  ['pod_disruption_budget_v1', 'PodDisruptionBudget', 'web'],
];
/** The cluster makes objects of these types in the namespace, and nobody else does. */
const DERIVED = ['pod_v1', 'replica_set_v1', 'endpoints_v1', 'endpoint_slice_v1'];

const groupOf = (s: Scenario) => `${s.ns}.example.com`;
const importing = (s: Scenario, ...args: string[]) =>
  bowline(['import', '--kubeconfig', kubeconfig, '--namespace', s.ns, ...args], {cwd: s.tf.directory});

async function kubectl(s: Scenario, ...args: string[]) {
  const common = ['--kubeconfig', kubeconfig, '--cache-dir', s.tf.path('kubectl'), '--namespace', s.ns];
  return succeeding(run(await resolveTool('kubectl'), [...common, ...args], {cwd: s.tf.directory}));
}

async function fillNamespace(s: Scenario) {
  const name = `queues.${groupOf(s)}`;
  const schema = {openAPIV3Schema: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true}};
  await s.kube.create({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {name},
    spec: {
      group: groupOf(s),
      scope: 'Namespaced',
      names: {kind: 'Queue', plural: 'queues'},
      versions: [{name: 'v1', served: true, storage: true, schema}],
    },
  });
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', name));
  await eventually('the definition', () => s.kube.api(`${groupOf(s)}/v1/Queue`).catch(() => undefined));
  const objects = readFileSync(join(import.meta.dirname, 'namespace.yaml'), 'utf8');
  s.tf.write('objects.yaml', objects.replace('GROUP/', `${groupOf(s)}/`));
  await kubectl(s, 'apply', '--filename', 'objects.yaml');
  await kubectl(s, 'wait', '--timeout=90s', '--for=jsonpath={.status.readyReplicas}=1', 'deploy/web', 'sts/db');
  await kubectl(s, 'wait', '--timeout=90s', '--for=jsonpath={.status.phase}=Bound', 'pvc/uploads');
  await kubectl(s, 'wait', '--timeout=90s', '--for=jsonpath={.status.loadBalancer.ingress}', 'ingress/web');
}

/** Each object without what a controller's report changes. Any other write shows in its managed fields. */
async function snapshot(s: Scenario) {
  const names = [...MADE, ['manifest', `${groupOf(s)}/v1/Queue`, 'orders']];
  const objects = await Promise.all(names.flatMap(([, kind, ...rest]) => rest.map((name) => s.kube.get(kind, name))));
  return objects.map(
    ({status: _status, metadata: {resourceVersion: _version, managedFields, ...metadata}, ...rest}) => ({
      ...rest,
      metadata,
      writers: managedFields?.filter(({subresource}) => !subresource),
    }),
  );
}

async function adopts(s: Scenario, file: string, also: string[] = []) {
  const before = await snapshot(s);
  const generated = s.tf.read(file);
  for (const secret of ['correct-horse-battery', btoa('correct-horse-battery'), '//79/Pv6+fj3'])
    s.t.false(generated.includes(secret), 'no Secret value is written');
  s.t.notRegex(generated, /cluster_ip|volume_name|controller-uid|last-applied/, 'nor what the cluster picked');

  const {actions} = await s.apply();
  const changes = Object.entries(actions).filter(([, action]) => action !== 'import');
  s.t.deepEqual(changes, [], 'everything is imported as it is');
  const adopted = s.tf.instances().map(({type, attributes}) => `${type} ${attributes.id ?? ''}`);
  const made = MADE.flatMap(([type, , ...names]) => names.map((name) => `kubernetes_${type} ${s.ns}/${name}`));
  s.t.deepEqual(adopted.sort(), [...made, 'kubernetes_manifest ', ...also].sort());
  s.t.deepEqual(await snapshot(s), before, 'no object changed');

  // The first real write is the one that could wipe what the configuration leaves out.
  const labelled = generated
    .replace(/^ +labels += null$/gm, '')
    .replace(/^resource "kubernetes_secret_v1"[^]*?metadata \{\n/m, '$&labels = { adopted = "yes" }\n');
  s.tf.write(file, labelled);
  await s.applyOnly();
  const {data, metadata} = await s.kube.get('Secret', 'login');
  s.t.deepEqual(metadata.labels, {adopted: 'yes'});
  s.t.deepEqual(data, {password: btoa('correct-horse-battery'), key: '//79/Pv6+fj3'});
  // Deleting the namespace is quicker than a destroy, which other tests cover.
  s.tf.remove('terraform.tfstate');
}

scenario('terraform query adopts a namespace that kubectl made', {cli: 'terraform'}, async (s) => {
  await fillNamespace(s);
  const list = (type: string, more = '') =>
    `list "kubernetes_${type}" "all" {\nprovider = kubernetes\nconfig {\nnamespace = "${s.ns}"\n${more}\n}\n}\n`;
  const typed = [...MADE.map(([type]) => type), ...DERIVED].map((type) => list(type));
  s.tf.write('all.tfquery.hcl', typed.join('') + list('manifest', `api_version = "${groupOf(s)}/v1"\nkind = "Queue"`));
  await s.tf.must(['query', '-no-color', '-generate-config-out=generated.tf']);
  await adopts(s, 'generated.tf');
});

scenario('bowline import adopts a namespace that kubectl made', async (s) => {
  await fillNamespace(s);
  await succeeding(importing(s, '--output', 'adopted.tf'));
  await s.tf.must(['fmt', '-check', '-diff', 'adopted.tf']);
  await adopts(s, 'adopted.tf', [`kubernetes_namespace_v1 ${s.ns}`]);
});

const configMap = (s: Scenario, name: string, labels = {}) =>
  s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name, labels}, data: {name}});
const idsIn = (text: string) => [...text.matchAll(/^ {2}id = "(.*)"$/gm)].map(([, id]) => id);

scenario('a query filters by label, and lists what the cluster made when asked', {cli: 'terraform'}, async (s) => {
  await Promise.all([configMap(s, 'chosen', {app: 'web'}), configMap(s, 'other')]);
  await eventually('the root certificate', () => s.kube.find('ConfigMap', 'kube-root-ca.crt'));
  const list = (name: string, filter: string) =>
    `list "kubernetes_config_map_v1" "${name}" {\nprovider = kubernetes\nconfig {\nnamespace = "${s.ns}"\n${filter}\n}\n}\n`;
  s.tf.write('a.tfquery.hcl', list('web', 'label_selector = "app=web"') + list('all', 'include_managed = true'));
  const found = (await s.tf.must(['query', '-json']))
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).list_resource_found ?? [])
    .map(({address, identity}) => `${address.split('.').at(-1)} ${identity.name}`);
  s.t.deepEqual(found.sort(), ['all chosen', 'all kube-root-ca.crt', 'all other', 'web chosen']);
});

scenario("bowline import writes no tool's copy of a Secret, and an apply leaves it alone", async (s) => {
  const secret = {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'login'}, data: {pin: btoa('hunter2')}};
  const copy = JSON.stringify(secret);
  const annotations = {'kapp.k14s.io/original': copy, 'example.com/seen': btoa(copy), owner: 'shop'};
  await s.kube.create({...secret, metadata: {name: 'login', annotations}}, 'kapp');
  await succeeding(importing(s, '--output', 'adopted.tf'));
  const generated = s.tf.read('adopted.tf');
  s.t.notRegex(generated, /original|seen/);
  s.t.regex(generated, /owner += "shop"/);

  let said = await s.tf.must(['apply', '-no-color', '-auto-approve']);
  s.tf.write('adopted.tf', generated.replace('"shop"', '"mail"'));
  said += await s.tf.must(['apply', '-no-color', '-auto-approve']);
  said += await s.tf.must(['plan', '-no-color', '-destroy']);
  s.t.notRegex(said, /original|seen/);
  s.t.deepEqual((await s.kube.get('Secret', 'login')).metadata.annotations, {...annotations, owner: 'mail'});
  s.tf.remove('terraform.tfstate');
});

scenario("bowline import filters, and names a fleet's cluster", async (s) => {
  await Promise.all([configMap(s, 'chosen', {app: 'web'}), configMap(s, 'other')]);
  await eventually('the root certificate', () => s.kube.find('ConfigMap', 'kube-root-ca.crt'));
  const everything = await succeeding(importing(s, '--include-managed', '--imports-only'));
  s.t.true(idsIn(everything).includes(`${s.ns}/kube-root-ca.crt`));
  s.t.notRegex(everything, /^resource/m);

  const text = await succeeding(importing(s, '--selector', 'app=web', '--cluster', 'east'));
  s.t.deepEqual(idsIn(text), [`cluster=east,${s.ns}/chosen`]);
  s.tf.provider(`cluster {\nname = "east"\nconfig_path = ${JSON.stringify(kubeconfig)}\n}`);
  s.t.deepEqual(Object.values((await s.apply(text)).actions), ['import']);
  s.t.is(s.tf.instances()[0].attributes.cluster, 'east');
});

scenario('bowline import takes what a limited account may list, and says what it left out', async (s) => {
  await configMap(s, 'visible');
  await kubectl(s, 'create', 'serviceaccount', 'reader');
  await kubectl(s, 'create', 'role', 'reader', '--verb=list', '--resource=configmaps');
  await kubectl(s, 'create', 'rolebinding', 'reader', '--role=reader', `--serviceaccount=${s.ns}:reader`);
  const config = JSON.parse(await kubectl(s, 'config', 'view', '--minify', '--flatten', '--output=json'));
  config.users[0].user = {token: (await kubectl(s, 'create', 'token', 'reader')).trim()};
  s.tf.write('reader.json', JSON.stringify(config));
  const {stdout, stderr} = await importing(s, '--kubeconfig', 'reader.json');
  s.t.deepEqual(idsIn(stdout), [`${s.ns}/visible`]);
  s.t.regex(stderr, /Secret: left out, since you may not list secrets/);
});

scenario('bowline import refuses bad input in one line, and loses nothing', async (s) => {
  s.tf.write('mine.tf', '# mine\n');
  const cases: [string[], RegExp][] = [
    [['--output', 'mine.tf'], /mine\.tf exists/],
    [['--namespace', `${s.ns}-absent`], /no namespace/],
    [['--namespace', 'Not/Valid'], /--namespace must be/],
    [['--selector', 'a b c'], /Cannot list .*unable to parse/],
    [['--context', 'absent'], /absent/],
    [['--kubeconfig', 'absent.yaml'], /absent\.yaml/],
    [['--cluster', 'a,b'], /--cluster must be/],
    [['--wrong'], /unknown option/],
  ];
  for (const [args, cause] of cases) {
    const {code, stderr} = await importing(s, '--output', 'new.tf', ...args);
    s.t.is(code, 1);
    s.t.regex(stderr, /^bowline: .*\n$/);
    s.t.regex(stderr, cause);
    s.t.false(existsSync(s.tf.path('new.tf')));
  }
  s.t.is(s.tf.read('mine.tf'), '# mine\n');
});
