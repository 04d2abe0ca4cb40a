// A new Kubernetes may reword a refusal, and Bowline would then misjudge it without any error. So a real server says each.
import {request} from 'node:https';
import {text} from 'node:stream/consumers';
import test from 'ava';
import {WORDING} from '../../../provider/kube/index.ts';
import {readConnection} from '../../../test-cluster/api.ts';
import {startCluster} from '../../../test-cluster/index.ts';
import {eventually} from '../../harness/index.ts';

let [cluster, connection] = [];
test.before(async () => {
  cluster = await startCluster({nodes: 1});
  connection = readConnection(cluster.kubeconfig);
});
test.after.always(() => cluster?.stop());

const TYPES = {PATCH: 'application/merge-patch+json', APPLY: 'application/apply-patch+yaml'};

/** All that the server says: its refusal and its warnings. */
async function send(verb, path, body, headers = {}) {
  const options = {
    ca: connection.ca,
    method: verb === 'APPLY' ? 'PATCH' : verb,
    headers: {
      authorization: `Bearer ${connection.token}`,
      'content-type': TYPES[verb] ?? 'application/json',
      ...headers,
    },
  };
  const url = connection.server + path + (verb === 'APPLY' ? '?fieldManager=test&force=true' : '');
  const response = await new Promise((resolve, reject) =>
    request(url, options, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body)),
  );
  const answer = JSON.parse(await text(response));
  return [response.statusCode >= 300 ? answer.message : '', response.headers.warning ?? ''].join('');
}

const core = (ns, plural) => `/api/v1/namespaces/${ns}/${plural}`;
const ADMISSION = '/apis/admissionregistration.k8s.io/v1';
const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const DEFINITIONS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const AS_STRANGER = {'impersonate-user': 'stranger'};
/** Nothing listens on the discard port. */
const NOWHERE = {url: 'https://127.0.0.1:9/'};
const metadata = {name: 'a'};

const configMap = (ns, more = {}, query = '') =>
  send('POST', core(ns, 'configmaps') + query, {metadata: {generateName: 'a-'}, ...more});
const pod = (ns, spec) =>
  send('POST', `${core(ns, 'pods')}?dryRun=All`, {metadata, spec: {containers: [{name: 'a', image: 'a'}], ...spec}});
const service = (ns, spec, name = 'a') =>
  send('POST', core(ns, 'services'), {metadata: {name}, spec: {ports: [{port: 80}], ...spec}});
const twice = async (work) => (await work('a')) + (await work('b'));
const inNamespace = (ns) => ({namespaceSelector: {matchLabels: {'kubernetes.io/metadata.name': ns}}});
const rules = (resource) => [{apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: [resource]}];

async function headless(ns, spec) {
  await service(ns, {clusterIP: 'None'});
  return () => send('PATCH', core(ns, 'services/a'), {spec});
}

/** Defines a kind whose field has another type in v2, and makes one object of it in v1. */
async function customObject(ns) {
  const versions = Object.entries({v1: 'integer', v2: 'string'}).map(([name, type]) => {
    const schema = {openAPIV3Schema: {type: 'object', properties: {size: {type}}}};
    return {name, served: true, storage: name === 'v1', schema};
  });
  const [group, names] = [`${ns}.example.com`, {kind: 'Queue', plural: 'queues'}];
  await send('POST', DEFINITIONS, {
    metadata: {name: `queues.${group}`},
    spec: {group, names, scope: 'Cluster', versions},
  });
  const at = (version) => `/apis/${group}/${version}/queues/a`;
  const object = (version, more) => ({apiVersion: `${group}/${version}`, kind: 'Queue', metadata, ...more});
  const create = () => send('POST', at('v1').slice(0, -2), object('v1', {metadata: {name: 'a', labels: {a: 'b'}}}));
  await eventually('the object', () =>
    create().then(
      (refusal) => !refusal,
      () => false,
    ),
  );
  return {at, object, definition: `${DEFINITIONS}/queues.${group}`};
}

