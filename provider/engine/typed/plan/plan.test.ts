import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {Lifecycle, UNKNOWN} from '../lifecycle.test-support.ts';
import {
  autoscaler,
  claim,
  clusterRole,
  configMap,
  containerOf,
  deployment,
  ingress,
  job,
  limitRange,
  pod,
  podOf,
  replicationController,
  secret,
  service,
  statefulSet,
  volume,
} from '../testing/configurations.test-support.ts';

const POD = 'spec.template.spec';
const CONTAINER = `${POD}.container`;

// The ways to a prior state. Each may be followed by steps.
const history =
  (start) =>
  (configuration, ...steps) =>
  async (it) => {
    await start(it, configuration);
    for (const step of steps) await step(it, configuration);
  };
const applied = history((it, configuration) => it.apply(configuration));
const madeBy = (manager) => history((it, configuration) => it.createAs(manager, configuration));
const edit = (manager, change) => (it) => it.server.edit(manager, change);
const imported = (configuration, ...steps) => madeBy('helm')(configuration, ...steps, (it) => it.import());
/** `spell` puts into the state what hashicorp/kubernetes stores for things that are not set. */
const switched = (configuration, spell) =>
  madeBy('HashiCorp')(configuration, async (it) => {
    await it.switchFromIncumbent(configuration);
    spell(it.state);
  });
const podIn = (state) => state.spec[0].template[0].spec[0];

const inPod = (pod) => deployment({pod});
const inContainer = (container) => deployment({container});
const inSpec = (spec) => deployment({spec});
const limits = (values) => inContainer({resources: {limits: values}});
const finalizers = (...names) => configMap({metadata: {finalizers: names}});
const variables = (...pairs) => inContainer({env: pairs.map(([name, value]) => ({name, value}))});
const ports = (...port) => service({spec: {type: 'NodePort', port}});

/** Each row is a title, a history, the next configuration, the plan's changes, and the paths that it warns of. */
function plans(group, rows) {
  for (const [title, prepare, configuration, changes, warned = []] of rows) {
    test(`${group}: ${title}`, async (t) => {
      const it = await Lifecycle.start(t);
      await prepare(it);
      const plan = await it.plan(configuration);
      // An import cannot know these, so they come with whichever change is first.
      const ofObject = plan.changes.filter((line) => plan.changes.length === 1 || !/^wait_\w+: null/.test(line));
      t.deepEqual(
        {changes: ofObject, warned: plan.warnings.map(({path}) => path), replace: plan.replace},
        {changes, warned, replace: []},
      );
      if (hasUnknown(configuration.body)) return;
      await it.apply(configuration);
      t.deepEqual((await it.plan(configuration)).changes, [], 'one apply settles it');
    });
  }
}

const hasUnknown = (value) =>
  value === UNKNOWN || (typeof value === 'object' && Object.values(value ?? {}).some(hasUnknown));

for (const [title, name, planned] of [
  ['its declared default', 'dns_policy', 'ClusterFirst'],
  ['unknown, where the server fills it', 'scheduler_name', UNKNOWN],
  ['null otherwise', 'priority_class_name', null],
]) {
  test(`an unset argument of a new object is ${title}`, async (t) => {
    const it = await Lifecycle.start(t);
    t.is(podIn((await it.plan(deployment())).state)[name], planned);
  });
}

test('an unset argument of a new item in an existing object is planned as in a new object', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(ports({name: 'a', port: 80}));
  const {state} = await it.plan(ports({name: 'b', port: 81}, {name: 'a', port: 80}));
  const [added, existing] = state.spec[0].port;
  t.is(added.node_port, UNKNOWN);
  t.like(added, {protocol: 'TCP', app_protocol: null});
  t.is(existing.node_port, 31000);
});

