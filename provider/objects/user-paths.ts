// Paths that a user names in an object, in which a list's item may be given by its name.
import {isObject, type Json} from '../support/json.ts';
import {EVERY, namesItem, overlap, stepText, type FieldPath} from './path.ts';

/** The places in this value that a path names, with list items by index. The last field need not be there. */
export function placesOf(json: Json | undefined, [step, ...rest]: FieldPath): FieldPath[] {
  if (step === undefined) return [[]];
  const below = (at: string | number, value: Json | undefined) => placesOf(value, rest).map((path) => [at, ...path]);
  const text = stepText(step);
  if (Array.isArray(json)) return json.flatMap((item, i) => (namesItem(step, item, i) ? below(i, item) : []));
  if (!isObject(json)) return [];
  return (step === EVERY ? Object.keys(json) : [text]).flatMap((key) =>
    below(key, Object.hasOwn(json, key) ? json[key] : undefined),
  );
}

/** The paths, and those that name items or every key of a map also by index and key, as far as this value has them. */
export const withIndexedPaths = (paths: readonly FieldPath[], json: Json): FieldPath[] =>
  paths.flatMap((path) => {
    const indexed = path.flatMap((_, i) =>
      placesOf(json, path.slice(0, i + 1)).map((place): FieldPath => [...place, ...path.slice(i + 1)]),
    );
    const distinct = new Map(indexed.map((other) => [JSON.stringify(other), other]));
    return [path, ...[...distinct.values()].filter((other) => !overlap(path, other))];
  });
