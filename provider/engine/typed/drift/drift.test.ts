// docs/guides/drift.md as tables, in its order.
import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {Lifecycle} from '../lifecycle.test-support.ts';
import {
  claim,
  clusterRole,
  configMap,
  containerOf,
  deployment,
  networkPolicy,
  pod,
  podOf,
  role,
  roleBinding,
  secret,
  service,
  volume,
} from '../testing/configurations.test-support.ts';

const POD = 'spec.template.spec';
const CONTAINER = `${POD}.container`;
const KUBECTL = 'kubectl-edit';
const OPERATOR = 'mesh-operator';
const CONTROLLER = 'kube-controller-manager';
const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

// Changes to a live object.
const addMetadata = (map, key) => (object) => (object.metadata[map] = {...object.metadata[map], [key]: 'x'});
const addLabel = (key) => addMetadata('labels', key);
const addAnnotation = (key) => addMetadata('annotations', key);
const addTemplateAnnotation = (key) => (object) => (object.spec.template.metadata.annotations = {[key]: 'x'});
const addData = (key) => (object) => (object.data = {...object.data, [key]: btoa('x')});
const setInPod = (fields) => (object) => Object.assign(podOf(object), structuredClone(fields));
const setInContainer = (fields) => (object) => Object.assign(containerOf(object), structuredClone(fields));
const addSidecar = (object) => (podOf(object).containers[1] ??= {name: 'proxy', image: 'proxy:1'});
const addVariable = setInContainer({env: [{name: 'DEBUG', value: '1'}]});
const addToleration = setInPod({tolerations: [{key: 'spot', operator: 'Exists'}]});
const addVolume = setInPod({volumes: [{name: 'host', hostPath: {path: '/'}}]});
const addFinalizer = (object) => (object.metadata.finalizers = [...(object.metadata.finalizers ?? []), 'a.io/hold']);
const addOwner = (object) =>
  (object.metadata.ownerReferences = [{apiVersion: 'v1', kind: 'ConfigMap', name: 'parent', uid: 'two'}]);
const mirrorImage = (object) => (containerOf(object).image = containerOf(object).image.replace(/^app/, 'mirror/app'));
const gatherRules = (object) => (object.rules = [{apiGroups: [''], resources: ['pods'], verbs: ['get']}]);

const labelled = (build, more = {}) => build({...more, metadata: {labels: {team: 'a'}, ...more.metadata}});
const aggregated = labelled(clusterRole, {aggregation_rule: {cluster_role_selectors: {match_labels: {to: 'web'}}}});
const tokenSecret = labelled(secret, {
  metadata: {annotations: {'kubernetes.io/service-account.name': 'web'}},
  type: 'kubernetes.io/service-account-token',
  data: {note: 'a'},
  wait_for_service_account_token: false,
});
const app = labelled(deployment, {metadata: {annotations: {note: 'a'}}});

async function applied(t, configuration, {settings, admission, tracksManagers = true} = {}) {
  const it = await Lifecycle.start(t, settings);
  Object.assign(it.server, {admission, tracksManagers});
  const {warnings} = await it.apply(configuration);
  return Object.assign(it, {warnings});
}

/** The plan is empty, and an update of something else changes nothing else. */
async function staysSilent(t, it, {type, body}) {
  t.deepEqual((await it.plan({type, body})).changes, []);
  const expected = it.server.content;
  expected.metadata.labels = {...expected.metadata.labels, update: 'yes'};
  const updated = {
    type,
    body: {...body, metadata: {...body.metadata, labels: {...body.metadata.labels, update: 'yes'}}},
  };
  await it.apply(updated);
  t.deepEqual(it.server.content, expected, 'an update preserves it');
  t.deepEqual((await it.plan(updated)).changes, [], 'the plan after that update is empty');
}

const SILENT = Symbol('silent');