plans('an unset argument', [
  [
    'leaves',
    applied(inPod({priority_class_name: 'high'})),
    deployment(),
    [`${POD}.priority_class_name: "high" -> null`],
  ],
  [
    'leaves when written as ""',
    applied(inPod({subdomain: 'a'})),
    inPod({subdomain: ''}),
    [`${POD}.subdomain: "a" -> ""`],
  ],
  ['leaves as a list', applied(inContainer({args: ['-v']})), deployment(), [`${CONTAINER}.args: ["-v"] -> null`]],
  [
    'leaves as an empty list',
    applied(inContainer({args: ['-v']})),
    inContainer({args: []}),
    [`${CONTAINER}.args: ["-v"] -> []`],
  ],
  ['leaves as a map', applied(configMap()), configMap({data: null}), ['data: {"mode":"slow"} -> null']],
  ['leaves as a map of nulls', applied(configMap()), configMap({data: {mode: null}}), ['data.mode: "slow" -> null']],
  [
    'leaves as a null key',
    applied(configMap({data: {a: '1', b: '2'}})),
    configMap({data: {a: '1', b: null}}),
    ['- data.b'],
  ],
  [
    'returns to its default',
    applied(inPod({dns_policy: 'Default'})),
    deployment(),
    [`${POD}.dns_policy: "Default" -> "ClusterFirst"`],
  ],
  ['is no change if it stated the default', applied(inPod({dns_policy: 'ClusterFirst'})), deployment(), []],
  [
    'is no change if it stated what its absence means',
    applied(inContainer({security_context: {proc_mount: 'Default'}})),
    inContainer({security_context: {}}),
    [],
  ],
  ['is no change if it was an empty list', applied(inContainer({args: []})), deployment(), []],
  ['is no change if it was an empty map', applied(inPod({node_selector: {}})), deployment(), []],
  ['keeps an allocated value', applied(inSpec({replicas: '3'})), deployment(), []],
  ['keeps an allocated value when written as 0', applied(ports({port: 80})), ports({port: 80, node_port: 0}), []],
  [
    'is allocated anew when another change calls for that',
    applied(service()),
    service({spec: {type: 'NodePort'}}),
    [
      'spec.type: "ClusterIP" -> "NodePort"',
      'spec.port.node_port: 0 -> unknown',
      'spec.external_traffic_policy: "" -> unknown',
    ],
  ],
  [
    "keeps another manager's value after an import",
    imported(
      deployment(),
      edit('operator', (object) => (podOf(object).priorityClassName = 'high')),
    ),
    deployment(),
    [],
  ],
  [
    "leaves once the configuration has taken another manager's value over",
    async (it) => {
      await imported(
        deployment(),
        edit('operator', (object) => (podOf(object).priorityClassName = 'high')),
      )(it);
      await it.apply(inPod({priority_class_name: 'low'}));
    },
    deployment(),
    [`${POD}.priority_class_name: "low" -> null`],
  ],
  [
    "keeps another manager's keys in a map",
    imported(
      configMap({metadata: {labels: {ours: 'a'}}}),
      edit('operator', (object) => (object.metadata.labels.theirs = 'b')),
    ),
    configMap(),
    ['- metadata.labels.ours'],
  ],
  ['keeps what the server copied from elsewhere', imported(replicationController()), replicationController(), []],
  [
    'leaves if it is not what the server would copy',
    imported(replicationController({metadata: {labels: {team: 'a'}}})),
    replicationController(),
    ['metadata.labels: {"team":"a"} -> null'],
  ],
  [
    'takes its own finalizer away',
    applied(finalizers('a.io/ours')),
    configMap(),
    ['metadata.finalizers: ["a.io/ours"] -> null'],
  ],
  ['keeps a finalizer that was imported', imported(finalizers('a.io/hold')), configMap(), []],
  [
    'takes only its own finalizer away',
    async (it) => {
      await imported(finalizers('a.io/hold'))(it);
      await it.apply(finalizers('a.io/ours'));
    },
    configMap(),
    ['metadata.finalizers: ["a.io/ours","a.io/hold"] -> ["a.io/hold"]'],
  ],
]);

// Today this plans an update from null to [], which writes nothing.
test('an empty list in place of none is no change', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(deployment());
  t.deepEqual((await it.plan(inContainer({args: []}))).changes, []);
});

