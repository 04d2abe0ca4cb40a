import {simulated} from '../harness/environment.ts';
import {scenario} from '../harness/index.ts';
import {deployment, DEPLOYMENT} from './workloads.ts';

const podSpec = async (s, name = 'web') => (await s.kube.get('Deployment', name)).spec.template.spec;
const init = (name, more = '') => `init_container {\nname = "${name}"\nimage = "tools:1"\n${more}\n}\n`;
const probe = 'readiness_probe {\ntcp_socket {\nport = 80\n}\n}';
const annotated = (json) => `annotations = { "pod.beta.kubernetes.io/init-containers" = ${JSON.stringify(json)} }`;
const env = (...values) => values.map((value) => `env {\nname = "FLAGS"\nvalue = "${value}"\n}\n`).join('');
const ports = (...protocols) =>
  protocols.map((protocol) => `port {\ncontainer_port = 53\nprotocol = "${protocol}"\n}\n`).join('');
const sidecar = init('proxy', `restart_policy = "Always"\n${probe}`);
const RECREATE = 'strategy {\ntype = "Recreate"\n}';
const namesOf = (items) => items.map(({name}) => name);

/** Two configurations of each Deployment. */
const EDITS = {
  // The image does not exist, so only a simulated pod can be waited for.
  order: [
    {top: `wait_for_rollout = ${simulated}`, pod: init('schema') + init('seed') + sidecar},
    {pod: init('seed') + init('schema') + sidecar},
  ],
  annotated: [
    {pod: init('seed'), podMetadata: annotated('[{"name":"old","image":"tools:0","args":["x"]}]')},
    {pod: init('seed')},
  ],
  zeroes: [
    {
      spec: `replicas = 0\n${RECREATE}`,
      pod: 'termination_grace_period_seconds = 0\nservice_account_name = "runner"\nautomount_service_account_token = false\npriority_class_name = ""\nsecurity_context {\nrun_as_non_root = true\n}',
      container:
        'security_context {\nrun_as_user = 0\n}\nresources {\nrequests = { cpu = "0.5", memory = "1024Mi" }\n}',
    },
    {spec: 'replicas = ""'},
  ],
  unions: [
    {pod: 'volume {\nname = "v"\n}', container: env('-a', '-b') + ports('TCP', 'UDP') + probe},
    {
      spec: RECREATE,
      pod: 'volume {\nname = "v"\nprojected {\nsources {\nsecret {\nname = "a"\n}\nconfig_map {\nname = "b"\n}\n}\n}\n}',
      container: `${env('-a', '-c')}${ports('UDP')}readiness_probe {\nhttp_get {\nport = 80\n}\n}`,
    },
  ],
};

scenario('init containers, zeroes, unions and repeated keys are sent, and leave again', async (s) => {
  const config = (step) =>
    Object.entries(EDITS)
      .map(([name, row]) => deployment(s, {name, ...row[step]}))
      .join('');

  s.t.regex((await s.apply(config(0))).warnings.join(), /annotation is deprecated/);
  s.t.deepEqual(
    (await podSpec(s, 'annotated')).initContainers.map(({name, args}) => [name, args]),
    [['old', ['x']]],
    'the annotation overrides the blocks',
  );
  s.t.like(await podSpec(s, 'zeroes'), {
    terminationGracePeriodSeconds: 0,
    automountServiceAccountToken: false,
    priorityClassName: undefined,
    containers: [
      {securityContext: {runAsUser: 0, runAsNonRoot: undefined}, resources: {requests: {cpu: '500m', memory: '1Gi'}}},
    ],
  });

  await s.apply(config(1));
  const {initContainers} = await podSpec(s, 'order');
  s.t.deepEqual(namesOf(initContainers), ['seed', 'schema', 'proxy']);
  s.t.like(initContainers[2], {restartPolicy: 'Always', readinessProbe: {periodSeconds: 10}});
  s.t.deepEqual(namesOf((await podSpec(s, 'annotated')).initContainers), ['seed']);

  const {spec} = await s.kube.get('Deployment', 'zeroes');
  s.t.like(spec, {replicas: 0, strategy: {type: 'RollingUpdate'}});
  s.t.like(spec.template.spec, {
    terminationGracePeriodSeconds: 30,
    automountServiceAccountToken: true,
    serviceAccountName: undefined,
    serviceAccount: undefined,
  });
  s.t.deepEqual([spec.template.spec.securityContext, spec.template.spec.containers[0].resources], [{}, {}]);

  const {volumes, containers} = await podSpec(s, 'unions');
  s.t.deepEqual([Object.keys(volumes[0]), volumes[0].projected.sources.length], [['name', 'projected'], 2]);
  s.t.deepEqual(
    containers[0].env.map(({value}) => value),
    ['-a', '-c'],
  );
  s.t.like(containers[0], {ports: [{protocol: 'UDP'}], readinessProbe: {tcpSocket: undefined, httpGet: {port: 80}}});
  await s.reimport();
});

