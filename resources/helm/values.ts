// The values that a release's arguments give, in hashicorp/helm's order.
import {messageOf} from '../../provider/kube/errors.ts';
import {lookalike} from '../../provider/helm/random.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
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
import {itemsOf, textAt, textsOf} from '../../provider/schema/state.ts';
import {dig, own, type JsonObject} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {formatPath, hasUnknown, type Path, type State} from '../../provider/terraform/value.ts';

/** For each name in `set_wo`, where its value went. */
export type WriteOnlyPaths = Record<string, readonly ValuePath[]>;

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

/** All but `set_wo`. What is unknown is left out. */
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

export const writeOnlyNames = (config: State): string[] => itemsOf(config.set_wo).map((item) => settingOf(item).name);

/**
 * Undefined while a value is unknown. `sent` is what the release has, if `set_wo_revision` has not changed: a value that
 * was sent before is taken from there.
 */
export function valuesOf(config: State, sent?: {tree: JsonObject; paths?: WriteOnlyPaths}): GivenValues | undefined {
  let values = plainValuesOf(config);
  if (PLAIN.some((name) => hasUnknown(config[name])) || hasUnknown(config.set_wo_revision)) return undefined;
  if (hasUnknown(config.set_wo) && itemsOf(config.set_wo).length !== (config.set_wo as State[]).length)
    return undefined;
  const [writeOnly, fresh]: [WriteOnlyPaths, ValuePath[]] = [{}, []];
  for (const [i, item] of itemsOf(config.set_wo).entries()) {
    if (hasUnknown([item.name ?? null, item.type ?? null])) return undefined;
    const setting = settingOf(item);
    const paths = reading(['set_wo', i], () => withSetting(NO_VALUES, setting, true)).sensitive;
    const earlier = sent?.paths ? own(sent.paths, setting.name) : paths;
    if (sent && earlier?.every((path) => dig(sent.tree, ...path) !== undefined)) {
      const tree = earlier.reduce(
        (json, path) => withValueAt(json, path, dig(sent.tree, ...path) ?? null) as JsonObject,
        values.tree,
      );
      values = {...values, tree, sensitive: [...values.sensitive, ...earlier]};
      writeOnly[setting.name] = earlier;
    } else {
      if (hasUnknown(item)) return undefined;
      values = reading(['set_wo', i], () => withSetting(values, setting, true));
      writeOnly[setting.name] = paths;
      fresh.push(...paths);
    }
  }
  const tree = mapScalars(values.tree, (scalar, path) =>
    isUnderAny(path, fresh) ? lookalike(scalar) : scalar,
  ) as JsonObject;
  return {values, secondValues: {...values, tree}, writeOnly};
}