plans('an unset argument that the server fills', [
  [
    'stays if it stated what a create sends',
    applied(statefulSet({spec: {revision_history_limit: 0}})),
    statefulSet(),
    [],
  ],
  ['stays if it was never configured', applied(deployment()), deployment(), []],
  [
    'is filled anew if it was configured',
    applied(inContainer({image_pull_policy: 'Always'})),
    deployment(),
    [`${CONTAINER}.image_pull_policy: "Always" -> unknown`],
  ],
  [
    'is filled anew after a hand edit',
    applied(
      deployment(),
      edit('kubectl-edit', (object) => (containerOf(object).imagePullPolicy = 'Always')),
    ),
    deployment(),
    [`${CONTAINER}.image_pull_policy: "Always" -> unknown`],
  ],
  [
    'stays after a hand edit that was undone',
    applied(
      deployment(),
      edit('kubectl-edit', (object) => (containerOf(object).imagePullPolicy = 'Always')),
      (it) => it.refresh(),
      edit('kubectl-edit', (object) => (containerOf(object).imagePullPolicy = 'IfNotPresent')),
    ),
    deployment(),
    [],
  ],
  [
    'leaves if it was configured in an item whose key has since changed',
    applied(ports({port: 80, target_port: '8080'}), (it) => it.apply(ports({port: 81, target_port: '8080'}))),
    ports({port: 81}),
    ['spec.port.target_port: "8080" -> unknown'],
  ],
  ['stays after an import', imported(inContainer({image_pull_policy: 'Always'})), deployment(), []],
  [
    'stays after an import, with a warning if the server cannot have set it',
    imported(inPod({hostname: 'a'})),
    deployment(),
    [],
    [`${POD}.hostname`],
  ],
  [
    'leaves as a map that was configured',
    applied(limits({cpu: '1'})),
    inContainer({resources: {}}),
    [`${CONTAINER}.resources.limits: {"cpu":"1"} -> unknown`],
  ],
  [
    'leaves after an import when written as an empty map',
    imported(limits({cpu: '1'})),
    limits({}),
    [`- ${CONTAINER}.resources.limits.cpu`],
  ],
  ["keeps a Secret's data after an import", imported(secret({data: {a: '1'}})), secret(), []],
  [
    "empties a Secret's data after an import when written as an empty map",
    imported(secret({data: {a: '1'}})),
    secret({data: {}}),
    ['- data.a'],
  ],
  [
    'stays without a warning where removing it would replace the object',
    imported(pod({container: {resources: {limits: {cpu: '1'}}}})),
    pod({container: {resources: {limits: {}}}}),
    [],
  ],
]);

const nonRoot = (value) => inContainer({security_context: {run_as_non_root: value}});
const withoutToken = edit('kubectl-edit', (object) => delete podOf(object).automountServiceAccountToken);

const allocating = (allocates) => service({spec: {type: 'LoadBalancer', allocate_load_balancer_node_ports: allocates}});
const memory = {memory: '1Gi'};

plans("another manager's entry in a map that the server may fill", [
  [
    'stays when the configuration sets the map',
    applied(
      deployment(),
      edit('autoscaler', (object) => (containerOf(object).resources = {limits: memory})),
    ),
    limits({cpu: '1'}),
    [`+ ${CONTAINER}.resources.limits.cpu`],
  ],
]);

const requesting = pod({container: {resources: {requests: {cpu: '1'}, limits: memory}}});
const copiedRequest = edit('helm', ({spec}) => (spec.containers[0].resources.requests.memory = '1Gi'));
const owned = (uid) => configMap({metadata: {owner_references: {api_version: 'v1', kind: 'Pod', name: 'web', uid}}});
const referred = edit('controller', ({metadata}) => {
  metadata.ownerReferences = [{apiVersion: 'v1', kind: 'Pod', name: 'web', uid: 'one'}];
});

plans('after an import', [
  [
    "another's owner reference that the configuration took over can be edited",
    async (it) => {
      await imported(configMap(), referred)(it);
      await it.apply(owned('one'));
    },
    owned('two'),
    ['metadata.owner_references.uid: "one" -> "two"'],
  ],
  [
    'a finalizer that nobody owned and that the configuration took over can be dropped',
    async (it) => {
      await madeBy('helm')(configMap())(it);
      it.server.object.metadata.finalizers = ['a.io/hold'];
      await it.import();
      await it.apply(finalizers('a.io/hold'));
    },
    configMap(),
    ['metadata.finalizers: ["a.io/hold"] -> null'],
  ],
  ["a pod's request that the server copied from its limit stays", imported(requesting, copiedRequest), requesting, []],
]);

