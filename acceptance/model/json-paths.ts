// Reading, changing and comparing JSON by path.
import {arrayOf, dig, isObject, objectOf, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';

export type JsonPath = readonly (string | number)[];

export const pathText = (path: JsonPath): string => path.join('.');

export const parsePath = (text: string): JsonPath => text.split('.').map((step) => (/^\d+$/.test(step) ? +step : step));

/** The same for every item of a list. */
export const fieldText = (path: JsonPath): string => pathText(path.filter((step) => typeof step === 'string'));

/** A copy with the value set, or removed if it is undefined. What is missing on the way is made. */
export function withValue(root: JsonObject, path: JsonPath, value: Json | undefined): JsonObject {
  if (value === undefined && dig(root, ...path) === undefined) return root;
  const put = (json: Json | undefined, [step, ...rest]: JsonPath): Json | undefined => {
    if (step === undefined) return value;
    const inner = put(dig(json, step), rest);
    if (typeof step === 'number') {
      const items = arrayOf(json).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
      return items.length ? items : undefined;
    }
    const {[step]: _, ...others} = objectOf(json);
    return inner === undefined ? others : {...objectOf(json), [step]: inner};
  };
  return objectOf(put(root, path));
}

/** The paths in `json` that a pattern such as `spec.ports.*.nodePort` stands for. The last step need not exist. */
export function matching(json: Json | undefined, pattern: JsonPath): JsonPath[] {
  const [step, ...rest] = pattern;
  if (step === undefined) return [[]];
  if (json === undefined) return [];
  const steps = step === '*' ? arrayOf(json).map((_, i) => i) : [step];
  return steps.flatMap((next) => matching(dig(json, next), rest).map((path) => [next, ...path]));
}

/** The deepest paths at which two values differ. Lists of different lengths differ as a whole. */
export function differences(a: Json | undefined, b: Json | undefined, path: JsonPath = []): JsonPath[] {
  if (sameJson(a, b)) return [];
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, i) => differences(item, b[i], [...path, i]));
  if (!isObject(a) || !isObject(b)) return [path];
  return Object.keys({...a, ...b}).flatMap((key) => differences(a[key], b[key], [...path, key]));
}

/** The path of every scalar. */
export function leaves(json: Json | undefined, path: JsonPath = []): JsonPath[] {
  if (Array.isArray(json)) return json.flatMap((item, i) => leaves(item, [...path, i]));
  if (isObject(json)) return Object.entries(json).flatMap(([key, item]) => leaves(item, [...path, key]));
  return json == null ? [] : [path];
}
