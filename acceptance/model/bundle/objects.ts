// The objects that a drawn bundle is made of, the values that each field may take, and what others write to them.
import {dig, objectOf, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {withValue, type JsonPath} from '../json-paths.ts';
import type {ApiKind} from '../subject.ts';

/** Each drawn value that has this in it is sensitive, and must never be seen. */
export const SECRET = 'open-sesame';
export const SENSITIVE_VALUES = [`${SECRET}-1`, `${SECRET}-2`];

export interface Part {
  kind: ApiKind;
  base: JsonObject;
  /** Undefined drops the field. */
  fields: [JsonPath, (Json | undefined)[]][];
  /** A value in `base`, and what a person changes it to. */
  handEdit: [JsonPath, Json];
}

const kind = (apiVersion: string, name: string, plural: string): ApiKind => ({
  apiVersion,
  kind: name,
  plural,
  namespaced: true,
});
const variable = (name: string, value: string) => ({name, value});
const template = (spec: JsonObject = {}) => ({
  metadata: {labels: {app: 'web'}},
  spec: {containers: [{name: 'app', image: 'app:1'}], ...spec},
});

const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];
const LABELS: Part['fields'][number] = [
  ['metadata', 'labels'],
  [undefined, {tier: 'front'}, {tier: 'back', team: 'a'}],
];
const ARGUMENTS = [undefined, ['--quiet'], ['--quiet', `--key=${SECRET}-1`], [`--key=${SECRET}-2`]];
const VARIABLES = [
  undefined,
  [variable('A', '1'), variable('B', '2')],
  [variable('B', '2'), variable('A', '1')],
  [variable('A', `${SECRET}-1`)],
  [variable('C', '3'), variable('A', `${SECRET}-2`)],
  [variable('A', '1'), variable('B', '$(A)'), variable('A', '2')],
  [variable('A', '2'), variable('A', `${SECRET}-1`)],
];
const PORTS = [
  undefined,
  [{containerPort: 80, name: 'web'}],
  [
    {containerPort: 80, name: 'web'},
    {containerPort: 80, name: 'metrics'},
  ],
  [{containerPort: 80, name: 'metrics'}, {containerPort: 81}, {containerPort: 80}],
];

export const PARTS: Record<string, Part> = {
  settings: {
    kind: kind('v1', 'ConfigMap', 'configmaps'),
    base: {data: {mode: 'slow'}},
    fields: [
      LABELS,
      [
        ['data', 'app.ini'],
        [undefined, 'a = 1\n'.repeat(50), 'a = 2\n'.repeat(50), `key = ${SECRET}-1`],
      ],
      [
        ['data', 'mode'],
        ['slow', 'fast'],
      ],
    ],
    handEdit: [['data', 'mode'], 'edited'],
  },
  login: {
    kind: kind('v1', 'Secret', 'secrets'),
    base: {data: {user: btoa(`${SECRET}-user`)}},
    fields: [
      [['stringData'], [undefined, {password: `${SECRET}-3`}, {password: `${SECRET}-4`, token: `${SECRET}-3`}]],
      [['type'], [undefined, 'Opaque', 'example.com/login']],
    ],
    handEdit: [['data', 'user'], btoa(`${SECRET}-edited`)],
  },
  web: {
    kind: kind('apps/v1', 'Deployment', 'deployments'),
    base: {spec: {selector: {matchLabels: {app: 'web'}}, template: template()}},
    fields: [
      LABELS,
      [
        [...CONTAINER, 'image'],
        ['app:1', 'app:2'],
      ],
      [[...CONTAINER, 'args'], ARGUMENTS],
      [[...CONTAINER, 'env'], VARIABLES],
      [[...CONTAINER, 'ports'], PORTS],
      [
        [...CONTAINER, 'resources'],
        [undefined, {limits: {cpu: '1000m'}}, {limits: {cpu: 2}}],
      ],
      [
        ['spec', 'strategy'],
        [undefined, {type: 'Recreate'}],
      ],
      [
        ['spec', 'selector', 'matchExpressions'],
        [undefined, [{key: 'app', operator: 'Exists'}]],
      ],
    ],
    handEdit: [[...CONTAINER, 'image'], 'edited:1'],
  },
  migrate: {
    kind: kind('batch/v1', 'Job', 'jobs'),
    base: {spec: {parallelism: 1, completions: 9, template: template({restartPolicy: 'Never'})}},
    fields: [
      [[...CONTAINER, 'args'], ARGUMENTS],
      [
        ['spec', 'parallelism'],
        [1, 2],
      ],
    ],
    handEdit: [['spec', 'parallelism'], 5],
  },
  reader: {
    kind: kind('rbac.authorization.k8s.io/v1', 'Role', 'roles'),
    base: {rules: [{apiGroups: [''], resources: ['pods'], verbs: ['get']}]},
    fields: [
      [
        ['rules', 0, 'verbs'],
        [['get'], ['get', 'list']],
      ],
      [
        ['rules', 1],
        [undefined, {apiGroups: ['apps'], resources: ['*'], verbs: ['get']}],
      ],
    ],
    handEdit: [['rules', 0, 'verbs'], ['*']],
  },
  data: {
    kind: kind('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims'),
    base: {
      metadata: {labels: {tier: 'data'}},
      spec: {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}},
    },
    fields: [
      [
        ['metadata', 'labels', 'team'],
        [undefined, 'a', 'b'],
      ],
    ],
    handEdit: [['metadata', 'labels', 'tier'], 'edited'],
  },
};

/** The server refuses its key, which the plan of a create does not find out. */
export const REFUSED: JsonObject = {apiVersion: 'v1', kind: 'ConfigMap', data: {'no key': ''}};

export function manifestOf(name: string, values: Json | undefined, namespace: string): JsonObject {
  const {apiVersion, kind} = PARTS[name]?.kind ?? {};
  return {apiVersion, kind, ...objectOf(values), metadata: {name, namespace, ...objectOf(dig(values, 'metadata'))}};
}

export const ADDED = ['metadata', 'annotations', 'example.com/seen'];

/** Without what the server allocates or derives from a uid or a name, and without the bundle's own label. */
export function comparable({status: _status, ...object}: JsonObject): JsonObject {
  const labels = Object.entries(objectOf(dig(object, 'metadata', 'labels')));
  let result: JsonObject = {...object, metadata: Object.fromEntries(labels.filter(([key]) => !key.includes('/')))};
  if (object.kind === 'Job')
    for (const path of [
      ['spec', 'selector'],
      ['spec', 'template', 'metadata'],
    ])
      result = withValue(result, path, undefined);
  return result;
}
