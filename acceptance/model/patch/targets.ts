// The objects that patches are drawn for, each with the fields that a step may set or remove.
import {arrayOf, dig, objectOf, sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {withValue, type JsonPath} from '../json-paths.ts';

export interface Slot {
  /** What an object has there. */
  read(object: JsonObject): Json | undefined;
  /** The object with another value there, or none. */
  write(object: JsonObject, value: Json | undefined): JsonObject;
  /** The patch with this field added. Null removes it. */
  patch(patch: JsonObject, value: Json): JsonObject;
  values: Json[];
  /** A list item, whose removal is another field of the patch than its value. */
  isItem?: boolean;
}

/** A step of a path is a field, or the key of a list item. */
type KeyedPath = (string | JsonObject)[];

const hasKey = (item: Json, key: JsonObject) => Object.keys(key).every((name) => sameJson(dig(item, name), key[name]));

/** The path by indexes, in a copy that has every item on the way. */
function resolved(object: JsonObject, path: KeyedPath): [JsonObject, JsonPath] {
  return path.reduce<[JsonObject, JsonPath]>(
    ([root, at], step) => {
      if (typeof step === 'string') return [root, [...at, step]];
      const items = arrayOf(dig(root, ...at));
      const index = items.findIndex((item) => hasKey(item, step));
      return index < 0 ? [withValue(root, [...at, items.length], step), [...at, items.length]] : [root, [...at, index]];
    },
    [object, []],
  );
}

function setting(object: JsonObject, path: KeyedPath, value: Json | undefined): JsonObject {
  const [root, at] = resolved(object, path);
  return withValue(root, at, value);
}

const field = (path: KeyedPath, ...values: Json[]): Slot => ({
  read: (object) => dig(object, ...resolved(object, path)[1]),
  write: (object, value) => setting(object, path, value),
  patch: (patch, value) => setting(patch, path, value),
  values,
});

/** A list item, told by the value of one of its fields. */
const item = (list: KeyedPath, key: JsonObject, name: string, ...values: Json[]): Slot => ({
  read: field([...list, key, name]).read,
  write: (object, value) => setting(object, [...list, key], value === undefined ? value : {...key, [name]: value}),
  patch: (patch, value) => setting(patch, [...list, key], {...key, ...(value ? {[name]: value} : {$patch: 'delete'})}),
  values,
  isItem: true,
});

export interface Target {
  name: string;
  object: JsonObject;
  slots: Record<string, Slot>;
}

const POD = ['spec', 'template', 'spec'];
const APP = [...POD, 'containers', {name: 'app'}];
const labels = {app: 'web'};

export const DEPLOYMENT: Target = {
  name: 'patched_deployment',
  object: {
    spec: {
      selector: {matchLabels: labels},
      template: {
        metadata: {labels, annotations: {theirs: 'first'}},
        spec: {
          tolerations: [{key: 'theirs', operator: 'Exists'}],
          containers: [
            {name: 'proxy', image: 'proxy:1'},
            {
              name: 'app',
              image: 'app:1',
              env: [
                {name: 'THEIRS', value: 'first'},
                {name: 'DERIVED', value: '$(THEIRS)'},
              ],
              resources: {limits: {memory: '1Gi'}},
            },
          ],
        },
      },
    },
  },
  slots: {
    label: field(['metadata', 'labels', 'example.com/added'], 'one', 'two'),
    otherLabel: field(['metadata', 'labels', 'other'], 'one', 'two'),
    annotation: field(['spec', 'template', 'metadata', 'annotations', 'theirs'], 'first', 'one', 'two'),
    tolerations: field([...POD, 'tolerations'], [{key: 'one', operator: 'Exists'}], [{operator: 'Exists'}]),
    selector: field([...POD, 'nodeSelector', 'pool'], 'one', 'two'),
    otherSelector: field([...POD, 'nodeSelector', 'zone'], 'one', 'two'),
    memory: field([...APP, 'resources', 'limits', 'memory'], '2Gi', '3Gi'),
    user: field([...APP, 'securityContext', 'runAsUser'], 1, 2),
    group: field([...APP, 'securityContext', 'runAsGroup'], 1, 2),
    variable: item([...APP, 'env'], {name: 'THEIRS'}, 'value', 'first', 'one', 'two'),
    newVariable: item([...APP, 'env'], {name: 'ADDED'}, 'value', 'one', 'two'),
    sidecar: item([...POD, 'containers'], {name: 'sidecar'}, 'image', 'sidecar:1', 'sidecar:2'),
  },
};

export const WIDGET: Target = {
  name: 'patched_custom_object',
  object: {spec: {settings: {theirs: 'first'}, args: ['first'], ports: [{name: 'theirs', port: 1}], values: {a: 1}}},
  slots: {
    setting: field(['spec', 'settings', 'theirs'], 'first', 'one', 'two'),
    args: field(['spec', 'args'], ['one'], ['one', 'two']),
    enabled: field(['spec', 'tls', 'enabled'], true, false),
    issuer: field(['spec', 'tls', 'issuer', 'name'], 'one', 'two'),
    freeForm: field(['spec', 'values', 'b', 'c'], 'one', 2),
    port: item(['spec', 'ports'], {name: 'theirs'}, 'port', 1, 2, 3),
    newPort: item(['spec', 'ports'], {name: 'added'}, 'port', 2, 3),
  },
};

/** Without empty lists, and with `dropsEmpty` without empty objects. Items keep their order. */
export function comparable(json: Json | undefined, dropsEmpty: boolean): Json | undefined {
  if (Array.isArray(json)) {
    const items = json.map((inner) => comparable(inner, dropsEmpty) ?? null);
    return items.length ? items : undefined;
  }
  if (typeof json !== 'object' || !json) return json;
  const entries = Object.entries(objectOf(json))
    .map(([name, inner]) => [name, comparable(inner, dropsEmpty)] as const)
    .filter(([, inner]) => inner !== undefined);
  return entries.length || !dropsEmpty ? Object.fromEntries(entries) : undefined;
}
