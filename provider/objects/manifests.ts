// The Kubernetes objects in a YAML text.
import {isEmptyObject, isObject, type Json, type JsonObject} from '../support/json.ts';
import {decodeYaml, type YamlDocument} from './yaml/decode.ts';

export interface PlacedManifest {
  manifest: JsonObject;
  /** Where it was written, for a message. */
  place(): string;
  /** It was written in HCL, where a null is unset and a number may stand for text. */
  isHcl?: boolean;
  /** It is from a file, and no template or variable has had a part in it. */
  isPublic?: boolean;
}

const listItemsOf = ({kind, items}: JsonObject) =>
  String(kind).endsWith('List') && (Array.isArray(items) || items === null) ? (items ?? []) : undefined;

export function asManifest(value: Json | undefined, place: () => string): JsonObject {
  if (!isObject(value)) throw new Error(`Invalid manifest in ${place()}: it is not an object`);
  const missing = ['apiVersion', 'kind', ...(listItemsOf(value) ? [] : ['metadata'])].filter(
    (key) => value[key] === undefined,
  );
  if (missing.length) throw new Error(`Invalid manifest in ${place()}: it has no ${missing.join(' and no ')}`);
  return value;
}

/** A List gives its items. Those of a list of one kind may leave their own kind out. */
export function unpacked(value: Json | undefined, place: () => string): PlacedManifest[] {
  const manifest = asManifest(value, place);
  const kind = String(manifest.kind).replace(/List$/, '');
  const implied = kind ? {apiVersion: manifest.apiVersion, kind} : {};
  const items = listItemsOf(manifest)?.flatMap((item, i) =>
    unpacked(isObject(item) ? {...implied, ...item} : item, () => `${place()}, item ${i + 1}`),
  );
  return items ?? [{manifest, place}];
}

/** Without the empty ones. */
export const documentsIn = (text: string): YamlDocument[] =>
  decodeYaml(text).filter(({value}) => value !== null && !(isObject(value) && isEmptyObject(value)));

export const manifestsIn = (text: string): PlacedManifest[] =>
  documentsIn(text).flatMap(({value, place}) => unpacked(value, place));