/** Each row is a title, a configuration, who then edits the object and how, and what the plan shows. */
function edits(group, rows, options = {}) {
  for (const [title, configuration, manager, edit, shown] of rows) {
    test(`${group}: ${title} ${shown === SILENT ? 'is silent' : 'shows'}`, async (t) => {
      const it = await applied(t, configuration, options);
      const original = it.server.content;
      it.server.edit(manager, edit);
      t.notDeepEqual(it.server.content, original, 'the row edits something');
      if (shown === SILENT) return staysSilent(t, it, configuration);
      t.deepEqual((await it.apply(configuration)).changes, [shown]);
      t.deepEqual(it.server.content, original, 'the apply undoes the edit');
      t.deepEqual((await it.plan(configuration)).changes, []);
    });
  }
}

// What a refresh shows

for (const [title, configuration, admission, path] of [
  ['an image', app, mirrorImage, `${CONTAINER}.image`],
  [
    'a request',
    deployment({container: {resources: {requests: {cpu: '100m'}}}}),
    (object) => (containerOf(object).resources.requests.cpu = '250m'),
    `${CONTAINER}.resources.requests["cpu"]`,
  ],
  [
    'an annotation, by dropping it',
    app,
    (object) => delete object.metadata.annotations,
    'metadata.annotations["note"]',
  ],
]) {
  test(`admission rewrites ${title}: the apply warns once, and plans are silent`, async (t) => {
    const it = await applied(t, configuration, {admission});
    t.like(it.warnings, [{summary: 'The cluster changed a value of Deployment "default/web"', path}]);
    t.is(it.warnings.length, 1);
    await staysSilent(t, it, configuration);
    const scaled = {...configuration, body: {...configuration.body, spec: {...configuration.body.spec, replicas: '3'}}};
    t.deepEqual((await it.apply(scaled)).warnings, []);
  });
}

test('a value that admission rewrote shows once somebody changes it again', async (t) => {
  const it = await applied(t, app, {admission: mirrorImage});
  it.server.edit(OPERATOR, setInContainer({image: 'other:2'}));
  t.deepEqual((await it.plan(app)).changes, [`${CONTAINER}.image: "other:2" -> "app:1"`]);
});

for (const [title, configuration, admission] of [
  ['a container', app, addSidecar],
  ['a variable', app, addVariable],
  ['a volume', app, addVolume],
  ['a toleration', app, addToleration],
  ['a security setting', app, setInPod({securityContext: {runAsNonRoot: true}})],
  ['requests', app, setInContainer({resources: {requests: {cpu: '250m'}}})],
  ['a label', app, addLabel('injected')],
  ['a key of ConfigMap data', configMap(), addData('injected')],
  ["a key of a Service's selector", service(), (object) => (object.spec.selector.tenant = 'a')],
]) {
  test(`admission adds ${title}: silent, without a warning`, async (t) => {
    const it = await applied(t, configuration, {admission});
    t.deepEqual(it.warnings, []);
    await staysSilent(t, it, configuration);
  });
}

test('a label that admission added shows once a person sets it', async (t) => {
  const it = await applied(t, app, {admission: (object) => (object.metadata.labels.injected ??= 'x')});
  it.server.edit(KUBECTL, (object) => (object.metadata.labels.injected = 'mine'));
  t.deepEqual((await it.plan(app)).changes, ['- metadata.labels.injected']);
});

