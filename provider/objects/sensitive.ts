// Keeps the values under `sensitive_fields` out of `object` and out of messages.
import {scalarText} from '../support/exact-json.ts';
import {dig, isObject, objectOf, own, type Json, type JsonObject} from '../support/json.ts';
import {textsOf} from '../schema/state.ts';
import type {State} from '../terraform/value.ts';
import {isSecret} from './built-in.ts';
import {overlap, parsePaths, valuesAt, withValue, type FieldPath} from './path.ts';
import {LAST_APPLIED} from './content.ts';

const SECRET_PATHS: FieldPath[] = [['data'], ['stringData']];

export function sensitivePaths(state: State, object: JsonObject): FieldPath[] {
  if (state.sensitive_fields == null) return isSecret(object) ? SECRET_PATHS : [];
  const paths = parsePaths(textsOf(state.sensitive_fields));
  if (!isSecret(object)) return paths;
  return paths.flatMap((path) => (path[0] === 'stringData' ? [path, ['data', ...path.slice(1)]] : [path]));
}

export function withoutSensitive(object: JsonObject, paths: readonly FieldPath[], manifest?: JsonObject): JsonObject {
  if (!paths.length) return object;
  // kubectl keeps a copy of the whole object in this annotation.
  const all = [...paths, ['metadata', 'annotations', LAST_APPLIED]];
  return objectOf(all.reduce<Json | undefined>((json, path) => hide(json, path, manifest), object));
}

function hide(json: Json | undefined, [step, ...rest]: FieldPath, manifest: Json | undefined): Json | undefined {
  if (step === undefined) return undefined;
  if (Array.isArray(json)) {
    // An index counts in the manifest, and admission may have put other items before that one.
    const [declared] = valuesAt(manifest, [step]);
    const name = dig(declared, 'name');
    const isMeant = (item: Json, i: number) => overlap([step], [i]) || (name != null && dig(item, 'name') === name);
    return json.map((item, i) => (isMeant(item, i) ? (hide(item, rest, declared) ?? null) : item));
  }
  const key = String(step);
  if (!isObject(json) || own(json, key) === undefined) return json;
  return withValue(json, [key], hide(own(json, key), rest, dig(manifest, key)));
}

function leaves(json: Json | undefined): string[] {
  if (json == null || typeof json === 'boolean') return [];
  return typeof json === 'object' ? Object.values(json).flatMap(leaves) : [scalarText(json)];
}

/** The values that no message may quote. A Secret's are among them whatever `sensitive_fields` says. */
export function secretValues(state: State, object: JsonObject): string[] {
  const paths = [...sensitivePaths(state, object), ...(isSecret(object) ? SECRET_PATHS : [])];
  const decoded = isSecret(object) ? leaves(object.data).map((text) => Buffer.from(text, 'base64').toString()) : [];
  return [...new Set([...paths.flatMap((path) => leaves(valuesAt(object, path))), ...decoded])];
}
