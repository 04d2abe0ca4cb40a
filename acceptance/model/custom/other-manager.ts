// What an operator writes to a custom object.
import {arrayOf, dig, sameJson, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {withValue, type JsonPath} from '../json-paths.ts';

interface Addition {
  path: JsonPath;
  /** It joins the list at the path. Without it, the path is a key's. */
  item?: Json;
}

export const ADDITIONS: Record<string, Addition> = {
  'adds a label': {path: ['metadata', 'labels', 'theirs']},
  'adds a key to a map': {path: ['spec', 'settings', 'theirs']},
  'adds a free-form key': {path: ['spec', 'values', 'theirs']},
  'adds to a keyed list': {path: ['spec', 'ports'], item: {name: 'theirs', protocol: 'TCP'}},
  'adds to a list with two keys': {path: ['spec', 'routes'], item: {host: 'theirs', port: 80}},
  'adds to a set': {path: ['spec', 'tags'], item: 'theirs'},
};

export const RESPELLS = 'respells the interval';
export const INTERVAL = ['spec', 'interval'];

export const respelled = (seconds: string): string => `${parseInt(seconds) / 60}m0s`;

/** An item that is there already moves to the end, since its place among ours means nothing. */
export function withAddition(object: JsonObject, {path, item}: Addition): JsonObject {
  if (item === undefined) return withValue(object, path, 'theirs');
  return withValue(object, path, [...arrayOf(dig(object, ...path)).filter((other) => !sameJson(other, item)), item]);
}

export const hasAddition = (object: JsonObject, {path, item}: Addition): boolean =>
  item === undefined
    ? dig(object, ...path) === 'theirs'
    : arrayOf(dig(object, ...path)).some((other) => sameJson(other, item));