for (const manager of [KUBECTL, OPERATOR]) {
  edits(`another value, by ${manager}`, [
    ['an image', app, manager, setInContainer({image: 'app:2'}), `${CONTAINER}.image: "app:2" -> "app:1"`],
    [
      'configured replicas',
      deployment({spec: {replicas: '2'}}),
      manager,
      (object) => (object.spec.replicas = 5),
      'spec.replicas: "5" -> "2"',
    ],
    ['a label', app, manager, addLabel('team'), 'metadata.labels.team: "x" -> "a"'],
    [
      'a declared default',
      app,
      manager,
      setInPod({dnsPolicy: 'Default'}),
      `${POD}.dns_policy: "Default" -> "ClusterFirst"`,
    ],
    ['ConfigMap data', configMap(), manager, (object) => (object.data.mode = 'fast'), 'data.mode: "fast" -> "slow"'],
    ['Secret data', secret({data: {key: 'a'}}), manager, addData('key'), 'data.key: "x" -> "a"'],
    ['a removed key', configMap({data: {a: '1', b: '2'}}), manager, (object) => delete object.data.b, '+ data.b'],
    [
      'a removed variable',
      deployment({container: {env: {name: 'MODE', value: 'a'}}}),
      manager,
      (object) => delete containerOf(object).env,
      `+ ${CONTAINER}.env`,
    ],
  ]);
}

edits('what a controller is meant to fill', [
  ["an aggregated ClusterRole's rules", aggregated, 'clusterrole-aggregation-controller', gatherRules, SILENT],
  ["a token Secret's token", tokenSecret, CONTROLLER, addData('token'), SILENT],
  ["a token Secret's ca.crt", tokenSecret, CONTROLLER, addData('ca.crt'), SILENT],
  ['Secret data that was never configured', secret(), 'cert-manager', addData('tls.crt'), SILENT],
]);

const webhooks = {
  type: 'kubernetes_validating_webhook_configuration_v1',
  body: {
    metadata: {name: 'web'},
    webhook: {
      name: 'check.example.com',
      admission_review_versions: ['v1'],
      side_effects: 'None',
      client_config: {url: 'https://127.0.0.1/'},
      namespace_selector: {match_labels: {checked: 'yes'}},
    },
  },
};
const exempt = (object) =>
  (object.webhooks[0].namespaceSelector.matchExpressions = [{key: 'control-plane', operator: 'DoesNotExist'}]);

edits('what the platform adjusts', [
  ["a claim's size, raised", claim(), 'resizer', (object) => (object.spec.resources.requests.storage = '3Gi'), SILENT],
  ["AKS's exemption from a webhook", webhooks, 'admissionsenforcer', exempt, SILENT],
  [
    'the same exemption by another manager',
    webhooks,
    OPERATOR,
    exempt,
    '- webhook.namespace_selector.match_expressions',
  ],
]);

edits('an addition by any manager', [
  [
    "a key of a Service's selector",
    service(),
    OPERATOR,
    (object) => (object.spec.selector.track = 'canary'),
    '- spec.selector.track',
  ],
  [
    'an RBAC rule',
    role(),
    OPERATOR,
    (object) => object.rules.push({apiGroups: [''], resources: ['secrets'], verbs: ['get']}),
    '- rule[1]',
  ],
  [
    'a rule of a ClusterRole that is not aggregated',
    clusterRole({rule: {non_resource_urls: ['/'], verbs: ['get']}}),
    OPERATOR,
    (object) => object.rules.push({apiGroups: [''], resources: ['secrets'], verbs: ['get']}),
    '- rule[1]',
  ],
  [
    'an RBAC subject',
    roleBinding(),
    OPERATOR,
    (object) => object.subjects.push({kind: 'ServiceAccount', name: 'other', namespace: 'default'}),
    '- subject[1]',
  ],
  ['a rule of a network policy', networkPolicy(), OPERATOR, (object) => (object.spec.ingress = [{}]), '- spec.ingress'],
  ['a key of ConfigMap data', configMap(), OPERATOR, addData('extra'), '- data.extra'],
  ['a key of Secret data', secret({data: {key: 'a'}}), OPERATOR, addData('extra'), '- data.extra'],
  ["a key of a token Secret that is not the controller's", tokenSecret, OPERATOR, addData('extra'), '- data.extra'],
]);

