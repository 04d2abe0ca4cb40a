// Keeps sensitive values out of what is shown of an object, and out of messages.
import {dig, isObject, isScalar, objectOf, own, type Json, type JsonObject} from '../support/json.ts';
import {LAST_APPLIED} from './added-metadata.ts';
import {isSecret} from './built-in.ts';
import {copiesIn} from './copies.ts';
import {EVERY, follow, overlap, stepText, valuesAt, withValue, type FieldPath} from './path.ts';
import {includes} from './spelling.ts';
import {placesOf} from './user-paths.ts';

const SECRET_PATHS: FieldPath[] = [['data'], ['stringData']];
/** kubectl keeps a copy of the whole object here, so it is hidden whenever anything is. */
export const LAST_APPLIED_PATH: FieldPath = ['metadata', 'annotations', LAST_APPLIED];

/** The paths to hide: a Secret's values and those that were named. An empty list hides nothing. */
export function sensitivePaths(named: readonly FieldPath[] | undefined, object: JsonObject): FieldPath[] {
  return isSecret(object) && named?.length !== 0 ? [...SECRET_PATHS, ...(named ?? [])] : [...(named ?? [])];
}

/**
 * An index in a path counts in the manifest. Where the live list no longer lines up with that one, and its items have no
 * names to find the hidden one by, the path is widened to every item.
 */
export const followingShifts = (paths: readonly FieldPath[], manifest: JsonObject, live: JsonObject): FieldPath[] =>
  paths.map((path) => widened(path, manifest, live, paths));

function widened(path: FieldPath, manifest: JsonObject, live: JsonObject, all: readonly FieldPath[]): FieldPath {
  let [written, found]: Json[][] = [[manifest], [live]];
  return path.map((step, depth) => {
    const [lists = [], liveLists = []] = [written, found].map((values = []) =>
      values.filter((value) => Array.isArray(value)),
    );
    const isHidden = (i: number) => all.some((other) => overlap(other, [...path.slice(0, depth), i]));
    const linesUp = (list: Json[]) =>
      list.every((item) => dig(item, 'name') != null) ||
      lists.some(
        (ours) => ours.length === list.length && ours.every((item, i) => isHidden(i) || includes(list[i], item)),
      );
    const kept = liveLists.every(linesUp) ? step : EVERY;
    written = (written ?? []).flatMap((value) => valuesAt(value, [kept]));
    const names = written.map((item) => dig(item, 'name')).filter((name) => name != null);
    found = (found ?? []).flatMap((value) =>
      Array.isArray(value) && names.length
        ? value.filter((item) => names.includes(dig(item, 'name') ?? ''))
        : valuesAt(value, [kept]),
    );
    return kept;
  });
}

export function withoutSensitive(object: JsonObject, paths: readonly FieldPath[], manifest?: JsonObject): JsonObject {
  if (!paths.length) return object;
  const hidden = (manifest ? followingShifts(paths, manifest, object) : paths).reduce<Json | undefined>(
    (json, path) => hide(json, path, manifest),
    object,
  );
  const places = [...paths.flatMap((path) => placesOf(object, path)), ...copiesIn(object)];
  return objectOf(places.reduce((json, path) => withValue(json, path, undefined), hidden));
}

function hide(json: Json | undefined, [step, ...rest]: FieldPath, manifest: Json | undefined): Json | undefined {
  if (step === undefined) return undefined;
  if (Array.isArray(json)) {
    // Admission may have put other items before the one that the index means.
    const [declared] = valuesAt(manifest, [step]);
    const name = dig(declared, 'name');
    const isMeant = (item: Json, i: number) => overlap([step], [i]) || (name != null && dig(item, 'name') === name);
    return json.map((item, i) => (isMeant(item, i) ? (hide(item, rest, declared) ?? null) : item));
  }
  const key = stepText(step);
  if (!isObject(json) || own(json, key) === undefined) return json;
  return withValue(json, [key], hide(own(json, key), rest, dig(manifest, key)));
}

function leavesOf(json: Json | undefined): string[] {
  if (Array.isArray(json) || isObject(json)) return Object.values(json).flatMap(leavesOf);
  return isScalar(json) && typeof json !== 'boolean' ? [String(json)] : [];
}

/** The values that no message may quote. A Secret's are among them whatever paths were named. */
export function secretValues(named: readonly FieldPath[] | undefined, object: JsonObject): string[] {
  const paths = [...sensitivePaths(named, object), ...(isSecret(object) ? SECRET_PATHS : [])];
  const decoded = isSecret(object) ? leavesOf(object.data).map((text) => Buffer.from(text, 'base64').toString()) : [];
  return [
    ...new Set([
      ...paths.flatMap((path) => placesOf(object, path).flatMap((place) => leavesOf(follow(object, place)))),
      ...decoded,
    ]),
  ];
}
