// Which edits replace an object when the server cannot be asked, so that the declarations decide.
import test from 'ava';
import {Lifecycle, UNKNOWN} from './lifecycle.test-support.ts';
import {mayOnlyRead} from './testing/api-server.test-support.ts';
import {
  claim,
  configMap,
  deployment,
  job,
  pod,
  replicationController,
  role,
  roleBinding,
  secret,
  service,
  statefulSet,
  storageClass,
  volume,
} from './testing/configurations.test-support.ts';

const POD = 'spec.template.spec';
const CONTAINER = `${POD}.container`;

const sized = (storage) => claim({spec: {resources: {requests: {storage}}}});
const frozen = (more) => configMap({immutable: true, ...more});
const deadline = (seconds) => pod({spec: {active_deadline_seconds: seconds}});
const tolerating = (toleration) => pod({spec: {toleration}});
const otherSelector = {spec: {selector: {match_labels: {app: 'other'}}}, template: {labels: {app: 'other'}}};
const newImage = {container: {image: 'app:2'}};
const balancer = (name) => service({spec: {type: 'LoadBalancer', load_balancer_class: name}});
const withSecret = (secret_ref) =>
  volume({spec: {persistent_volume_source: {iscsi: {target_portal: 'disks:3260', iqn: 'iqn.a', secret_ref}}}});
const writeOnly = (revision, more) => secret({data_wo: {a: '1'}, data_wo_revision: revision, ...more});