/** Additions of which only the writer decides whether they show. */
const ORDINARY_ADDITIONS = [
  ['a label', addLabel('extra'), '- metadata.labels.extra'],
  ['an annotation', addAnnotation('extra'), '- metadata.annotations.extra'],
  ['a variable', addVariable, `- ${CONTAINER}.env`],
  ['a toleration', addToleration, `- ${POD}.toleration`],
  ['an argument', setInPod({priorityClassName: 'high'}), `${POD}.priority_class_name: "high" -> null`],
  ["a pod's annotation", addTemplateAnnotation('a'), 'spec.template.metadata.annotations: {"a":"x"} -> null'],
];
const ordinaryAdditions = (manager, silent) =>
  ORDINARY_ADDITIONS.map(([title, edit, shown]) => [title, app, manager, edit, silent ?? shown]);

edits('an addition by kubectl', [
  ...ordinaryAdditions(KUBECTL),
  ['a label from "kubectl label"', app, 'kubectl-label', addLabel('extra'), '- metadata.labels.extra'],
  ['a label from a server-side apply', app, 'kubectl', addLabel('extra'), '- metadata.labels.extra'],
  [
    'limits, which the server may fill',
    app,
    'kubectl-set',
    setInContainer({resources: {limits: {cpu: '1'}}}),
    `- ${CONTAINER}.resources`,
  ],
  ['the stamp of "rollout restart"', app, 'kubectl-rollout', addTemplateAnnotation(RESTARTED_AT), SILENT],
]);

const withVolume = deployment({pod: {volume: {name: 'cache', empty_dir: {}}}});

edits('what another manager adds to a pod', [
  ['a container', app, OPERATOR, addSidecar, `- ${CONTAINER}[1]`],
  [
    'an init container',
    app,
    OPERATOR,
    setInPod({initContainers: [{name: 'a', image: 'a:1'}]}),
    `- ${POD}.init_container`,
  ],
  ['a volume', app, OPERATOR, addVolume, `- ${POD}.volume`],
  [
    'a mount',
    withVolume,
    OPERATOR,
    setInContainer({volumeMounts: [{name: 'cache', mountPath: '/cache'}]}),
    `- ${CONTAINER}.volume_mount`,
  ],
  [
    "a container's security context",
    app,
    OPERATOR,
    setInContainer({securityContext: {privileged: true}}),
    `- ${CONTAINER}.security_context`,
  ],
  ["the pod's user", app, OPERATOR, setInPod({securityContext: {runAsUser: 0}}), `- ${POD}.security_context`],
  ["the node's network", app, OPERATOR, setInPod({hostNetwork: true}), `${POD}.host_network: true -> false`],
  [
    'a service account',
    app,
    OPERATOR,
    setInPod({serviceAccountName: 'admin'}),
    `${POD}.service_account_name: "admin" -> unknown`,
  ],
]);

edits('any other addition by another manager', ordinaryAdditions(OPERATOR, SILENT));
edits('without managed fields', ordinaryAdditions(OPERATOR), {tracksManagers: false});
edits('with show_foreign_changes', ordinaryAdditions(OPERATOR), {settings: {show_foreign_changes: true}});

test("with show_foreign_changes, admission's additions are still silent", async (t) => {
  await staysSilent(t, await applied(t, app, {admission: addSidecar, settings: {show_foreign_changes: true}}), app);
});

edits(
  'with ignore_labels and ignore_annotations',
  [
    ['a matching label', app, KUBECTL, addLabel('cost-centre'), SILENT],
    ['a matching annotation', app, KUBECTL, addAnnotation('audit-id'), SILENT],
    ['a label that only the annotations match', app, KUBECTL, addLabel('audit-id'), '- metadata.labels.audit-id'],
    ['a matching label that is in state', app, KUBECTL, addLabel('team'), 'metadata.labels.team: "x" -> "a"'],
    [
      'a matching annotation that is in state',
      app,
      KUBECTL,
      addAnnotation('note'),
      'metadata.annotations.note: "x" -> "a"',
    ],
    [
      "a matching annotation of the pod's template",
      app,
      KUBECTL,
      addTemplateAnnotation('audit-id'),
      'spec.template.metadata.annotations: {"audit-id":"x"} -> null',
    ],
  ],
  {settings: {ignore_labels: ['^cost-', '^team$'], ignore_annotations: ['^audit-', '^note$']}},
);