test("an autoscaler's CPU target is unknown while its metrics are", async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(autoscaler());
  const {changes} = await it.plan(autoscaler({spec: {metric: UNKNOWN, target_cpu_utilization_percentage: 50}}));
  t.regex(changes.join('\n'), /target_cpu_utilization_percentage: \w+ -> unknown/);
});

plans("a default that the server copied from a container's other amounts", [
  [
    'follows its source',
    applied(limitRange({default: {memory: '2048Mi'}})),
    limitRange({default: memory}),
    ['spec.limit.default.memory: "2048Mi" -> "1Gi"', 'spec.limit.default_request.memory: "2048Mi" -> "1Gi"'],
  ],
  [
    'goes with its source',
    applied(limitRange({max: {...memory, cpu: '1'}})),
    limitRange({max: memory}),
    ['- spec.limit.max.cpu', '- spec.limit.default.cpu', '- spec.limit.default_request.cpu'],
  ],
  [
    'is unknown with its source',
    applied(limitRange({default: memory})),
    limitRange({default: {memory: UNKNOWN}}),
    ['spec.limit.default.memory: "1Gi" -> unknown', 'spec.limit.default_request: {"memory":"1Gi"} -> unknown'],
  ],
  [
    'is told from an amount that someone chose',
    imported(limitRange({default: {memory: '2Gi'}, default_request: {memory: '512Mi'}})),
    limitRange({default: memory}),
    ['spec.limit.default.memory: "2Gi" -> "1Gi"'],
  ],
]);

test('a copied default that state does not show follows its source too', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(limitRange({default: {cpu: '1'}, max: {memory: '2Gi'}}));
  await it.apply(limitRange({default: {cpu: '1'}, max: memory}));
  const amounts = {cpu: '1', ...memory};
  t.like(it.server.object.spec.limits[0], {default: amounts, defaultRequest: amounts});
});

plans('an empty argument that the server fills', [
  [
    'is unknown once its source is set',
    applied(limitRange()),
    limitRange({default: memory}),
    ['spec.limit.default: null -> {"memory":"1Gi"}', 'spec.limit.default_request: null -> unknown'],
  ],
  [
    "is unknown once its source's source is set",
    applied(limitRange()),
    limitRange({max: memory}),
    [
      'spec.limit.max: null -> {"memory":"1Gi"}',
      'spec.limit.default: null -> unknown',
      'spec.limit.default_request: null -> unknown',
    ],
  ],
  [
    'stays empty where the server derives nothing',
    applied(limitRange({type: 'Pod'})),
    limitRange({type: 'Pod', max: memory}),
    ['spec.limit.max: null -> {"memory":"1Gi"}'],
  ],
  [
    'is unknown once node ports are allocated',
    applied(allocating(false)),
    allocating(true),
    ['spec.port.node_port: 0 -> unknown', 'spec.allocate_load_balancer_node_ports: false -> true'],
  ],
  [
    'is unknown once a load balancer without node ports becomes a NodePort',
    applied(allocating(false)),
    service({spec: {type: 'NodePort'}}),
    [
      'spec.type: "LoadBalancer" -> "NodePort"',
      'spec.port.node_port: 0 -> unknown',
      'spec.health_check_node_port: 0 -> unknown',
      'spec.allocate_load_balancer_node_ports: false -> true',
      'status: [] -> unknown',
    ],
  ],
  [
    'is no change by itself, where a webhook switches allocation off',
    async (it) => {
      it.server.admission = ({spec}) => {
        spec.allocateLoadBalancerNodePorts = false;
        delete spec.ports[0].nodePort;
      };
      await it.apply(allocating(true));
    },
    allocating(true),
    [],
  ],
  [
    'keeps a node port from before allocation was switched off',
    applied(allocating(true), (it) => it.apply(allocating(false))),
    allocating(true),
    ['spec.allocate_load_balancer_node_ports: false -> true'],
  ],
]);

