// For each partial resource, an object to write into and the way its entries are spelled there and in HCL.
import {arrayOf, dig, objectOf, type Json, type JsonObject} from '../../../provider/support/json.ts';
import type {JsonPath} from '../json-paths.ts';
import type {ApiKind} from '../subject.ts';

export type Entries = Record<string, string>;

export interface Target {
  name: string;
  type: string;
  api: ApiKind;
  /** Without entries, a name or a kind. */
  object: JsonObject;
  path: JsonPath;
  values: string[];
  read(json: Json | undefined): Entries;
  spell(entries: Entries): Json;
  arguments(entries: Entries): JsonObject;
  /** Its entries are blocks, of which it needs one. */
  needsEntry?: boolean;
  isAtomic?: boolean;
}

const core = (kind: string, namespaced = true): ApiKind => ({
  apiVersion: 'v1',
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced,
});
const naming = ({apiVersion, kind}: ApiKind) => ({api_version: apiVersion, kind});
const mapValues = (json: Json | undefined, change: (value: string) => string): Entries =>
  Object.fromEntries(Object.entries(objectOf(json)).map(([key, value]) => [key, change(String(value))]));

const TEXTS = ['one', 'two', '', 'theirs'];
const inMap = {object: {}, values: TEXTS, read: (json?: Json) => mapValues(json, String), spell: (map: Entries) => map};
const CONFIG_MAP = core('ConfigMap');
const DEPLOYMENT = {apiVersion: 'apps/v1', kind: 'Deployment', plural: 'deployments', namespaced: true};
const WORKLOAD = {
  spec: {
    selector: {matchLabels: {app: 'web'}},
    template: {metadata: {labels: {app: 'web'}}, spec: {containers: [{name: 'main', image: 'main'}]}},
  },
};

/** A variable with this value has a `valueFrom` instead. */
const REFERENCE = 'reference';
const SOURCE = {name: 'settings', key: 'mode', optional: false};

const taints = (entries: Entries) =>
  Object.entries(entries).map(([key, value]) => ({key, value, effect: 'NoSchedule'}));
const byKey = (json: Json | undefined, key: string): Entries =>
  Object.fromEntries(
    arrayOf(json).map((item) => [dig(item, key), dig(item, 'valueFrom') ? REFERENCE : (dig(item, 'value') ?? '')]),
  );

export const TARGETS: Target[] = [
  {
    ...inMap,
    name: 'labels',
    type: 'kubernetes_labels',
    api: CONFIG_MAP,
    path: ['metadata', 'labels'],
    arguments: (labels) => ({...naming(CONFIG_MAP), labels}),
  },
  {
    ...inMap,
    name: 'annotations',
    type: 'kubernetes_annotations',
    api: CONFIG_MAP,
    path: ['metadata', 'annotations'],
    arguments: (annotations) => ({...naming(CONFIG_MAP), annotations}),
  },
  {
    ...inMap,
    name: 'template_annotations',
    type: 'kubernetes_annotations',
    api: DEPLOYMENT,
    object: WORKLOAD,
    path: ['spec', 'template', 'metadata', 'annotations'],
    arguments: (entries) => ({...naming(DEPLOYMENT), template_annotations: entries}),
  },
  {
    ...inMap,
    name: 'config_map_v1_data',
    type: 'kubernetes_config_map_v1_data',
    api: CONFIG_MAP,
    path: ['data'],
    arguments: (data) => ({data}),
  },
  {
    ...inMap,
    name: 'secret_v1_data',
    type: 'kubernetes_secret_v1_data',
    api: core('Secret'),
    path: ['data'],
    read: (json) => mapValues(json, atob),
    spell: (entries) => mapValues(entries, btoa),
    arguments: (data) => ({data}),
  },
  {
    name: 'env',
    type: 'kubernetes_env',
    api: DEPLOYMENT,
    object: WORKLOAD,
    path: ['spec', 'template', 'spec', 'containers', 0, 'env'],
    values: [...TEXTS, REFERENCE],
    read: (json) => byKey(json, 'name'),
    spell: (entries) =>
      Object.entries(entries).map(([name, value]) =>
        value === REFERENCE ? {name, valueFrom: {configMapKeyRef: SOURCE}} : {name, value},
      ),
    arguments: (entries) => ({
      ...naming(DEPLOYMENT),
      container: 'main',
      env: Object.entries(entries).map(([name, value]) =>
        value === REFERENCE ? {name, value_from: [{config_map_key_ref: [SOURCE]}]} : {name, value},
      ),
    }),
    needsEntry: true,
  },
  {
    name: 'node_taint',
    type: 'kubernetes_node_taint',
    api: core('Node', false),
    object: {},
    path: ['spec', 'taints'],
    values: TEXTS,
    read: (json) => byKey(json, 'key'),
    spell: taints,
    arguments: (entries) => ({taint: taints(entries)}),
    needsEntry: true,
    isAtomic: true,
  },
];