edits('keys under kubernetes.io', [
  ['a label', app, KUBECTL, addLabel('kubernetes.io/os'), SILENT],
  ['an annotation of a subdomain', app, KUBECTL, addAnnotation('deployment.kubernetes.io/revision'), SILENT],
  ['app.kubernetes.io', app, KUBECTL, addLabel('app.kubernetes.io/name'), '- metadata.labels.app.kubernetes.io/name'],
  [
    'service.beta.kubernetes.io',
    app,
    KUBECTL,
    addAnnotation('service.beta.kubernetes.io/internal'),
    '- metadata.annotations.service.beta.kubernetes.io/internal',
  ],
  [
    'a key that is in state',
    configMap({metadata: {labels: {'kubernetes.io/os': 'linux'}}}),
    KUBECTL,
    addLabel('kubernetes.io/os'),
    'metadata.labels.kubernetes.io/os: "x" -> "linux"',
  ],
]);

const finalized = configMap({metadata: {finalizers: ['example.com/ours']}});

for (const [group, options] of [
  ['never configured', {}],
  ['never configured, with show_foreign_changes', {settings: {show_foreign_changes: true}}],
  ['never configured, without managed fields', {tracksManagers: false}],
]) {
  edits(
    group,
    [
      ['a finalizer', configMap(), KUBECTL, addFinalizer, SILENT],
      ['a finalizer beside a configured one', finalized, OPERATOR, addFinalizer, SILENT],
      ['an owner reference', configMap(), KUBECTL, addOwner, SILENT],
    ],
    options,
  );
}

test('write-only data is never read', async (t) => {
  const configuration = secret({data_wo: {password: 'made-up'}, data_wo_revision: 1});
  const it = await applied(t, configuration);
  t.deepEqual(it.server.object.data, {password: btoa('made-up')});
  it.server.edit(KUBECTL, (object) => (object.data = {password: btoa('rotated'), extra: btoa('added')}));
  await staysSilent(t, it, configuration);
  t.like(it.state, {data_wo: null});
  t.notRegex(JSON.stringify(it.state), /password|extra/);
});

test('a data source reads everything', async (t) => {
  const it = await applied(t, configMap(), {settings: {ignore_labels: ['^cost-']}});
  for (const key of ['cost-centre', 'kubernetes.io/os', 'extra']) it.server.edit(OPERATOR, addLabel(key));
  const {metadata} = await it.readDataSource('kubernetes_config_map_v1', {metadata: {name: 'web'}});
  t.deepEqual(metadata[0].labels, {'cost-centre': 'x', 'kubernetes.io/os': 'x', extra: 'x'});
});

test("admission's work is remembered without the values", async (t) => {
  const admission = (object) => (object.data = {mode: 'rewritten-value', added: 'added-value'});
  const it = await applied(t, configMap(), {admission});
  t.regex(it.privateText, /mode.*added|added.*mode/);
  t.notRegex(it.privateText, /slow|-value/);
});

test('a webhook that rewrites Secret data causes a diff in every plan', async (t) => {
  const configuration = secret({data: {key: 'a'}});
  const it = await applied(t, configuration, {admission: addData('key')});
  t.regex(it.warnings[0].detail, /Plans will go on showing the difference/);
  t.deepEqual((await it.apply(configuration)).changes, ['data.key: "x" -> "a"']);
  t.deepEqual((await it.plan(configuration)).changes, ['data.key: "x" -> "a"']);
});

// What an argument means

const specOf = (object) => object.spec;

