// Reads a manifest back from a live object, for import and for listing.
import {isAddedByTool, LAST_APPLIED} from '../../objects/added-metadata.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {contentOf} from '../../objects/content.ts';
import {extract, union} from '../../objects/field-set.ts';
import {authorsOf} from '../../objects/managers.ts';
import type {KubeObject, ManagedFieldsEntry} from '../../objects/object.ts';
import {withValue} from '../../objects/path.ts';
import {sensitivePaths, withoutSensitive} from '../../objects/sensitive.ts';
import {dig, isEmptyObject, isObject, objectOf, omit, own, type Json, type JsonObject} from '../../support/json.ts';
import type {ApplyRecord} from './options.ts';

const STAMPED_MAPS = [
  ['metadata', 'labels'],
  ['metadata', 'annotations'],
  ['spec', 'template', 'metadata', 'annotations'],
];

const JOB_STAMPED_MAPS = [
  ['spec', 'selector', 'matchLabels'],
  ['spec', 'template', 'metadata', 'labels'],
];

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

function stampsIn(live: KubeObject): string[][] {
  const keys = [...STAMPED_MAPS, ...(builtInKind(live) === 'Job' ? JOB_STAMPED_MAPS : [])].flatMap((map) =>
    Object.keys(objectOf(dig(live, ...map))).flatMap((key) => (isAddedByTool(key, live) ? [[...map, key]] : [])),
  );
  return builtInKind(live) === 'Namespace' ? [...keys, ['spec', 'finalizers']] : keys;
}

function withoutStamp(json: Json | undefined, path: string[]): Json | undefined {
  const cleaned = withValue(json, path, undefined);
  const parent = path.slice(0, -1);
  return isEmptyObject(objectOf(dig(cleaned, ...parent))) ? withValue(cleaned, parent, undefined) : cleaned;
}

export function authoredPart(live: KubeObject, authors: ManagedFieldsEntry[]): JsonObject {
  const content = contentOf(live);
  const stamps = stampsIn(live);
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

/** The manifest that the object's authors wrote, without a Secret's values. */
export function adoptObject(live: KubeObject): {manifest: JsonObject; record: ApplyRecord} {
  const authors = authorsOf(live);
  return {
    manifest: withoutSensitive(authoredPart(live, authors), sensitivePaths(undefined, live)),
    record: {
      uid: live.metadata.uid,
      mutated: [],
      authors: [...new Set(authors.map(({manager = ''}) => manager))],
      imported: true,
    },
  };
}