plans('a zero', [
  [
    'is a change where it has a meaning',
    applied(nonRoot(null)),
    nonRoot(false),
    [`${CONTAINER}.security_context.run_as_non_root: null -> false`],
  ],
  [
    'leaves if it was configured',
    applied(nonRoot(false)),
    nonRoot(null),
    [`${CONTAINER}.security_context.run_as_non_root: false -> null`],
  ],
  [
    'gives way to the default if it was configured',
    applied(inPod({termination_grace_period_seconds: 0})),
    deployment(),
    [`${POD}.termination_grace_period_seconds: 0 -> 30`],
  ],
  [
    'gives way to the default if a person set it',
    applied(
      deployment(),
      edit('kubectl-edit', (object) => (podOf(object).automountServiceAccountToken = false)),
    ),
    deployment(),
    [`${POD}.automount_service_account_token: false -> true`],
  ],
  [
    'stays after an import, with a warning that it is not the default',
    imported(inPod({automount_service_account_token: false})),
    deployment(),
    [],
    [`${POD}.automount_service_account_token`],
  ],
  ['stays after an import where there is no default', imported(nonRoot(false)), nonRoot(null), []],
  [
    'is no change where it has no meaning',
    applied(deployment()),
    inPod({subdomain: '', active_deadline_seconds: null}),
    [],
  ],
  ['is no change to drop where it has no meaning', applied(inPod({subdomain: ''})), deployment(), []],
  [
    'stays as hashicorp/kubernetes stored it',
    switched(deployment(), (state) => {
      Object.assign(podIn(state), {subdomain: '', active_deadline_seconds: 0, node_selector: {}});
      Object.assign(podIn(state).container[0], {args: [], working_dir: ''});
    }),
    deployment(),
    [],
  ],
]);

plans('a default that the object lacks', [
  ['is not added after an import', imported(deployment(), withoutToken), deployment(), []],
  [
    'returns if a person removed it',
    applied(deployment(), withoutToken),
    deployment(),
    [`${POD}.automount_service_account_token: null -> true`],
  ],
]);

const noClass = claim({spec: {storage_class_name: ''}});

plans('a zero that hashicorp/kubernetes did not send', [
  ['stays once it was sent', applied(noClass), noClass, []],
  ['never changes an imported object', imported(claim({spec: {storage_class_name: 'standard'}})), noClass, []],
  ['never changes an object that we made', applied(claim({spec: {storage_class_name: 'standard'}})), noClass, []],
]);

test('a zero that hashicorp/kubernetes did not send is planned for a new object, with a warning', async (t) => {
  const {state, warnings} = await (await Lifecycle.start(t)).plan(noClass);
  t.is(state.spec[0].storage_class_name, '');
  t.like(warnings, [{summary: 'An empty value is sent as it is', path: 'spec.storage_class_name'}]);
});

const recreate = inSpec({strategy: {type: 'Recreate'}});
const pullSecret = inPod({image_pull_secrets: {name: 'registry'}});
const asUser = inPod({security_context: {run_as_user: '1000'}});
const aggregated = clusterRole({aggregation_rule: {cluster_role_selectors: {match_labels: {to: 'web'}}}});
const gathered = edit(
  'clusterrole-aggregation-controller',
  (object) => (object.rules = [{nonResourceURLs: ['/'], verbs: ['get']}]),
);
const refreshed = (it) => it.refresh();

plans('an unset block', [
  [
    'leaves',
    applied(inContainer({liveness_probe: {exec: {command: ['true']}}})),
    deployment(),
    [`- ${CONTAINER}.liveness_probe`],
  ],
  [
    'leaves though it is empty, where its presence has a meaning',
    applied(inContainer({security_context: {}})),
    deployment(),
    [`- ${CONTAINER}.security_context`],
  ],
  ['leaves a list', applied(variables(['A', '1'], ['B', '2'])), variables(['A', '1']), [`- ${CONTAINER}.env[1]`]],
  ['leaves as the last of a list', applied(variables(['A', '1'])), deployment(), [`- ${CONTAINER}.env`]],
  ['stays if it is an allocation', applied(volume({spec: {claim_ref: {name: 'data'}}})), volume(), []],
  [
    'stays after an import if another manager wrote it',
    imported(
      deployment(),
      edit('operator', (object) => (podOf(object).dnsConfig = {nameservers: ['10.0.0.2']})),
    ),
    deployment(),
    [],
  ],
  [
    'stays in a list after an import if another manager wrote it',
    imported(
      service(),
      edit('operator', (object) => object.spec.ports.unshift({port: 9090, protocol: 'TCP'})),
    ),
    service({spec: {port: {port: 80, target_port: '8080'}}}),
    ['spec.port[1].target_port: "80" -> "8080"'],
  ],
  ['stays if a controller fills it', applied(aggregated, gathered), aggregated, []],
  [
    'leaves with the rule by which a controller filled it',
    applied(aggregated, gathered, refreshed),
    clusterRole(),
    ['- rule', '- aggregation_rule'],
  ],
  [
    'leaves if a sibling rules it out',
    applied(deployment()),
    recreate,
    ['spec.strategy.type: "RollingUpdate" -> "Recreate"', '- spec.strategy.rolling_update'],
  ],
]);