for (const [title, configuration, part, field, sent] of [
  ['nothing', app, podOf, 'priorityClassName', undefined],
  ['nothing, where there is a default', app, podOf, 'automountServiceAccountToken', true],
  ['replicas = 0', deployment({spec: {replicas: '0'}}), specOf, 'replicas', 0],
  [
    'a grace period of 0',
    deployment({pod: {termination_grace_period_seconds: 0}}),
    podOf,
    'terminationGracePeriodSeconds',
    0,
  ],
  ['false', deployment({pod: {automount_service_account_token: false}}), podOf, 'automountServiceAccountToken', false],
  ['storage_class_name = ""', claim({spec: {storage_class_name: ''}}), specOf, 'storageClassName', ''],
  ['replicas = ""', deployment({spec: {replicas: ''}}), specOf, 'replicas', undefined],
  ['priority_class_name = ""', deployment({pod: {priority_class_name: ''}}), podOf, 'priorityClassName', undefined],
  [
    'node_port = 0',
    service({spec: {type: 'NodePort', port: {port: 80, node_port: 0}}}),
    (object) => object.spec.ports[0],
    'nodePort',
    undefined,
  ],
]) {
  test(`for ${title} the cluster gets ${JSON.stringify(sent) ?? 'nothing'}`, async (t) => {
    const it = await applied(t, configuration);
    t.is(part(it.server.lastBody)[field], sent);
    t.deepEqual((await it.plan(configuration)).changes, []);
  });
}

test('a default is never added to an existing object', async (t) => {
  const it = await Lifecycle.start(t);
  await it.createAs('helm', app);
  it.server.edit('helm', (object) => delete podOf(object).automountServiceAccountToken);
  await it.import();
  await staysSilent(t, it, app);
});

test('another spelling is no change, in the cluster or in the configuration', async (t) => {
  const limited = (cpu, memory) => deployment({container: {resources: {limits: {cpu, memory}}}});
  const it = await applied(t, limited('0.5', '1Gi'));
  t.is(containerOf(it.server.object).resources.limits.cpu, '500m');
  t.deepEqual(it.warnings, []);
  t.deepEqual((await it.plan(limited('0.5', '1Gi'))).changes, []);
  t.deepEqual((await it.plan(limited('500m', '1024Mi'))).changes, []);
  t.deepEqual((await it.plan(limited('501m', '1Gi'))).changes, [`${CONTAINER}.resources.limits.cpu: "0.5" -> "501m"`]);
});

for (const [title, more] of [
  ['an argument', {pod: {priority_class_name: 'high'}}],
  ['a block', {container: {liveness_probe: {exec: {command: ['true']}}}}],
  ['an argument that the server then fills', {container: {image_pull_policy: 'Always'}}],
  ['a block that the server then fills', {spec: {strategy: {type: 'Recreate'}}}],
]) {
  test(`deleting ${title} leaves the object as if it had never been set`, async (t) => {
    const [it, fresh] = [await applied(t, deployment(more)), await applied(t, deployment())];
    t.notDeepEqual(it.server.content, fresh.server.content);
    await it.apply(deployment());
    t.deepEqual(it.server.content, fresh.server.content);
  });
}

for (const [name, configured, without] of [
  ['replicas', deployment({spec: {replicas: '3'}}), deployment()],
  ['cluster_ip', service({spec: {cluster_ip: '10.0.0.99'}}), service()],
  [
    'node_port',
    service({spec: {type: 'NodePort', port: {port: 80, node_port: 30080}}}),
    service({spec: {type: 'NodePort'}}),
  ],
  ['ip_family_policy', service({spec: {ip_family_policy: 'PreferDualStack'}}), service()],
  ['volume_name', claim({spec: {volume_name: 'disk'}}), claim()],
  ['storage_class_name', claim({spec: {storage_class_name: 'fast'}}), claim()],
  ['volume_attributes_class_name', volume({spec: {volume_attributes_class_name: 'fast'}}), volume()],
]) {
  test(`deleting ${name} keeps its live value`, async (t) => staysSilent(t, await applied(t, configured), without));
}

