// Paths that a user names in a set's objects, in which a list's item may be given by its name.
import {refIn} from '../../objects/reference.ts';
import {counterpart, EVERY, parsePath, stepText, withValue, type FieldPath} from '../../objects/path.ts';
import {isObject, objectOf, textIn, type Json, type JsonObject} from '../../support/json.ts';
import {withDataPaths} from '../../objects/content.ts';
import {isSecret} from '../../objects/built-in.ts';
import type {BundleOptions} from './options.ts';

/** Also reads a path as a plan prints it, with no quotes in its brackets. */
export const parseShownPath = (text: string): FieldPath | undefined =>
  parsePath(
    text.replace(/\["(?:[^"\\]|\\.)*"\]|\[([^\]"]+)\]/g, (whole, bare?: string) =>
      bare === undefined || /^\s*(\d+|\*)\s*$/.test(bare) ? whole : `[${JSON.stringify(bare)}]`,
    ),
  );

/** The places in this value that a path names, with list items by index. The last field need not be there. */
export function placesOf(json: Json | undefined, [step, ...rest]: FieldPath): FieldPath[] {
  if (step === undefined) return [[]];
  const below = (at: string | number, value: Json | undefined) => placesOf(value, rest).map((path) => [at, ...path]);
  const text = stepText(step);
  if (Array.isArray(json))
    return json.flatMap((item, i) =>
      step === EVERY || text === String(i) || text === textIn(item, 'name') ? below(i, item) : [],
    );
  if (!isObject(json)) return [];
  return (step === EVERY ? Object.keys(json) : [text]).flatMap((key) =>
    below(key, Object.hasOwn(json, key) ? json[key] : undefined),
  );
}

export function ignoredPlaces(object: JsonObject, {ignoredFields}: BundleOptions): FieldPath[] {
  if (!ignoredFields.length) return [];
  const {api, name, namespace} = refIn(object);
  const paths = ignoredFields
    .filter((it) => (it.kind ?? api.kind) === api.kind && (it.name ?? name) === name)
    .filter((it) => (it.namespace ?? namespace) === namespace)
    .flatMap((it) => it.paths);
  // A Secret's texts are among its data by now.
  const whole = isSecret(object) && paths.some((path) => path.join() === 'stringData') ? [['data']] : [];
  return [...withDataPaths(paths, object), ...whole].flatMap((path) => placesOf(object, path));
}

/** An object whose ignored fields are as they were, so that no change is planned there. A new list item keeps its own. */
export function keepingIgnored<T extends JsonObject>(object: T, earlier: JsonObject, options: BundleOptions): T {
  return ignoredPlaces(object, options).reduce((json, path) => {
    const item = path.slice(0, path.findLastIndex((step) => typeof step === 'number') + 1);
    if (counterpart(earlier, object, item) == null) return json;
    return objectOf(withValue(json, path, counterpart(earlier, object, path))) as T;
  }, object);
}
