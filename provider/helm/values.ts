// The values that a release is given, merged as Helm merges them.
import {withValue, type IndexedPath} from '../objects/path.ts';
import {decodeYaml} from '../objects/yaml/decode.ts';
import {kubernetesNumber, stringifyForYaml} from '../support/exact-json.ts';
import {dig, isObject, isScalar, objectOf, own, put, sameJson, type Json, type JsonObject} from '../support/json.ts';
import {formatValuePath, parseAssignments, SetSyntaxError, type SetScalar} from './set-syntax.ts';

export interface Values {
  tree: JsonObject;
  /** Where a template is to see an integer, and not a float. */
  integers: readonly IndexedPath[];
  sensitive: readonly IndexedPath[];
}

export interface Setting {
  name: string;
  value: string;
  type?: string;
}

export const NO_VALUES: Values = {tree: {}, integers: [], sensitive: []};

/** Maps merge, and anything else replaces. */
export function mergeTrees(base: JsonObject, over: JsonObject): JsonObject {
  const merged = {...base};
  for (const [key, value] of Object.entries(over)) {
    const before = own(base, key);
    put(merged, key, isObject(value) && isObject(before) ? mergeTrees(before, value) : value);
  }
  return merged;
}

export const mergeValues = (base: Values, over: Values): Values => ({
  tree: mergeTrees(base.tree, over.tree),
  integers: [...base.integers, ...over.integers],
  sensitive: [...base.sensitive, ...over.sensitive],
});

/** The first document of a values file. */
export function valuesFromYaml(text: string): Values {
  const tree = decodeYaml(text).find(({value}) => value !== null)?.value ?? {};
  if (!isObject(tree)) throw new Error('Values must be a YAML map');
  return {...NO_VALUES, tree};
}

/** `json` with a value at a path, and with whatever maps and lists lead there. */
export function withValueAt(json: Json | undefined, [step, ...rest]: IndexedPath, value: Json): Json {
  if (step === undefined) return value;
  if (typeof step === 'string') {
    if (json != null && !isObject(json)) throw new SetSyntaxError('it sets a key of a value that is not a map');
    const map = {...json};
    put(map, step, withValueAt(own(map, step), rest, value));
    return map;
  }
  if (json != null && !Array.isArray(json)) throw new SetSyntaxError('it sets an item of a value that is not a list');
  const list = Array.from({length: Math.max(json?.length ?? 0, step + 1)}, (_, i) => json?.[i] ?? null);
  const item = typeof rest[0] === 'string' && !isObject(list[step]) ? null : list[step];
  return list.with(step, withValueAt(item, rest, value));
}

const jsonOf = (scalar: SetScalar): Json => (typeof scalar === 'bigint' ? kubernetesNumber(String(scalar)) : scalar);

/** Adds one `set`. hashicorp/helm reads a "literal" as YAML, and takes its name for one key at the top. */
export function withSetting(values: Values, {name, value, type}: Setting, isSensitive = false): Values {
  if (type === 'literal') {
    const literal = dig(valuesFromYaml(`key: ${value}`).tree, 'key') ?? null;
    const sensitive = isSensitive ? [...values.sensitive, [name]] : values.sensitive;
    return {...values, tree: withValueAt(values.tree, [name], literal) as JsonObject, sensitive};
  }
  return parseAssignments(`${name}=${value}`, {asText: type === 'string'}).reduce((before, {path, value: set}) => {
    const leaves = Array.isArray(set) ? set.map((item, i) => ({item, at: [...path, i]})) : [{item: set, at: path}];
    return {
      tree: withValueAt(before.tree, path, Array.isArray(set) ? set.map(jsonOf) : jsonOf(set)) as JsonObject,
      integers: [...before.integers, ...leaves.filter(({item}) => typeof item === 'bigint').map(({at}) => at)],
      sensitive: isSensitive ? [...before.sensitive, path] : before.sensitive,
    };
  }, values);
}

/** `json` with each scalar put through `change`. */
export function mapScalars(
  json: Json,
  change: (scalar: Json, path: IndexedPath) => Json,
  path: IndexedPath = [],
): Json {
  if (Array.isArray(json)) return json.map((item, i) => mapScalars(item, change, [...path, i]));
  if (!isObject(json)) return isScalar(json) ? change(json, path) : json;
  return Object.fromEntries(
    Object.entries(json).map(([key, item]) => [key, mapScalars(item ?? null, change, [...path, key])]),
  );
}

export const isUnderAny = (path: IndexedPath, others: readonly IndexedPath[]): boolean =>
  others.some((other) => other.every((step, i) => step === path[i]));

/** The texts and numbers at these paths. A boolean is no secret that masking could keep. */
export function textsAt(tree: JsonObject, paths: readonly IndexedPath[]): string[] {
  const texts = new Set<string>();
  for (const path of paths) {
    mapScalars(dig(tree, ...path) ?? null, (scalar) => {
      if (typeof scalar !== 'boolean' && scalar !== '') texts.add(String(scalar));
      return scalar;
    });
  }
  return [...texts];
}

export interface HelmInput {
  /** For helm's standard input, where it reads every number as a float. */
  input: JsonObject;
  /** They restore the integers that may be on a command line. */
  args: string[];
  /** Where the other integers are. */
  hiddenIntegers: IndexedPath[];
}

export function helmInput({tree, integers, sensitive}: Values): HelmInput {
  const result: HelmInput = {input: tree, args: [], hiddenIntegers: []};
  for (const path of integers) {
    const value = dig(tree, ...path);
    if (typeof value === 'string' || !isScalar(value) || !/^-?\d+$/.test(String(value))) continue;
    if (!isUnderAny(path, sensitive)) result.args.push(`--set=${formatValuePath(path)}=${value}`);
    else result.hiddenIntegers.push(path);
    // A float would round it.
    if (isUnderAny(path, sensitive) && typeof value === 'object')
      result.input = withValueAt(result.input, path, String(value)) as JsonObject;
  }
  return result;
}

/** Helm 4 loses a last line that fills its buffer exactly, unless a line break ends it. */
export const valuesFile = (input: JsonObject): string => `${stringifyForYaml(input)}\n`;

/** A record that helm wrote has been through floats, so its long integers are compared as those. */
export function sameValues(a: JsonObject, b: JsonObject): boolean {
  const rounded = (tree: JsonObject) => mapScalars(tree, (item) => (typeof item === 'object' ? Number(item) : item));
  return sameJson(rounded(a), rounded(b));
}

export function pathsWhere(tree: JsonObject, isMeant: (scalar: Json, path: IndexedPath) => boolean): IndexedPath[] {
  const paths: IndexedPath[] = [];
  mapScalars(tree, (scalar, path) => {
    if (isMeant(scalar, path)) paths.push(path);
    return scalar;
  });
  return paths;
}

/** Where `stored` has a scalar that `given` lacks, or has otherwise. */
export const pathsNotGiven = (stored: JsonObject, given: JsonObject): IndexedPath[] =>
  pathsWhere(stored, (scalar, path) => !sameJson(scalar, dig(given, ...path)));

/** An item of a list leaves a null, so that no other moves. */
export const withoutPaths = (tree: JsonObject, paths: readonly IndexedPath[]): JsonObject =>
  paths.reduce((json, path) => objectOf(withValue(json, path, undefined)), tree);