edits('replicas that are not configured', [
  ['an autoscaler', app, CONTROLLER, (object) => (object.spec.replicas = 7), SILENT],
  ['"kubectl scale"', app, 'kubectl', (object) => (object.spec.replicas = 7), SILENT],
]);

test('a selector is written whole', async (t) => {
  const it = await applied(t, service(), {admission: (object) => (object.spec.selector.tenant = 'a')});
  it.server.admission = undefined;
  await it.apply(service({spec: {selector: {app: 'next'}}}));
  t.deepEqual(it.server.object.spec.selector, {app: 'next'});
});

test("a pod's node_selector is a plain map, to which admission may add", async (t) => {
  const onDisk = (disk) => deployment({pod: {node_selector: {disk}}});
  const it = await applied(t, onDisk('ssd'), {admission: (object) => (podOf(object).nodeSelector.pool = 'a')});
  it.server.admission = undefined;
  t.deepEqual((await it.plan(onDisk('ssd'))).changes, []);
  await it.apply(onDisk('hdd'));
  t.deepEqual(podOf(it.server.object).nodeSelector, {disk: 'hdd', pool: 'a'});
});

// After an import or a switch

/** Each takes over an object that was made from `configuration`, after `meanwhile` has happened to it. */
const ADOPTIONS = {
  async 'an import'(it, configuration, meanwhile) {
    await it.createAs('helm', configuration);
    meanwhile?.();
    await it.import();
  },
  async 'a switch'(it, configuration, meanwhile) {
    await it.createAs('HashiCorp', configuration);
    meanwhile?.();
    await it.switchFromIncumbent(configuration);
  },
};

for (const [adoption, adopt] of Object.entries(ADOPTIONS)) {
  const limited = deployment({container: {resources: {limits: {cpu: '1'}}}});

  test(`after ${adoption}, limits that the configuration lacks stay, and a warning names them`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, limited);
    const {changes, warnings} = await it.plan(deployment());
    t.deepEqual(changes, []);
    t.like(warnings, [
      {summary: 'A value is in the cluster but not in the configuration', path: `${CONTAINER}.resources.limits`},
    ]);
    t.deepEqual((await it.plan(limited)).warnings, [], 'adding them to the configuration ends the warning');
    it.server.edit(KUBECTL, setInContainer({resources: {}}));
    t.like(await it.plan(deployment()), {changes: [], warnings: []}, 'so does removing them from the object');
  });

  test(`after ${adoption}, only an apply that changes the object records what is configured`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, limited);
    await it.apply(limited);
    t.deepEqual((await it.plan(deployment())).changes, []);
    await it.apply(labelled(deployment, {container: {resources: {limits: {cpu: '1'}}}}));
    await it.apply(labelled(deployment));
    t.deepEqual(containerOf(it.server.object).resources, {});
  });

  for (const [title, configuration, admission, manager, edit] of [
    ["admission's container", app, addSidecar],
    ["admission's toleration", app, addToleration],
    ["admission's requests", app, setInContainer({resources: {requests: {cpu: '250m'}}})],
    ["a controller's annotation", app, undefined, OPERATOR, addAnnotation('extra')],
    ["admission's variable", app, addVariable],
    ["a controller's toleration", app, undefined, OPERATOR, addToleration],
    ["a controller's finalizer", app, undefined, OPERATOR, addFinalizer],
    ['aggregated rules', aggregated, undefined, 'clusterrole-aggregation-controller', gatherRules],
    ["a pod's node", pod(), undefined, 'kube-scheduler', (object) => (object.spec.nodeName = 'node-1')],
  ]) {
    test(`after ${adoption}, ${title} stays`, async (t) => {
      const it = await Lifecycle.start(t);
      it.server.admission = admission;
      await adopt(it, configuration, () => edit && it.server.edit(manager, edit));
      it.server.admission = undefined;
      await staysSilent(t, it, configuration);
    });
  }

  // The page says that it stays, but whatever a manager added inside a container is planned for removal.
  test(`after ${adoption}, a controller's variable stays`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, app, () => it.server.edit(OPERATOR, addVariable));
    await staysSilent(t, it, app);
  });

  test(`after ${adoption}, a container that another manager added shows`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, app, () => it.server.edit(OPERATOR, addSidecar));
    t.true((await it.plan(app)).changes.includes(`- ${CONTAINER}[1]`));
  });

  test(`after ${adoption}, a controller's variable is no change when the configuration has it too`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, deployment(), () => it.server.edit(OPERATOR, addVariable));
    await staysSilent(t, it, deployment({container: {env: {name: 'DEBUG', value: '1'}}}));
  });

  test(`after ${adoption}, what the author wrote and the configuration lacks is removed`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, deployment({container: {env: {name: 'DEBUG', value: '1'}}}));
    await it.apply(deployment());
    t.is(containerOf(it.server.object).env, undefined);
  });

  test(`after ${adoption}, timeouts take effect with the next real change`, async (t) => {
    const it = await Lifecycle.start(t);
    await adopt(it, deployment());
    const timeouts = {delete: '1m'};
    t.deepEqual((await it.apply(deployment({timeouts}))).changes, []);
    t.is(it.state.timeouts, null);
    await it.apply(labelled(deployment, {timeouts}));
    t.like(it.state, {timeouts});
  });

  test(`after ${adoption}, a value that admission rewrote shows once`, async (t) => {
    const it = await Lifecycle.start(t);
    it.server.admission = mirrorImage;
    await adopt(it, app);
    t.true((await it.apply(app)).changes.includes(`${CONTAINER}.image: "mirror/app:1" -> "app:1"`));
    t.deepEqual((await it.plan(app)).changes, []);
  });
}