plans('an unset block that the server fills', [
  ['stays if it was never configured', applied(autoscaler()), autoscaler(), []],
  ['stays after an import if it holds the defaults', imported(deployment()), deployment(), []],
  ['leaves if it was configured', applied(recreate), deployment(), ['- spec.strategy']],
  ['leaves as a list that was configured', applied(pullSecret), deployment(), [`- ${POD}.image_pull_secrets`]],
  [
    'leaves after a hand edit',
    applied(
      deployment(),
      edit('kubectl-edit', (object) => (object.spec.strategy.rollingUpdate.maxSurge = 3)),
    ),
    deployment(),
    ['- spec.strategy'],
  ],
  [
    'stays after an import, with a warning if it is not the default',
    imported(recreate),
    deployment(),
    [],
    ['spec.strategy'],
  ],
  [
    'stays as a list after an import, with a warning',
    imported(pullSecret),
    deployment(),
    [],
    [`${POD}.image_pull_secrets`],
  ],
  [
    'is filled anew when another argument stands for it',
    applied(autoscaler()),
    autoscaler({spec: {target_cpu_utilization_percentage: 50}}),
    ['- spec.metric', 'spec.target_cpu_utilization_percentage: 80 -> 50'],
  ],
]);

plans('a block that means nothing when empty', [
  ['leaves with its content', applied(asUser), deployment(), [`- ${POD}.security_context`]],
  ['is no change to add', applied(deployment()), inPod({security_context: {}}), []],
  ['is no change to drop', applied(inPod({security_context: {}})), deployment(), []],
  [
    "stays for admission's part of it",
    async (it) => {
      it.server.admission = (object) => (podOf(object).securityContext.fsGroup = 2000);
      await imported(asUser)(it);
    },
    deployment(),
    [`${POD}.security_context.run_as_user: "1000" -> null`],
  ],
  [
    'is unknown while its content is',
    applied(deployment()),
    inPod({security_context: {run_as_user: UNKNOWN}}),
    [`${POD}.security_context: [] -> unknown`],
  ],
]);

const twoPorts = ports({name: 'a', port: 80}, {name: 'b', port: 81});

plans('an unknown', [
  [
    'argument is unknown',
    applied(deployment()),
    inContainer({image: UNKNOWN}),
    [`${CONTAINER}.image: "app:1" -> unknown`],
  ],
  [
    'value in a map leaves the other keys known',
    applied(limits({cpu: '0.5', memory: '1Gi'})),
    limits({cpu: '500m', memory: UNKNOWN}),
    [`${CONTAINER}.resources.limits.memory: "1Gi" -> unknown`],
  ],
  [
    'number of blocks is unknown',
    applied(deployment()),
    inContainer({env: UNKNOWN}),
    [`${CONTAINER}.env: [] -> unknown`],
  ],
  [
    'key of a list item makes unknown only what depends on which item it is',
    applied(twoPorts),
    ports({name: 'a', port: 80}, {name: 'b', port: UNKNOWN}),
    [
      'spec.port[1].port: 81 -> unknown',
      'spec.port[1].target_port: "81" -> unknown',
      'spec.port[1].node_port: 31001 -> unknown',
    ],
  ],
  [
    'key of a list item leaves unknown a block that the server may fill',
    applied(deployment()),
    inContainer({name: UNKNOWN, image_pull_policy: 'IfNotPresent', termination_message_policy: 'File'}),
    [
      `${CONTAINER}.name: "app" -> unknown`,
      `${CONTAINER}.resources: blocks -> unknown`,
      `${CONTAINER}.restart_policy: "" -> unknown`,
    ],
  ],
]);