for (const [title, before, after, replace] of [
  ['the name', configMap(), configMap({metadata: {name: 'other'}}), ['metadata.name']],
  ['an unknown name', configMap(), configMap({metadata: {name: UNKNOWN}}), ['metadata.name']],
  ['the namespace', configMap(), configMap({metadata: {namespace: 'other'}}), ['metadata.namespace']],
  [
    'dropping a namespace that is not the default',
    configMap({metadata: {namespace: 'other'}}),
    configMap(),
    ['metadata.namespace'],
  ],
  ["a Deployment's selector", deployment(), deployment(otherSelector), ['spec.selector.match_labels']],
  ["a StatefulSet's service", statefulSet(), statefulSet({spec: {service_name: 'other'}}), ['spec.service_name']],
  ["a Job's image", job(), job(newImage), [`${CONTAINER}.image`]],
  ["switching off a Job's manual selector", job({spec: {manual_selector: true}}), job(), ['spec.manual_selector']],
  ["a block added to a Job's pod", job(), job({container: {env: {name: 'A', value: '1'}}}), [`${CONTAINER}.env`]],
  ["a block removed from a Job's pod", job({container: {env: {name: 'A', value: '1'}}}), job(), [`${CONTAINER}.env`]],
  ["a ReplicationController's image", replicationController(), replicationController(newImage), [`${CONTAINER}.image`]],
  ["a Pod's command", pod(), pod({container: {command: ['true']}}), ['spec.container.command']],
  ["raising a Pod's deadline", deadline(60), deadline(90), ['spec.active_deadline_seconds']],
  ["removing a Pod's deadline", deadline(60), pod(), ['spec.active_deadline_seconds']],
  ["a toleration in place of the cluster's own", pod(), tolerating({operator: 'Exists'}), ['spec.toleration']],
  ["a Secret's type", secret(), secret({type: 'example.com/other'}), ['type']],
  ['the data of an immutable ConfigMap', frozen(), frozen({data: {mode: 'fast'}}), ['data']],
  [
    "the bytes of an immutable Secret's key that moves",
    secret({immutable: true, data: {user: 'ci', key: 'text'}}),
    secret({immutable: true, data: {user: 'ci'}, binary_data: {key: btoa('other')}}),
    ['data', 'binary_data'],
  ],
  ['making a ConfigMap mutable again', frozen(), configMap(), ['immutable']],
  [
    'the write-only data of an immutable Secret',
    writeOnly(1, {immutable: true}),
    writeOnly(2, {immutable: true}),
    ['data_wo_revision'],
  ],
  [
    "a binding's role",
    roleBinding(),
    roleBinding({role_ref: {api_group: 'rbac.authorization.k8s.io', kind: 'Role', name: 'writer'}}),
    ['role_ref.name'],
  ],
  ['moving a cluster IP', service(), service({spec: {cluster_ip: '10.0.0.99'}}), ['spec.cluster_ip']],
  ["a load balancer's class", balancer('a.io/one'), balancer('a.io/two'), ['spec.load_balancer_class']],
  [
    "a claim's class",
    claim({spec: {storage_class_name: 'slow'}}),
    claim({spec: {storage_class_name: 'fast'}}),
    ['spec.storage_class_name'],
  ],
  ["a claim's access modes", claim(), claim({spec: {access_modes: ['ReadWriteMany']}}), ['spec.access_modes']],
  [
    "a volume's source",
    volume(),
    volume({spec: {persistent_volume_source: {host_path: {path: '/other'}}}}),
    ['spec.persistent_volume_source.host_path.path'],
  ],
  [
    "dropping the namespace of a volume's Secret",
    withSecret({name: 'chap', namespace: 'storage'}),
    withSecret({name: 'chap'}),
    ['spec.persistent_volume_source.iscsi.secret_ref.namespace'],
  ],
  ["a storage class's parameters", storageClass(), storageClass({parameters: {type: 'ssd'}}), ['parameters']],

  ['a label', job(), job({metadata: {labels: {team: 'a'}}}), []],
  ["a Deployment's image", deployment(), deployment(newImage), []],
  ["a Deployment's unknown image", deployment(), deployment({container: {image: UNKNOWN}}), []],
  ["a StatefulSet's image", statefulSet(), statefulSet(newImage), []],
  ["switching on a Job's manual selector", job(), job({spec: {manual_selector: true}}), []],
  ["a Job's parallelism", job(), job({spec: {parallelism: 2}}), []],
  ["a ReplicationController's replicas", replicationController(), replicationController({spec: {replicas: 3}}), []],
  ['a toleration of one more taint', pod(), tolerating({key: 'spot', operator: 'Exists'}), []],
  ["setting a Pod's deadline", pod(), deadline(60), []],
  ["lowering a Pod's deadline", deadline(60), deadline(30), []],
  ['the data of a ConfigMap', configMap(), configMap({data: {mode: 'fast'}}), []],
  ['the data of a ConfigMap that only now becomes immutable', configMap(), frozen({data: {mode: 'fast'}}), []],
  [
    "the argument that holds an immutable Secret's key",
    secret({immutable: true, data: {user: 'ci', key: 'text'}}),
    secret({immutable: true, data: {user: 'ci'}, binary_data: {key: btoa('text')}}),
    [],
  ],
  ['the write-only data of a Secret', writeOnly(1), writeOnly(2), []],
  ["a binding's subject", roleBinding(), roleBinding({subject: {kind: 'ServiceAccount', name: 'other'}}), []],
  ["a role's rules", role(), role({rule: {api_groups: [''], resources: ['pods'], verbs: ['list']}}), []],
  ["a Service's selector", service(), service({spec: {selector: {app: 'other'}}}), []],
  ['giving a cluster IP up', service(), service({spec: {type: 'ExternalName', external_name: 'example.com'}}), []],
  ["a load balancer's class along with the type", service(), balancer('a.io/one'), []],
  ['growing a claim', sized('2Gi'), sized('3Gi'), []],
  ["a claim's unknown size", sized('2Gi'), sized(UNKNOWN), []],
  ['timeouts', job(), job({timeouts: {create: '5m'}}), []],
]) {
  test(`${title} ${replace.length ? 'replaces the object' : 'changes in place'}`, async (t) => {
    const it = await Lifecycle.start(t);
    await it.apply(before);
    it.server.dryRunAnswer = mayOnlyRead;
    const plan = await it.plan(after);
    t.notDeepEqual(plan.changes, []);
    t.deepEqual(plan.replace, replace);
  });
}

test('shrinking a claim below its capacity replaces it', async (t) => {
  const it = await Lifecycle.start(t);
  await it.apply(sized('2Gi'));
  it.server.edit('kube-controller-manager', (object) => (object.status = {phase: 'Bound', capacity: {storage: '2Gi'}}));
  it.server.dryRunAnswer = mayOnlyRead;
  t.deepEqual((await it.plan(sized('1Gi'))).replace, ['spec.resources.requests']);
});

const checked = (spec) =>
  service({spec: {type: 'LoadBalancer', external_traffic_policy: 'Local', health_check_node_port: 30003, ...spec}});

test('a successor that asks for a node port twice fails the plan', async (t) => {
  const it = await Lifecycle.start(t);
  const port = {port: 80, node_port: 30001};
  await it.apply(checked({port}));
  it.server.dryRunAnswer = mayOnlyRead;
  await t.throwsAsync(it.plan(checked({port, health_check_node_port: 30001})), {message: /node port 30001 twice/});
});
