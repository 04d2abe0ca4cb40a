// From a manifest as people write it to the object that it asks for.

import {
  arrayOf,
  isObject,
  isScalar,
  objectOf,
  omit,
  put,
  UNKNOWN,
  type Json,
  type JsonObject,
} from '../support/json.ts';
import {builtInKind, isClusterWide, isSecret} from './built-in.ts';
import type {KubeObject, ObjectMeta} from './object.ts';
import type {FieldPath} from './path.ts';

const SERVER_METADATA = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];

/** The object without its status and the metadata that only the server writes. */
export const contentOf = (object: JsonObject): KubeObject => ({
  ...omit(object, ['status']),
  metadata: (object.metadata === UNKNOWN ? UNKNOWN : omit(objectOf(object.metadata), SERVER_METADATA)) as ObjectMeta,
});

export function wantedBy(manifest: JsonObject): KubeObject {
  const wanted = contentOf(objectOf(withoutUnset(manifest)));
  if (wanted.metadata.namespace === '' || isClusterWide(wanted)) delete wanted.metadata.namespace;
  if (wanted.metadata.name === '') delete wanted.metadata.name;
  // A controller fills the rules of an aggregated role, which vendors ship as an empty list.
  if (builtInKind(wanted) === 'ClusterRole' && wanted.aggregationRule && !arrayOf(wanted.rules).length)
    delete wanted.rules;
  return isSecret(wanted) ? withTextAsData(wanted) : wanted;
}

/** A null is an unset field, and an empty `caBundle` a place kept for a certificate injector. */
function withoutUnset(json: Json): Json {
  if (Array.isArray(json)) return json.map(withoutUnset);
  if (!isObject(json)) return json;
  const kept: JsonObject = {};
  for (const key in json) {
    const value = json[key];
    if (value != null && !(key === 'caBundle' && value === '' && (json.service || json.url)))
      put(kept, key, withoutUnset(value));
  }
  return kept;
}

/** The server never forgets a key that it was given as `stringData`. */
function withTextAsData(secret: KubeObject): KubeObject {
  const {stringData, ...rest} = secret;
  if (stringData === UNKNOWN || (stringData && rest.data === UNKNOWN)) return {...rest, data: UNKNOWN};
  const texts = Object.entries(objectOf(stringData));
  if (!isObject(stringData) || texts.some(([, text]) => !isScalar(text) && text !== UNKNOWN)) return secret;
  const encoded = texts.map(([key, text]) => [key, text === UNKNOWN ? text : btoaText(String(text))]);
  return texts.length ? {...rest, data: {...objectOf(rest.data), ...Object.fromEntries(encoded)}} : rest;
}

/** Paths that a user wrote, with those into a Secret's `stringData` also where the server keeps them. */
export function withDataPaths(paths: readonly FieldPath[], manifest: JsonObject): FieldPath[] {
  if (!isSecret(manifest)) return [...paths];
  return paths.flatMap((path) => {
    if (path[0] !== 'stringData') return [path];
    const keys = path.length > 1 ? path.slice(1, 2) : Object.keys(objectOf(manifest.stringData));
    return [path, ...keys.map((key) => ['data', key])];
  });
}

const btoaText = (text: string) => Buffer.from(text).toString('base64');

/** Drops the nulls that hold the places of list items. */
export function withoutGaps<T extends Json | undefined>(json: T): T {
  if (Array.isArray(json)) return json.filter((item) => item !== null).map(withoutGaps) as T;
  if (!isObject(json)) return json;
  // A schema's `enum` is the one list in which null is a value.
  const entries = Object.entries(json).map(([key, value]) => [key, key === 'enum' ? value : withoutGaps(value)]);
  return Object.fromEntries(entries) as T;
}

/** Where partial resources write. The server fills in nothing here, and stores nothing for an empty map or list. */
export const holdsEntries = (path: FieldPath): boolean =>
  /^data$|(^|\.)metadata\.(labels|annotations)$|[cC]ontainers\.\d+\.env$/.test(path.join('.'));