test('list items keep their allocations by key when they move', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(twoPorts);
  const {state} = await it.plan(ports({name: 'b', port: 81}, {name: 'a', port: 80}));
  t.deepEqual(
    state.spec[0].port.map(({node_port}) => node_port),
    [31001, 31000],
  );
});

test("a field that its sibling's default rules out is not sent", async (t) => {
  const it = await Lifecycle.start(t);
  const perIndex = job({spec: {backoff_limit_per_index: 2}});
  await it.apply(perIndex);
  t.is(it.server.object.spec.backoffLimitPerIndex, undefined);
  t.deepEqual((await it.plan(perIndex)).changes, []);
});

const limitedJob = (cpu) => job({container: {resources: {limits: {cpu}}}});

plans('no replacement', [
  ['for another spelling of a quantity', applied(limitedJob('0.5')), limitedJob('500m'), []],
  ['for stating the default namespace', applied(configMap()), configMap({metadata: {namespace: 'default'}}), []],
  ['for stating the allocated cluster IP', applied(service()), service({spec: {cluster_ip: '10.0.0.7'}}), []],
  ['for stating what the server filled', applied(job()), job({container: {image_pull_policy: 'IfNotPresent'}}), []],
  ['after an import', imported(job()), job(), []],
]);

/** Terraform plans again during the apply, and stops if anything that it showed as known has changed. */
function assertKept(first, second, path = '') {
  if (first === UNKNOWN) return;
  if (typeof first !== 'object' || first === null) return assert.equal(second, first, path);
  assert.ok(typeof second === 'object' && second !== null && second !== UNKNOWN, path);
  assert.deepEqual(Object.keys(second).sort(), Object.keys(first).sort(), path);
  for (const key of Object.keys(first)) assertKept(first[key], second[key], `${path}.${key}`);
}

for (const [title, unknown] of [
  ['a label', {metadata: {labels: {team: UNKNOWN}}}],
  ['binary_data', {binary_data: UNKNOWN}],
  ['one of its keys', {binary_data: {key: UNKNOWN}}],
]) {
  test(`an imported Secret whose bytes read as text keeps to its plan when ${title} is unknown`, async (t) => {
    const known = {metadata: {labels: {team: 'a'}}, data: {user: 'ci'}, binary_data: {key: btoa('text')}};
    const it = await Lifecycle.start(t);
    await imported(secret(known))(it);
    const [first, second] = [await it.plan(secret({...known, ...unknown})), await it.plan(secret(known))];
    t.deepEqual(second.changes, []);
    t.notThrows(() => assertKept(first.state, second.state));
  });
}

test('a known planned value stays when unknowns resolve', async (t) => {
  // A leaf is drawn with whether the first plan knows it.
  const leaf = (...values) => fc.record({is: fc.constantFrom(...values), known: fc.boolean()});
  const resolved = (drawn, hide) => {
    if (Array.isArray(drawn)) return drawn.map((item) => resolved(item, hide));
    if ('known' in drawn) return hide && !drawn.known ? UNKNOWN : drawn.is;
    return Object.fromEntries(Object.entries(drawn).map(([name, value]) => [name, resolved(value, hide)]));
  };
  const list = (item, key) =>
    fc.uniqueArray(fc.record(item), {minLength: 1, maxLength: 3, selector: (it) => it[key].is});
  const container = {
    name: leaf('a', 'b', 'c'),
    image: leaf('app:1', 'app:2'),
    image_pull_policy: leaf(null, 'Always'),
    working_dir: leaf(null, '', '/srv'),
    env: list({name: leaf('A', 'B', 'C'), value: leaf(null, '', '1')}, 'name'),
    resources: fc.record({limits: fc.record({cpu: leaf('0.5', '500m', '1')})}),
  };
  const deployments = fc.record({
    spec: fc.record({replicas: leaf(null, '', '2')}),
    pod: fc.record({dns_policy: leaf(null, 'Default'), container: list(container, 'name')}),
  });
  const port = {port: leaf(80, 81, 82), target_port: leaf(null, '8080'), protocol: leaf(null, 'TCP', 'UDP')};
  const services = fc.record({spec: fc.record({type: leaf(null, 'NodePort'), port: list(port, 'port')})});
  const named = ({spec}) => service({spec: {...spec, port: spec.port.map((item, i) => ({...item, name: `p${i}`}))}});

  const cases = fc.oneof(
    fc.tuple(fc.constant(deployment), deployments, deployments),
    fc.tuple(fc.constant(named), services, services),
  );
  const property = fc.asyncProperty(
    cases,
    fc.constantFrom(applied, imported),
    async ([build, before, after], start) => {
      const it = await Lifecycle.start(t);
      await start(build(resolved(before)))(it);
      const [first, second] = [await it.plan(build(resolved(after, true))), await it.plan(build(resolved(after)))];
      assertKept(first.state, second.state);
    },
  );
  await t.notThrowsAsync(fc.assert(property, {seed: 11, numRuns: 80}));
});

