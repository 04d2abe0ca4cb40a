// The annotations in which deployment tools keep a copy of an object, secrets and all.
import {dig, objectOf, textIn, type JsonObject} from '../support/json.ts';
import {isSecret} from './built-in.ts';

const KNOWN_COPIES = [
  'banzaicloud.com/last-applied',
  'kapp.k14s.io/original',
  'kapp.k14s.io/original-diff',
  'kubectl.kubernetes.io/last-applied-configuration',
  'objectset.rio.cattle.io/applied',
];

/** How gzip and zip begin in base64. */
const PACKED = /^(H4sI|UEsDB)/;
/** A Secret's values in JSON or YAML. */
const DATA_SECTION = /"(data|stringData)"\s*:\s*\{|^\s*(data|stringData):/m;
/** Shorter base64 may occur in other text by chance. */
const SHORTEST_VALUE = 8;

/** Any tool's copy of a Secret is told by its content, also when that is in base64 or the values have changed since. */
export function holdsCopy(key: string, object: JsonObject): boolean {
  if (KNOWN_COPIES.includes(key)) return true;
  const text = isSecret(object) && textIn(object, 'metadata', 'annotations', key);
  if (!text) return false;
  const values = Object.values(objectOf(object.data)).map(String);
  return (
    PACKED.test(text) ||
    [text, Buffer.from(text, 'base64').toString()].some((spelling) => DATA_SECTION.test(spelling)) ||
    values.some((value) => value.length >= SHORTEST_VALUE && text.includes(value))
  );
}

export const copiesIn = (object: JsonObject): string[][] =>
  Object.keys(objectOf(dig(object, 'metadata', 'annotations')))
    .filter((key) => holdsCopy(key, object))
    .map((key) => ['metadata', 'annotations', key]);