/** Each gets a namespace, and gives what the server said, or a request to repeat until a change has taken effect. */
const PROVOKED = {
  missingPermission: (ns) => send('GET', core(ns, 'secrets'), undefined, AS_STRANGER),
  async grantsMoreThanHeld(ns) {
    const [roles, apiGroup] = [`${RBAC}/namespaces/${ns}/roles`, 'rbac.authorization.k8s.io'];
    await send('POST', roles, {metadata, rules: [{apiGroups: [apiGroup], resources: ['roles'], verbs: ['create']}]});
    await send('POST', `${RBAC}/namespaces/${ns}/rolebindings`, {
      metadata,
      roleRef: {apiGroup, kind: 'Role', name: 'a'},
      subjects: [{kind: 'User', name: 'stranger'}],
    });
    const role = {metadata: {name: 'b'}, rules: [{apiGroups: [''], resources: ['secrets'], verbs: ['get']}]};
    return () => send('POST', roles, role, AS_STRANGER);
  },
  async deniedByPolicy(ns) {
    const spec = {
      matchConstraints: {...inNamespace(ns), resourceRules: rules('configmaps')},
      validations: [{expression: 'false'}],
    };
    await send('POST', `${ADMISSION}/validatingadmissionpolicies`, {metadata, spec});
    await send('POST', `${ADMISSION}/validatingadmissionpolicybindings`, {
      metadata,
      spec: {policyName: 'a', validationActions: ['Deny']},
    });
    return () => configMap(ns);
  },
  async deniedByWebhook(ns) {
    await send('PATCH', `/api/v1/namespaces/${ns}`, {metadata: {labels: {'bowline.test/autopilot': 'true'}}});
    const containers = [{name: 'a', image: 'a', volumeMounts: [{name: 'host', mountPath: '/host'}]}];
    return () => pod(ns, {containers, volumes: [{name: 'host', hostPath: {path: '/'}}]});
  },
  async webhookDown(ns) {
    const webhook = {
      name: 'a.example.com',
      clientConfig: NOWHERE,
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    };
    const webhooks = [{...webhook, ...inNamespace(ns), rules: rules('configmaps')}];
    await send('POST', `${ADMISSION}/validatingwebhookconfigurations`, {metadata, webhooks});
    return () => configMap(ns);
  },
  async conversionWebhookDown(ns) {
    const {at, definition} = await customObject(ns);
    const conversion = {strategy: 'Webhook', webhook: {clientConfig: NOWHERE, conversionReviewVersions: ['v1']}};
    await send('PATCH', definition, {spec: {conversion}});
    return () => send('GET', at('v2'));
  },
  quotedObject: (ns) => () => send('PATCH', core(ns, 'serviceaccounts/default'), {secrets: 1}),
  strictDecoding: (ns) => configMap(ns, {extra: 1}, '?fieldValidation=Strict'),
  unknownField: (ns) => configMap(ns, {extra: 1}, '?fieldValidation=Strict'),
  undeclaredField: (ns) => send('APPLY', core(ns, 'configmaps/a'), {apiVersion: 'v1', kind: 'ConfigMap', extra: 1}),
  unfitForSchema: (ns) => send('APPLY', core(ns, 'configmaps/a'), {apiVersion: 'v1', kind: 'ConfigMap', data: {a: 1}}),
  async unconvertible(ns) {
    const {at, object} = await customObject(ns);
    return () => send('APPLY', at('v2'), object('v2', {size: 'large'}));
  },
  tooLarge: (ns) =>
    send('POST', `${RBAC}/namespaces/${ns}/roles`, {
      metadata,
      rules: [{apiGroups: [''], resources: ['a'.repeat(1_800_000)], verbs: ['get']}],
    }),
  async immutable(ns) {
    await configMap(ns, {metadata, immutable: true});
    return send('PATCH', core(ns, 'configmaps/a'), {data: {a: 'b'}});
  },
  deprecated: () => send('GET', '/api/v1/componentstatuses?limit=1'),
  missingAccount: (ns) => pod(ns, {serviceAccountName: 'absent'}),
  missingPriorityClass: (ns) => () => pod(ns, {priorityClassName: 'absent'}),
  missingRuntimeClass: (ns) => () => pod(ns, {runtimeClassName: 'absent'}),
  secondDefault: () => () =>
    send('POST', '/apis/scheduling.k8s.io/v1/priorityclasses', {
      metadata: {generateName: 'a-'},
      value: 0,
      globalDefault: true,
    }),
  async overQuota(ns) {
    await send('POST', core(ns, 'resourcequotas'), {metadata, spec: {hard: {configmaps: '0'}}});
    return () => configMap(ns);
  },
  async quotaUncounted(ns) {
    await send('POST', core(ns, 'resourcequotas'), {metadata, spec: {hard: {configmaps: '0'}}});
    return async () => {
      await send('PATCH', core(ns, 'resourcequotas/a/status'), {status: {used: null}});
      return configMap(ns);
    };
  },
  async namespaceTerminating(ns) {
    await configMap(ns, {metadata: {name: 'a', finalizers: ['example.com/hold']}});
    await send('DELETE', `/api/v1/namespaces/${ns}`);
    return () => configMap(ns);
  },
  alreadyAllocated: (ns) =>
    twice((name) => service(ns, {type: 'NodePort', ports: [{port: 80, nodePort: 30001}]}, name)),
  healthCheckPortTaken: (ns) =>
    twice((name) =>
      service(ns, {type: 'LoadBalancer', externalTrafficPolicy: 'Local', healthCheckNodePort: 30002}, name),
    ),
  addressRefused: (ns) => service(ns, {clusterIP: '127.97.0.1'}),
  async nodePortRepeated(ns) {
    await service(ns, {type: 'NodePort'});
    const ports = [80, 81].map((port) => ({name: `p${port}`, port, nodePort: 30003}));
    return send('PATCH', core(ns, 'services/a'), {spec: {ports}});
  },
  outOfRange: (ns) => service(ns, {type: 'NodePort', ports: [{port: 80, nodePort: 80}]}),
  familiesNeedDualStack: (ns) =>
    service(ns, {clusterIP: 'None', ipFamilyPolicy: 'SingleStack', ipFamilies: ['IPv4', 'IPv6']}),
  secondFamilyHeld: (ns) => headless(ns, {ipFamilies: ['IPv4']}),
  familyNotConfigured: (ns) => headless(ns, {selector: {app: 'a'}}),
};

/** No request makes today's server say these. */
const UNPROVOKED = {
  webhookLacksDryRun: 'Only a webhook that was registered before Kubernetes 1.22 can have side effects.',
  starting: 'The server says it only in a race within its own start.',
};

test('every wording is provoked, or has a reason why not', (t) => {
  t.deepEqual(Object.keys({...PROVOKED, ...UNPROVOKED}).sort(), Object.keys(WORDING).sort());
});

for (const [wording, provoke] of Object.entries(PROVOKED)) {
  test(`the server's wording: ${wording}`, async (t) => {
    const ns = wording.toLowerCase();
    await send('POST', '/api/v1/namespaces', {metadata: {name: ns}});
    const given = await provoke(ns);
    let said = given;
    if (typeof given === 'function')
      await eventually(wording, async () => WORDING[wording].test((said = await given()))).catch(() => {});
    t.regex(said, WORDING[wording]);
  });
}