const slice = (metadata) => ({
  type: 'kubernetes_endpoint_slice_v1',
  body: {
    metadata: {name: 'web', ...metadata},
    address_type: 'IPv4',
    endpoint: {addresses: ['192.0.2.1']},
    port: {port: '80', app_protocol: 'http'},
  },
});

for (const [title, before, after, moves] of [
  ['nothing', deployment(), deployment(), []],
  ['a label', deployment(), deployment({metadata: {labels: {a: 'b'}}}), ['resource_version']],
  ['the spec', deployment(), inContainer({image: 'app:2'}), ['generation', 'resource_version']],
  ["an EndpointSlice's label", slice({}), slice({labels: {a: 'b'}}), ['generation', 'resource_version']],
  ['only a wait', deployment(), deployment({timeouts: {create: '1m'}}), []],
]) {
  test(`a plan that changes ${title} leaves unknown: ${moves.join(' and ') || 'no version'}`, async (t) => {
    const it = await Lifecycle.start(t);
    await it.apply(before);
    t.deepEqual((await it.plan(after)).moves.sort(), moves);
  });
}

const driver = (spec) => ({type: 'kubernetes_csi_driver_v1', body: {metadata: {name: 'disk'}, spec}});

for (const [title, before, after, moves] of [
  ['a CSIDriver', driver({}), driver({requires_republish: true}), ['generation', 'resource_version']],
  ['a ConfigMap', configMap({data: {a: '1'}}), configMap({data: {a: '2'}}), ['resource_version']],
]) {
  test(`a change of ${title} that has no generation leaves unknown: ${moves.join(' and ')}`, async (t) => {
    const it = await Lifecycle.start(t);
    await it.apply(before);
    delete it.server.object.metadata.generation;
    t.deepEqual((await it.plan(after)).moves.sort(), moves);
  });
}

test('a zero that is written as text leaves with its argument', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(job({spec: {ttl_seconds_after_finished: '0'}}));
  await it.apply(job());
  t.is(it.server.content.spec.ttlSecondsAfterFinished, undefined);
});

const waiting = ({type, body}, wait) => ({type, body: {...body, wait_for_load_balancer: wait}});
const balanced = service({spec: {type: 'LoadBalancer'}});

for (const [title, configuration, wait, addresses, isUnknown] of [
  ['an Ingress without an address', ingress(), true, [], true],
  ['a load balancer without an address', balanced, true, [], true],
  ['the same, if the wait is not known yet', balanced, UNKNOWN, [], true],
  ['an Ingress that has its address', ingress(), true, [{ip: '192.0.2.8'}], false],
  ['a Service that gets none', service(), true, [], false],
]) {
  test(`turning the wait on leaves the status ${isUnknown ? 'unknown' : 'known'} for ${title}`, async (t) => {
    const it = await Lifecycle.start(t);
    await it.apply(waiting(configuration, false));
    it.server.object.status = {loadBalancer: {ingress: addresses}};
    t.is((await it.plan(waiting(configuration, wait))).state.status === UNKNOWN, isUnknown);
  });
}
