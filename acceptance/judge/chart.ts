// The small charts that the judge draws.
import type {JsonObject} from '../../provider/support/json.ts';
import type {Random} from '../model/random.ts';

export interface DrawnHook {
  name: string;
  kind: 'ConfigMap' | 'Job';
  events: string[];
  weight: number;
  policies: string[];
}

export interface Shape {
  version: number;
  /** For each part that the chart has, which of its variants. */
  parts: Record<string, number>;
  hooks: DrawnHook[];
}

const object = (apiVersion: string, kind: string, name: string, rest: string, metadata = '') =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: "${name}", ${metadata}}\n${rest}\n`;
const configMap = (name: string, data: string, metadata = '') =>
  object('v1', 'ConfigMap', name, `data: {${data}}`, metadata);
const imageOf = (name: string, broken: string) =>
  `'example.com/{{ if eq .Values.breaks "${name}" }}${broken}{{ else }}app{{ end }}:1'`;
const job = (name: string, image: string, metadata = '') =>
  object(
    'batch/v1',
    'Job',
    name,
    `spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: job, image: ${image}}]}}}`,
    metadata,
  );
const workload = (kind: string, name: string, container = '', spec = '') =>
  object(
    'apps/v1',
    kind,
    name,
    `spec:
  selector: {matchLabels: {app: ${name}}}
  ${spec}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: app, image: ${imageOf(kind, 'missing')}, ${container}}]}`,
  );
const rbac = (kind: string, rest: string) => object('rbac.authorization.k8s.io/v1', kind, 'reader', rest);
const access = (rules: string) =>
  rbac(
    'RoleBinding',
    'roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}\nsubjects: [{kind: ServiceAccount, name: reader}]',
  ) +
  rbac('Role', `rules: [${rules}]`) +
  object(
    'v1',
    'Secret',
    'token',
    'type: kubernetes.io/service-account-token',
    'annotations: {kubernetes.io/service-account.name: reader}',
  ) +
  object('v1', 'ServiceAccount', 'reader', '');
const service = (spec: string) => object('v1', 'Service', 'web', `spec: {selector: {app: web}, ${spec}}`);
const KEEP = 'annotations: {helm.sh/resource-policy: keep}';
const EDIT = '{{ .Values.edit | quote }}';

/** The templates of each part's variants. */
export const PARTS: Record<string, string[]> = {
  settings: [
    configMap('settings', `edit: ${EDIT}`),
    configMap('settings', `edit: ${EDIT}, empty: ""`, 'labels: {tier: ""}'),
    object('v1', 'ConfigMap', 'settings', `data:\n  edit: ${EDIT}\n  unset: {{ .Values.unset }}`, 'annotations: {}'),
  ],
  facts: [
    configMap('facts', 'revision: "{{ .Release.Revision }}", isUpgrade: "{{ .Release.IsUpgrade }}"'),
    configMap('facts', 'port: "{{ kindOf .Values.port }} {{ .Values.port }}", chart: "{{ .Chart.Version }}"'),
  ],
  login: [
    object('v1', 'Secret', 'login', `stringData: {user: ${EDIT}, password: ""}`),
    '{{- $found := lookup "v1" "Secret" .Release.Namespace "login" }}\n' +
      object(
        'v1',
        'Secret',
        'login',
        'data: {user: "{{ dig "data" "user" (.Values.edit | toString | b64enc) $found }}"}',
      ),
  ],
  access: [
    access('{apiGroups: [""], resources: [pods], verbs: [get]}'),
    access(
      '{apiGroups: [""], resources: [pods], verbs: [list]}, {apiGroups: [apps], resources: [deployments], verbs: [get]}',
    ),
    access(''),
  ],
  web: [
    workload('Deployment', 'web'),
    workload('Deployment', 'web', `env: [{name: A, value: ""}, {name: EDIT, value: ${EDIT}}]`),
    workload('Deployment', 'web', 'args: ["", run], resources: {}, env: null', 'replicas: 2'),
    workload('Deployment', 'renamed'),
  ],
  agent: [workload('DaemonSet', 'agent'), workload('DaemonSet', 'agent', 'args: [run]')],
  store: [
    workload('StatefulSet', 'store'),
    workload('StatefulSet', 'store', 'args: [run]', 'updateStrategy: {type: OnDelete, rollingUpdate: null}'),
  ],
  service: [
    service('ports: [{name: http, port: 80}]'),
    service('ports: [{name: a, port: 81}, {name: http, port: 80}]'),
  ],
  kept: [configMap('kept', `edit: ${EDIT}`, KEEP), configMap('kept', 'edit: none')],
  task: [job('task', 'example.com/app:1'), job('task-{{ .Release.Revision }}', 'example.com/app:1')],
  unknown: [object('v1', 'ConfigMap', 'unknown', 'data: {a: b}\ncolour: red')],
  claim: [
    object(
      'v1',
      'PersistentVolumeClaim',
      'data',
      'spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}',
    ),
  ],
  queue: ['spec: {size: 1}', `spec: {size: {{ .Values.edit }}, note: null, tags: [""]}`].map((spec) =>
    object('{{ .Release.Namespace }}.example.com/v1', 'Queue', 'orders', spec),
  ),
  subchart: [configMap('inner', 'edit: "{{ .Values.global.edit }}", colour: "{{ .Values.colour }}"')],
};

const definitionFor = (namespace: string) =>
  object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    `queues.${namespace}.example.com`,
    `spec:
  group: ${namespace}.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`,
  );

function hookTemplate({name, kind, events, weight, policies}: DrawnHook): string {
  const policy = policies.length ? `, helm.sh/hook-delete-policy: "${policies}"` : '';
  const metadata = `annotations: {helm.sh/hook: "${events}", helm.sh/hook-weight: "${weight}"${policy}}`;
  return kind === 'Job' ? job(name, imageOf(name, 'crash'), metadata) : configMap(name, `edit: ${EDIT}`, metadata);
}

/** A CRD is the whole cluster's, so each namespace has a group of its own. */
export function filesOf({version, parts, hooks}: Shape, namespace: string, hasDefinition: boolean) {
  const pathOf = (part: string) => `${part === 'subchart' ? 'charts/inner/' : ''}templates/${part}.yaml`;
  return {
    'Chart.yaml': `apiVersion: v2\nname: shop\nversion: 1.0.${version}\n`,
    'values.yaml': 'breaks: ""\n',
    'templates/NOTES.txt': 'Edit {{ .Values.edit }}',
    ...(hasDefinition && {'crds/queues.yaml': definitionFor(namespace)}),
    ...('subchart' in parts && {
      'charts/inner/Chart.yaml': 'apiVersion: v2\nname: inner\nversion: 1.0.0\n',
      'charts/inner/values.yaml': 'colour: red\n',
    }),
    ...Object.fromEntries(Object.entries(parts).map(([part, variant]) => [pathOf(part), PARTS[part]?.[variant] ?? ''])),
    ...Object.fromEntries(hooks.map((hook) => [`templates/${hook.name}.yaml`, hookTemplate(hook)])),
  };
}

/** `breaks` names the hook, or the kind of workload, whose pods are to fail. */
export const valuesOf = (edit: number, breaks = ''): JsonObject => ({edit, breaks, global: {edit}});

const EVENTS = ['pre', 'post'].flatMap((when) =>
  ['install', 'upgrade', 'rollback', 'delete'].map((operation) => `${when}-${operation}`),
);
const POLICIES = [
  [],
  ['hook-succeeded'],
  ['before-hook-creation', 'hook-succeeded'],
  ['before-hook-creation', 'hook-failed'],
  ['hook-succeeded', 'hook-failed'],
];

export const drawHook = (random: Random, name: string): DrawnHook => ({
  name,
  kind: random.chance(0.6) ? 'Job' : 'ConfigMap',
  events: [...new Set([random.pick(EVENTS) ?? '', ...EVENTS.filter(() => random.chance(0.4))])],
  weight: random.pick([-1, 0, 0, 2, 10]) ?? 0,
  policies: random.pick(POLICIES) ?? [],
});

const drawVariant = (random: Random, part: string) => random.pick([...(PARTS[part]?.keys() ?? [])]) ?? 0;

export function drawShape(random: Random, allowed: readonly string[]): Shape {
  const parts = allowed.filter((part) => part === 'settings' || random.chance(part === 'web' ? 0.8 : 0.4));
  return {
    version: 0,
    parts: Object.fromEntries(parts.map((part) => [part, drawVariant(random, part)])),
    hooks: ['hook-c', 'hook-a', 'hook-b'].filter(() => random.chance(0.6)).map((name) => drawHook(random, name)),
  };
}

/** The next version of a chart: a few parts come, change or go, and perhaps a hook. */
export function revised(random: Random, shape: Shape, allowed: readonly string[]): Shape {
  const parts = new Map(Object.entries(shape.parts));
  for (const part of allowed.filter(() => random.chance(0.25))) {
    if (part !== 'settings' && parts.has(part) && random.chance(0.5)) parts.delete(part);
    else parts.set(part, drawVariant(random, part));
  }
  const version = shape.version + 1;
  const hooks = random.chance(0.2) ? [...shape.hooks.slice(1), drawHook(random, `hook-${version}`)] : shape.hooks;
  return {version, parts: Object.fromEntries(parts), hooks};
}
