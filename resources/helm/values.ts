// The values that a release's arguments give, in hashicorp/helm's order.
import {messageOf} from '../../provider/kube/errors.ts';
import {lookalike} from '../../provider/helm/random.ts';
import {
  isUnderAny,
  mapScalars,
  mergeValues,
  NO_VALUES,
  valuesFromYaml,
  withSetting,
  withValueAt,
  type Setting,
  type Values,
} from '../../provider/helm/values.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import {itemsOf, textAt, textsOf} from '../../provider/schema/state.ts';
import {dig, isObject, own, type Json, type JsonObject} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {formatPath, hasUnknown, sameValue, UNKNOWN, type Path, type State} from '../../provider/terraform/value.ts';

/** For `values_wo` and each name in `set_wo`, where its value went. */
export type WriteOnlyPaths = Record<string, readonly IndexedPath[]>;

export interface GivenValues {
  values: Values;
  /** With others in place of new write-only values, which may be drawn again before the apply. */
  secondValues: Values;
  writeOnly: WriteOnlyPaths;
}

const PLAIN = ['values', 'set', 'set_list', 'set_sensitive'];

function reading<T>(path: Path, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Problem('Invalid values', `${formatPath(path)}: ${messageOf(error)}.`, path);
  }
}

const settingOf = (item: State): Setting => ({
  name: textAt(item, 'name') ?? '',
  value: Array.isArray(item.value) ? `{${textsOf(item.value).join(',')}}` : (textAt(item, 'value') ?? ''),
  type: textAt(item, 'type'),
});

/** All that are not write-only. What is unknown is left out. */
export function plainValuesOf(state: State): Values {
  let values = NO_VALUES;
  (Array.isArray(state.values) ? state.values : []).forEach((text, i) => {
    if (typeof text === 'string')
      values = mergeValues(
        values,
        reading(['values', i], () => valuesFromYaml(text)),
      );
  });
  for (const name of PLAIN.slice(1)) {
    itemsOf(state[name]).forEach((item, i) => {
      if (!hasUnknown(item))
        values = reading([name, i], () => withSetting(values, settingOf(item), name === 'set_sensitive'));
    });
  }
  return values;
}

/** Stands for all of `values_wo` among the names of `set_wo`, none of which is empty. */
const DOCUMENTS = '';

export const writeOnlyNames = (config: State): string[] => [
  ...(config.values_wo === UNKNOWN || (Array.isArray(config.values_wo) && config.values_wo.length) ? [DOCUMENTS] : []),
  ...itemsOf(config.set_wo).map((item) => settingOf(item).name),
];

/** What the release has. A write-only value is taken from there until its revision changes. */
export interface Sent {
  prior: State;
  tree: JsonObject;
  /** Unset if state does not say where the values went. */
  paths?: WriteOnlyPaths;
}

interface WriteOnly {
  name: string;
  revision: 'set_wo_revision' | 'values_wo_revision';
  /** Where its values go. */
  paths?: readonly IndexedPath[];
  /** Unset while they are unknown. */
  add?(values: Values): Values;
}

/** Maps merge, so they lead to values. Anything else is one. */
const pathsIn = (json: Json | undefined, path: IndexedPath = []): IndexedPath[] =>
  isObject(json) ? Object.entries(json).flatMap(([key, item]) => pathsIn(item, [...path, key])) : [path];

function writeOnlyDocuments({values_wo: texts}: State): WriteOnly {
  const source = {name: DOCUMENTS, revision: 'values_wo_revision'} as const;
  if (hasUnknown(texts)) return source;
  const {tree} = textsOf(texts).reduce(
    (all, text, i) =>
      mergeValues(
        all,
        reading(['values_wo', i], () => valuesFromYaml(text)),
      ),
    NO_VALUES,
  );
  const paths = pathsIn(tree);
  return {...source, paths, add: (values) => mergeValues(values, {tree, integers: [], sensitive: paths})};
}

function writeOnlySetting(item: State, i: number): WriteOnly {
  const add = (values: Values) => reading(['set_wo', i], () => withSetting(values, settingOf(item), true));
  const source = {name: settingOf(item).name, revision: 'set_wo_revision', paths: add(NO_VALUES).sensitive} as const;
  return hasUnknown(item) ? source : {...source, add};
}

const isUnknown = (config: State) =>
  [...PLAIN, 'set_wo_revision', 'values_wo_revision'].some((name) => hasUnknown(config[name])) ||
  (hasUnknown(config.set_wo) && itemsOf(config.set_wo).length !== (config.set_wo as State[]).length) ||
  itemsOf(config.set_wo).some((item) => hasUnknown([item.name ?? null, item.type ?? null]));

/** Where the release has a write-only value that is to stay. */
function pathsSent({name, revision, paths}: WriteOnly, config: State, sent?: Sent) {
  if (!sent || !sameValue(sent.prior[revision], config[revision])) return undefined;
  const earlier = sent.paths ? own(sent.paths, name) : paths;
  return earlier?.every((path) => dig(sent.tree, ...path) !== undefined) ? earlier : undefined;
}

/** Undefined while a value is unknown. */
export function valuesOf(config: State, sent?: Sent): GivenValues | undefined {
  let values = plainValuesOf(config);
  if (isUnknown(config)) return undefined;
  const [writeOnly, fresh]: [WriteOnlyPaths, IndexedPath[]] = [{}, []];
  const documents = writeOnlyNames(config).includes(DOCUMENTS) ? [writeOnlyDocuments(config)] : [];
  for (const source of [...documents, ...itemsOf(config.set_wo).map(writeOnlySetting)]) {
    const earlier = pathsSent(source, config, sent);
    if (earlier) {
      const tree = earlier.reduce(
        (json, path) => withValueAt(json, path, dig(sent?.tree, ...path) ?? null) as JsonObject,
        values.tree,
      );
      values = {...values, tree, sensitive: [...values.sensitive, ...earlier]};
      writeOnly[source.name] = earlier;
    } else {
      if (!source.add || !source.paths) return undefined;
      values = source.add(values);
      writeOnly[source.name] = source.paths;
      fresh.push(...source.paths);
    }
  }
  const tree = mapScalars(values.tree, (scalar, path) =>
    isUnderAny(path, fresh) ? lookalike(scalar) : scalar,
  ) as JsonObject;
  return {values, secondValues: {...values, tree}, writeOnly};
}
