// Places in an object, with list items named by their keys so that a place outlasts a change of order. All of it is pure.
import {follow, formatApiPath, indexOfItem, stepInto, type IndexedPath, type KeyedPath} from './path.ts';
import {arrayOf, isObject, objectOf, omit, sameJson, type Json} from '../support/json.ts';

export const foundAt = (json: Json | undefined, at: KeyedPath): Json | undefined => follow(json, at) ?? undefined;

/** For what asks about a kind of place, such as a schema, and so takes any item for the first. */
export const schemaPath = (at: KeyedPath): IndexedPath => at.map((step) => (typeof step === 'string' ? step : 0));

/** A copy with the value there, or without any. A new list item goes to `index`, or else to the end. */
export function withValueAtKeys(
  json: Json | undefined,
  [step, ...rest]: KeyedPath,
  value: Json | undefined,
  index = Infinity,
): Json | undefined {
  if (step === undefined) return value;
  const found = stepInto(json, step);
  if (found === undefined && value === undefined) return json;
  if (typeof step === 'string') {
    const changed = withValueAtKeys(found, rest, value, index);
    return changed === undefined ? omit(objectOf(json), [step]) : {...objectOf(json), [step]: changed};
  }
  const [items, position] = [arrayOf(json), indexOfItem(json, step.item)];
  const changed = withValueAtKeys(found ?? step.item, rest, value, index);
  const replacement = changed === undefined ? [] : [changed];
  return items.toSpliced(position ?? (rest.length ? Infinity : index), position === undefined ? 0 : 1, ...replacement);
}

export const isWithin = (at: KeyedPath, ancestor: KeyedPath): boolean =>
  ancestor.length <= at.length && ancestor.every((step, i) => sameJson(step, at[i]));

export const samePlace = (a: KeyedPath, b: KeyedPath): boolean => a.length === b.length && isWithin(a, b);

export const overlaps = (a: KeyedPath, b: KeyedPath): boolean => isWithin(a, b) || isWithin(b, a);

/** The objects, lists and items that hold a place, the outermost first. */
export const holdersOf = (at: KeyedPath): KeyedPath[] => at.slice(1).map((_, i) => at.slice(0, i + 1));

export const isItem = (at: KeyedPath): boolean => typeof at.at(-1) === 'object';

export const formatKeyedPath = (at: KeyedPath): string =>
  formatApiPath(
    at.map((step) => {
      if (typeof step === 'string') return /^[\w-]+$/.test(step) ? step : {key: JSON.stringify(step)};
      // An item of a set is its own value, which may be a secret unless it is a finalizer.
      return isObject(step.item) || at[0] === 'metadata' ? step : {key: '…'};
    }),
  );