test('after an import, wait_for_rollout takes effect with the next real change', async (t) => {
  const it = await Lifecycle.start(t);
  await ADOPTIONS['an import'](it, deployment());
  t.deepEqual((await it.apply(deployment())).changes, []);
  t.is(it.state.wait_for_rollout, null);
  await it.apply(labelled(deployment));
  t.is(it.state.wait_for_rollout, false);
});

test('a second refresh changes nothing', async (t) => {
  const change = fc.constantFrom(
    ...ORDINARY_ADDITIONS.map(([, edit]) => edit),
    ...[
      addSidecar,
      addVolume,
      addFinalizer,
      addOwner,
      mirrorImage,
      addLabel('team'),
      addTemplateAnnotation(RESTARTED_AT),
    ],
    setInContainer({resources: {limits: {cpu: '2'}}}),
    setInContainer({imagePullPolicy: 'Always'}),
    setInPod({securityContext: {runAsUser: 0}}),
    (object) => delete object.metadata.annotations,
    (object) => podOf(object).containers.reverse(),
  );
  const history = fc.record({
    start: fc.constantFrom((it) => it.apply(app), ...Object.values(ADOPTIONS)),
    admission: fc.option(fc.constantFrom(addSidecar, addToleration, mirrorImage), {nil: undefined}),
    showForeign: fc.boolean(),
    changes: fc.array(fc.tuple(fc.constantFrom(KUBECTL, OPERATOR, CONTROLLER), change), {minLength: 1, maxLength: 5}),
  });
  const property = fc.asyncProperty(history, async ({start, admission, showForeign, changes}) => {
    const it = await Lifecycle.start(t, {show_foreign_changes: showForeign});
    it.server.admission = admission;
    await start(it, app);
    for (const [manager, edit] of changes) it.server.edit(manager, edit);
    await it.refresh();
    const first = [it.state, it.privateText];
    await it.refresh();
    assert.deepEqual([it.state, it.privateText], first);
  });
  await t.notThrowsAsync(fc.assert(property, {seed: 11, numRuns: 60}));
});
