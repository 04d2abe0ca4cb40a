import {scenario} from '../harness/index.ts';
import {deployment, DEPLOYMENT} from './workloads.ts';

const podSpec = async (s) => (await s.kube.get('Deployment', 'web')).spec.template.spec;
const init = (name, more = '') => `init_container {\nname = "${name}"\nimage = "tools:1"\n${more}\n}\n`;
const probe = 'readiness_probe {\ntcp_socket {\nport = 80\n}\n}';
const annotated = (json) => `annotations = { "pod.beta.kubernetes.io/init-containers" = ${JSON.stringify(json)} }`;

scenario(
  'init containers keep their order, their names are unique, and only a sidecar has probes',
  {simulated: true},
  async (s) => {
    await s.fails(
      'plan',
      deployment(s, {pod: init('app') + init('seed', probe)}),
      /"app" is used twice.*cannot have readiness_probe/s,
    );
    const sidecar = init('proxy', `restart_policy = "Always"\n${probe}`);
    await s.apply(deployment(s, {top: '', pod: init('schema') + init('seed') + sidecar}));
    await s.apply(deployment(s, {pod: init('seed') + init('schema') + sidecar}));
    const {initContainers} = await podSpec(s);
    s.t.deepEqual(
      initContainers.map(({name}) => name),
      ['seed', 'schema', 'proxy'],
    );
    s.t.like(initContainers[2], {restartPolicy: 'Always', readinessProbe: {periodSeconds: 10}});
  },
);

scenario('the init containers annotation overrides the blocks, with a warning', async (s) => {
  await s.fails(
    'plan',
    deployment(s, {podMetadata: annotated('[{"name":')}),
    /must be a JSON list of containers, but it is not JSON/,
  );
  await s.fails(
    'plan',
    deployment(s, {podMetadata: annotated('[{"name":"a","imgae":"b"}]')}),
    /\[0\]\.imgae is not a field/,
  );
  const {warnings} = await s.apply(
    deployment(s, {pod: init('seed'), podMetadata: annotated('[{"name":"old","image":"tools:0","args":["x"]}]')}),
  );
  s.t.regex(warnings.join(), /annotation is deprecated/);
  s.t.deepEqual(
    (await podSpec(s)).initContainers.map(({name, args}) => [name, args]),
    [['old', ['x']]],
  );
  await s.apply(deployment(s, {pod: init('seed')}));
  s.t.deepEqual(
    (await podSpec(s)).initContainers.map(({name}) => name),
    ['seed'],
  );
});

scenario(
  'unset stays unset, zeroes are sent, spellings are no diff, and what leaves the configuration leaves the cluster',
  async (s) => {
    await s.apply(
      deployment(s, {
        spec: 'replicas = 0\nstrategy {\ntype = "Recreate"\n}',
        pod: 'termination_grace_period_seconds = 0\nservice_account_name = "runner"\nautomount_service_account_token = false\npriority_class_name = ""\nsecurity_context {\nrun_as_non_root = true\n}',
        container:
          'security_context {\nrun_as_user = 0\n}\nresources {\nrequests = { cpu = "0.5", memory = "1024Mi" }\n}',
      }),
    );
    const first = await podSpec(s);
    s.t.like(first, {
      terminationGracePeriodSeconds: 0,
      automountServiceAccountToken: false,
      priorityClassName: undefined,
    });
    s.t.like(first.containers[0], {
      securityContext: {runAsUser: 0, runAsNonRoot: undefined},
      resources: {requests: {cpu: '500m', memory: '1Gi'}},
    });

    await s.apply(deployment(s, {spec: 'replicas = ""'}));
    const {spec} = await s.kube.get('Deployment', 'web');
    s.t.like(spec, {replicas: 0, strategy: {type: 'RollingUpdate'}});
    s.t.like(spec.template.spec, {
      terminationGracePeriodSeconds: 30,
      automountServiceAccountToken: true,
      serviceAccountName: undefined,
      serviceAccount: undefined,
    });
    s.t.deepEqual([spec.template.spec.securityContext, spec.template.spec.containers[0].resources], [{}, {}]);
  },
);

scenario('changing the arm of a union clears the other, and repeated keys stay distinct', async (s) => {
  const env = (...values) => values.map((value) => `env {\nname = "FLAGS"\nvalue = "${value}"\n}\n`).join('');
  const ports = (...protocols) =>
    protocols.map((protocol) => `port {\ncontainer_port = 53\nprotocol = "${protocol}"\n}\n`).join('');
  await s.apply(
    deployment(s, {pod: 'volume {\nname = "v"\n}', container: env('-a', '-b') + ports('TCP', 'UDP') + probe}),
  );
  await s.apply(
    deployment(s, {
      spec: 'strategy {\ntype = "Recreate"\n}',
      pod: 'volume {\nname = "v"\nprojected {\nsources {\nsecret {\nname = "a"\n}\nconfig_map {\nname = "b"\n}\n}\n}\n}',
      container: `${env('-a', '-c')}${ports('UDP')}readiness_probe {\nhttp_get {\nport = 80\n}\n}`,
    }),
  );
  const {volumes, containers} = await podSpec(s);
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
  const errors = await s.fails(
    'apply',
    deployment(s, {pod: 'hostname_override = "web"'}),
    /hostnameOverride.*(too old|feature gate)/s,
  );
  s.t.regex(errors, /at: hostname_override/);
  // Here the server drops the whole volume.
  const volume = 'volume {\nname = "model"\nimage {\nreference = "model:1"\n}\n}';
  await s.fails('apply', deployment(s, {pod: volume}), /volumes\[0\]\.image.*feature gate/s);
  s.t.is(await s.kube.find('Deployment', 'web'), undefined);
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
