import {containsUnknown, dig, isObject, objectOf, UNKNOWN, type Json, type JsonObject} from '../support/json.ts';
import type {FieldPath} from './path.ts';

/** A value in which each unknown has been given the value that it had before, so that the server can be asked about the rest. */
export interface WithStandIns<T> {
  value: T;
  unknownPaths: FieldPath[];
  /** Whether a refusal away from the unknown paths can be trusted. An unknown without any stand-in is null. */
  complete: boolean;
}

/** Valid as a label, as an image and as base64. */
const ANY_TEXT = 'aaaa';

const takesAnyText = (path: FieldPath) =>
  /^(labels|annotations|data|args|command)$/.test(String(path.at(-2))) || /^(value|image)$/.test(String(path.at(-1)));

export function withStandIns(planned: JsonObject, earlier: JsonObject): WithStandIns<JsonObject> {
  const unknownPaths: FieldPath[] = [];
  let complete = true;
  function fill(json: Json | undefined, before: Json | undefined, path: FieldPath): Json {
    if (json === UNKNOWN) {
      unknownPaths.push(path);
      const standIn = before ?? (takesAnyText(path) ? ANY_TEXT : null);
      // A selector is refused at the labels that it does not match.
      complete &&= standIn !== null && !path.includes('selector');
      return standIn;
    }
    if (Array.isArray(json)) return json.map((item, i) => fill(item, dig(before, i), [...path, i]));
    if (!isObject(json)) return json ?? null;
    const set = Object.entries(json).filter(([, item]) => item !== undefined);
    return Object.fromEntries(set.map(([key, item]) => [key, fill(item, dig(before, key), [...path, key])]));
  }
  const value = containsUnknown(planned) ? objectOf(fill(planned, earlier, [])) : planned;
  return {value, unknownPaths, complete};
}
