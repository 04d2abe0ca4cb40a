// Reads a manifest back from a live object, for import and for listing.
import {isKubectl, isTerraform} from '../../provider/objects/ownership.ts';
import {dig, isObject, objectOf, own, type Json, type JsonObject} from '../../provider/support/json.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../provider/kube/index.ts';
import {textAt} from '../../provider/schema/state.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {API_VERSION} from './arguments.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {toDynamic} from '../../provider/terraform/dynamic.ts';
import {withValue} from '../../provider/objects/path.ts';
import {extract, isLeaf, union} from '../../provider/objects/field-set.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import type {Target} from './locate.ts';
import {readObject} from './object.ts';
import {sensitivePaths, withoutSensitive} from '../../provider/objects/sensitive.ts';
import {formatTracking} from './tracking.ts';
import {contentOf, LAST_APPLIED, omit} from '../../provider/objects/content.ts';

const ID_KEYS = ['apiVersion', 'kind', 'name', 'namespace'];
const CONTROLLER = /^(kube-(controller-manager|scheduler|apiserver)|kubelet)$/;
const KUBECTL_CREATES = /^kubectl(-create|-client-side-apply|-run|-expose)?$/;
const STAMPS = [
  ['metadata', 'annotations', LAST_APPLIED],
  ['metadata', 'annotations', 'deployment.kubernetes.io/revision'],
  ['spec', 'template', 'metadata', 'annotations', 'kubectl.kubernetes.io/restartedAt'],
];
const NAMESPACE_STAMPS = [
  ['metadata', 'labels', 'kubernetes.io/metadata.name'],
  ['spec', 'finalizers'],
];

export function parseImport(from: {id: string} | {identity: State}): Target {
  if ('identity' in from) {
    const [apiVersion = '', kind, name, namespace] = ['api_version', 'kind', 'name', 'namespace'].map((key) =>
      textAt(from.identity, key),
    );
    if (API_VERSION.test(apiVersion) && kind && name) return {apiVersion, kind, name, namespace};
    throw new Problem('Invalid import identity', 'It needs an api_version such as "apps/v1", a kind and a name.');
  }
  const pairs = from.id.split(',').map((pair) => /^\s*(\w+)=(.*?)\s*$/.exec(pair)?.slice(1) ?? []);
  const {apiVersion = '', kind, name, namespace} = Object.fromEntries(pairs) as Partial<Target>;
  if (
    API_VERSION.test(apiVersion) &&
    kind &&
    name &&
    !name.includes('/') &&
    pairs.every(([key = '']) => ID_KEYS.includes(key))
  )
    return {apiVersion, kind, name, namespace};
  throw new Problem(
    'Invalid import id',
    `The id is such as "apiVersion=v1,kind=ConfigMap,namespace=default,name=settings", with no namespace for a cluster-wide kind. "${from.id}" is not.`,
  );
}

/** Those who wrote the object, as against controllers that added to it. */
function authorsOf(live: KubeObject): ManagedFieldsEntry[] {
  const entries = (live.metadata.managedFields ?? []).filter(({subresource}) => !subresource);
  const known = entries.filter(({manager = ''}) => isKubectl(manager) || isTerraform(manager));
  const [main] = entries
    .filter(({manager = ''}) => !CONTROLLER.test(manager))
    .toSorted((a, b) => weight(b) - weight(a));
  const isExplained = known.some(({manager = ''}) => isTerraform(manager) || KUBECTL_CREATES.test(manager));
  return main && !isExplained && !known.includes(main) ? [main, ...known] : known;
}

/** Controllers write much metadata, so that only breaks a tie. */
function weight({fieldsV1 = {}}: ManagedFieldsEntry): number {
  const size = (fields: Json | undefined) => JSON.stringify(fields ?? {}).length;
  return size(omit(fieldsV1, ['f:metadata', 'f:status'])) + size(fieldsV1['f:metadata']) / 1e6;
}

/** kubectl's copy of what it applied tells set fields from defaults, which managed fields do not. */
function lastApplied(live: KubeObject): JsonObject | undefined {
  try {
    const applied: unknown = JSON.parse(live.metadata.annotations?.[LAST_APPLIED] ?? '');
    return isObject(applied) ? applied : undefined;
  } catch {
    return undefined;
  }
}

function shapedLike(json: Json | undefined, model: Json | undefined): Json | undefined {
  if (Array.isArray(json) && Array.isArray(model) && json.length === model.length)
    return json.map((item, i) =>
      dig(item, 'name') === dig(model[i], 'name') ? (shapedLike(item, model[i]) ?? null) : item,
    );
  if (!isObject(json) || !isObject(model)) return json;
  const keys = Object.keys(model).filter((key) => own(json, key) !== undefined);
  return Object.fromEntries(keys.map((key) => [key, shapedLike(json[key], model[key])]));
}

function withoutStamp(json: Json | undefined, path: string[]): Json | undefined {
  const cleaned = withValue(json, path, undefined);
  const parent = path.slice(0, -1);
  return isLeaf(objectOf(dig(cleaned, ...parent))) ? withValue(cleaned, parent, undefined) : cleaned;
}

function authoredPart(live: KubeObject, authors: ManagedFieldsEntry[]): JsonObject {
  const content = contentOf(live);
  const stamps = builtInKind(live) === 'Namespace' ? [...STAMPS, ...NAMESPACE_STAMPS] : STAMPS;
  const fields = authors.map(({fieldsV1 = {}}) => fieldsV1).reduce(union, {});
  const applied = authors.every(({manager}) => manager === 'kubectl-client-side-apply') && lastApplied(live);
  const part = objectOf(stamps.reduce(withoutStamp, applied ? shapedLike(content, applied) : extract(content, fields)));
  // Unless they were declared, these are a controller's, and a manifest without them must not remove them.
  const declared = applied || (authors.length && authors.every(({operation}) => operation === 'Apply'));
  const metadata = omit(objectOf(part.metadata), declared ? [] : ['finalizers', 'ownerReferences', 'generateName']);
  const {name, namespace} = live.metadata;
  return {
    ...part,
    apiVersion: live.apiVersion,
    kind: live.kind,
    metadata: {...metadata, name, ...(namespace && {namespace})},
  };
}

/** A Secret's values are in neither `manifest` nor `object`. */
export function importedState(live: KubeObject, schema?: KindSchema): State {
  const authors = authorsOf(live);
  const manifest = withoutSensitive(authoredPart(live, authors), sensitivePaths({}, live));
  const names = [...new Set(authors.map(({manager = ''}) => manager))];
  return {
    manifest: toDynamic(manifest),
    object: readObject(live, {}, manifest, schema),
    tracking: formatTracking({uid: live.metadata.uid, overruled: [], authors: names, imported: true}),
    field_manager: [],
    timeouts: [],
    wait: [],
  };
}
