// The fields of a set's objects that `ignore_fields` names.
import {refIn} from '../../objects/reference.ts';
import {counterpart, withValue, type FieldPath} from '../../objects/path.ts';
import {objectOf, type JsonObject} from '../../support/json.ts';
import {withDataPaths} from '../../objects/content.ts';
import {isSecret} from '../../objects/built-in.ts';
import {placesOf} from '../../objects/user-paths.ts';
import type {BundleOptions, ObjectSelection} from './options.ts';

export function isMeantBy(it: ObjectSelection, object: JsonObject): boolean {
  const {api, name, namespace} = refIn(object);
  return (it.kind ?? api.kind) === api.kind && (it.name ?? name) === name && (it.namespace ?? namespace) === namespace;
}

export function ignoredPlaces(object: JsonObject, {ignoredFields}: BundleOptions): FieldPath[] {
  if (!ignoredFields.length) return [];
  const paths = ignoredFields.filter((it) => isMeantBy(it, object)).flatMap((it) => it.paths);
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
