import {isObject, objectOf, own, put, sameJson, type JsonObject} from '../support/json.ts';

/** The JSON merge patch that turns one object into another. Empty when they are the same. */
export function mergePatch(from: JsonObject, to: JsonObject): JsonObject {
  const patch: JsonObject = {};
  for (const key of new Set([...Object.keys(from), ...Object.keys(to)])) {
    const [before, after] = [own(from, key), own(to, key)];
    if (sameJson(before, after)) continue;
    put(patch, key, isObject(before) && isObject(after) ? mergePatch(before, after) : (after ?? null));
  }
  return patch;
}

export function applyMergePatch(object: JsonObject, patch: JsonObject): JsonObject {
  const result = {...object};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else put(result, key, isObject(value) ? applyMergePatch(objectOf(own(object, key)), value) : value);
  }
  return result;
}
