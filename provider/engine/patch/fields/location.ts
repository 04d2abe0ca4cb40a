// Places in an object, with list items named by their keys so that a place outlasts a change of order. All of it is pure.
import {pairByKey} from '../../../objects/list-items.ts';
import {formatApiPath} from '../../../objects/path.ts';
import {arrayOf, dig, isObject, objectOf, omit, sameJson, type Json} from '../../../support/json.ts';

/** An item is the object of its key fields, or in a set the value itself. */
export type LocationStep = string | {item: Json};
export type Location = LocationStep[];

export const indexOfItem = (list: Json | undefined, item: Json): number | undefined =>
  pairByKey(Object.keys(objectOf(item)), [item], arrayOf(list))[0];

const child = (json: Json | undefined, step: LocationStep) =>
  dig(json, typeof step === 'string' ? step : (indexOfItem(json, step.item) ?? -1));

export const foundAt = (json: Json | undefined, at: Location): Json | undefined =>
  at.reduce<Json | undefined>(child, json) ?? undefined;

/** A copy with the value there, or without any. A new list item goes to `index`, or else to the end. */
export function withValueAt(
  json: Json | undefined,
  [step, ...rest]: Location,
  value: Json | undefined,
  index = Infinity,
): Json | undefined {
  if (step === undefined) return value;
  const found = child(json, step);
  if (found === undefined && value === undefined) return json;
  if (typeof step === 'string') {
    const changed = withValueAt(found, rest, value, index);
    return changed === undefined ? omit(objectOf(json), [step]) : {...objectOf(json), [step]: changed};
  }
  const [items, position] = [arrayOf(json), indexOfItem(json, step.item)];
  const changed = withValueAt(found ?? step.item, rest, value, index);
  const replacement = changed === undefined ? [] : [changed];
  return items.toSpliced(position ?? (rest.length ? Infinity : index), position === undefined ? 0 : 1, ...replacement);
}

export const isWithin = (at: Location, ancestor: Location): boolean =>
  ancestor.length <= at.length && ancestor.every((step, i) => sameJson(step, at[i]));

export const sameLocation = (a: Location, b: Location): boolean => a.length === b.length && isWithin(a, b);

export const overlaps = (a: Location, b: Location): boolean => isWithin(a, b) || isWithin(b, a);

/** The objects, lists and items that hold a place, the outermost first. */
export const holdersOf = (at: Location): Location[] => at.slice(1).map((_, i) => at.slice(0, i + 1));

export const isItem = (at: Location): boolean => typeof at.at(-1) === 'object';

export const formatLocation = (at: Location): string =>
  formatApiPath(
    at.map((step) => {
      if (typeof step === 'string') return /^[\w-]+$/.test(step) ? step : {key: JSON.stringify(step)};
      if (isObject(step.item)) return {key: Object.values(step.item).join('/')};
      // An item of a set is its own value, which may be a secret unless it is a finalizer.
      return {key: at[0] === 'metadata' ? String(step.item) : '…'};
    }),
  );