scenario('values and blocks that are unknown at plan apply, whether or not they turn out changed', async (s) => {
  const config = (round, name) =>
    `resource "terraform_data" "late" {\ninput = { name = "${name}", keys = ["A", "B"], cpu = "0.5" }\ntriggers_replace = ${round}\n}\n` +
    deployment(s, {
      pod: `${init('${terraform_data.late.output.name}')}toleration {\nkey = terraform_data.late.output.name\n}`,
      container:
        'dynamic "env" {\nfor_each = terraform_data.late.output.keys\ncontent {\nname = env.value\n}\n}\nresources {\nlimits = { cpu = terraform_data.late.output.cpu }\n}',
    });
  await s.apply(config(1, 'first'));
  const {metadata} = await s.kube.get('Deployment', 'web');
  await s.apply(config(2, 'first'));
  s.t.like((await s.kube.get('Deployment', 'web')).metadata, {uid: metadata.uid, generation: metadata.generation});
  await s.apply(config(3, 'second'));
  s.t.like(await podSpec(s), {initContainers: [{name: 'second'}], tolerations: [{key: 'second'}]});
});

scenario('a field that the cluster would drop is refused before anything is written', {simulated: true}, async (s) => {
  // The server drops this volume whole.
  const volume = 'volume {\nname = "model"\nimage {\nreference = "model:1"\n}\n}';
  const {code, errors} = await s.try(
    'apply',
    deployment(s, {name: 'field', pod: 'hostname_override = "web"'}) + deployment(s, {name: 'item', pod: volume}),
  );
  s.t.is(code, 1);
  const about = (name) => errors.find((text) => text.includes(`/${name}"`)) ?? errors.join();
  s.t.regex(about('field'), /hostnameOverride.*(too old|feature gate).*at: hostname_override/s);
  s.t.regex(about('item'), /volumes\[0\]\.image.*feature gate/s);
  s.t.deepEqual(await s.kube.list('Deployment'), []);
});

scenario('an imported workload gains no default, rolls no pod, and loses what the configuration drops', async (s) => {
  const labels = {app: 'web'};
  const containers = [{name: 'app', image: 'app:1', env: [{name: 'OLD', value: '1'}], resources: {limits: {cpu: '1'}}}];
  await s.kube.create({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {
      name: 'web',
      labels: {old: 'yes'},
      annotations: {'kubernetes.io/description': 'shop'},
      finalizers: ['example.com/keep'],
    },
    spec: {selector: {matchLabels: labels}, template: {metadata: {labels}, spec: {containers}}},
  });
  const before = await podSpec(s);
  const parts = {
    metadata: 'labels = { old = "yes" }\nannotations = { "kubernetes.io/description" = "shop" }',
    container: 'env {\nname = "OLD"\nvalue = "1"\n}',
  };
  s.tf.write('import.tf', `import {\nto = ${DEPLOYMENT}\nid = "${s.ns}/web"\n}`);
  const {actions, warnings} = await s.apply(deployment(s, parts));
  s.t.deepEqual(actions, {[DEPLOYMENT]: 'import'});
  s.t.regex(warnings.join(), /resources\[0\]\.limits was set before.*kubectl edit/s);

  await s.apply(deployment(s, {...parts, metadata: ''}));
  s.t.deepEqual(await podSpec(s), before);
  await s.apply(deployment(s));
  const {metadata, spec} = await s.kube.get('Deployment', 'web');
  s.t.like(metadata, {labels: undefined, finalizers: ['example.com/keep']});
  s.t.is(spec.template.spec.containers[0].env, undefined);
  await s.kube.patch('Deployment', 'web', {metadata: {finalizers: null}});
});
