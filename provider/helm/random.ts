// What a chart draws at random shows as the difference between two renders.
import {isObject, own, sameJson, UNKNOWN, type Json} from '../support/json.ts';

type Pair = [a: Json | undefined, b: Json | undefined];

/** The members side by side, if both are lists of one length or maps with the same keys. */
function paired(a: Json | undefined, b: Json | undefined): [key: string, ...Pair][] | undefined {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length ? a.map((item, i) => [String(i), item, b[i]]) : undefined;
  if (!isObject(a) || !isObject(b) || !sameJson(Object.keys(a).sort(), Object.keys(b).sort())) return undefined;
  return Object.entries(a).map(([key, item]) => [key, item, own(b, key)]);
}

/** What two renders agree on, with the rest unknown. */
export function agreed(a: Json | undefined, b: Json | undefined): Json {
  if (sameJson(a, b)) return a ?? null;
  const members = paired(a, b)?.map(([key, x, y]) => [key, agreed(x, y)] as const);
  if (!members) return UNKNOWN;
  return Array.isArray(a) ? members.map(([, item]) => item) : Object.fromEntries(members);
}

/** Whether `drawn` could be another render of what `agreed` gave. */
export const fits = (drawn: Json | undefined, pattern: Json | undefined): boolean =>
  pattern === UNKNOWN || (paired(drawn, pattern)?.every(([, x, y]) => fits(x, y)) ?? sameJson(drawn, pattern));

const ALPHABETS = ['123456789', 'abcdef', 'ghijklmnopqrstuvwxyz', 'ABCDEF', 'GHIJKLMNOPQRSTUVWXYZ'];

/** Another value of the same form, which shows where a value lands that may differ at apply. */
export function lookalike(scalar: Json): Json {
  if (typeof scalar === 'boolean') return scalar;
  if (typeof scalar !== 'string') return scalar === 0 ? 1 : Number(lookalike(String(scalar)));
  const shifted = scalar.replace(/\w/g, (character) => {
    const alphabet = ALPHABETS.find((letters) => letters.includes(character));
    return alphabet?.charAt((alphabet.indexOf(character) + 1) % alphabet.length) ?? character;
  });
  return shifted === scalar ? `${scalar}x` : shifted;
}
