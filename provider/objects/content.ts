// From a manifest as people write it to the object that it asks for.
import {scalarText} from '../support/exact-json.ts';
import {arrayOf, dig, isObject, objectOf, put, type Json, type JsonObject} from '../support/json.ts';
import type {KubeObject} from '../kube/index.ts';
import type {State} from '../terraform/value.ts';
import {builtInKind, isSecret} from './built-in.ts';
import {PENDING, toJson} from '../terraform/dynamic.ts';

export const SERVER_METADATA = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export const manifestOf = (state: State): JsonObject => objectOf(toJson(state.manifest));

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** The object without its status and the metadata that only the server writes. */
export const contentOf = (object: JsonObject): KubeObject => ({
  ...omit(object, ['status']),
  metadata: omit(objectOf(object.metadata), SERVER_METADATA),
});

export function wantedBy(manifest: JsonObject): KubeObject {
  const wanted = contentOf(objectOf(withoutUnset(manifest)));
  if (wanted.metadata.namespace === '') delete wanted.metadata.namespace;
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
  if (stringData === PENDING || (stringData && rest.data === PENDING)) return {...rest, data: PENDING};
  const texts = Object.entries(objectOf(stringData));
  if (!isObject(stringData) || texts.some(([, text]) => typeof text === 'object')) return secret;
  const encoded = texts.map(([key, text]) => [key, text === PENDING ? text : btoaText(scalarText(text))]);
  return texts.length ? {...rest, data: {...objectOf(rest.data), ...Object.fromEntries(encoded)}} : rest;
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

export function textIn(object: Json | undefined, ...path: string[]): string | undefined {
  const value = dig(object, ...path);
  return value == null || value === '' || typeof value === 'object' ? undefined : scalarText(value);
}
