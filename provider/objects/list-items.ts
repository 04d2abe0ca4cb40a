import {groupBy} from '../support/group.ts';
import {canonicalJson, dig, isScalar, textIn, type Json} from '../support/json.ts';

/**
 * For each item of `from`, the index of the item of `to` with the same values in the key fields. A key field that an item
 * of `from` lacks matches any, since only the server knows its default. Without key fields, the whole value is the key.
 */
export function pairByKey(keys: readonly string[], from: readonly Json[], to: readonly Json[]): (number | undefined)[] {
  // Terraform normalises all text, and a manifest may spell a port as text.
  const spelled = (value: Json | undefined) => (isScalar(value) ? String(value).normalize() : canonicalJson(value));
  const keyOf = (item: Json, given: readonly string[]) =>
    keys.length ? JSON.stringify(given.map((key) => spelled(dig(item, key)))) : spelled(item);
  const indexes = new Map<string, Map<string, number[]>>();
  function indexBy(given: readonly string[]): Map<string, number[]> {
    let index = indexes.get(given.join());
    if (index) return index;
    // Backwards, so that the first of a repeated key is popped first.
    index = groupBy([...to.keys()].reverse(), (i) => keyOf(to[i] ?? null, given));
    indexes.set(given.join(), index);
    return index;
  }

  const taken = new Set<number>();
  const matches = from.map((): number | undefined => undefined);
  const items = from.flatMap((item, i) =>
    item === null ? [] : [{item, i, given: keys.filter((key) => dig(item, key) != null)}],
  );
  // An item that matches any must not take the place of one that gives its whole key.
  for (const {item, i, given} of items.sort((a, b) => b.given.length - a.given.length)) {
    const candidates = indexBy(given).get(keyOf(item, given)) ?? [];
    let match = candidates.pop();
    while (match !== undefined && taken.has(match)) match = candidates.pop();
    if (match !== undefined) taken.add(match);
    matches[i] = match;
  }
  if (indexes.size < 2) return matches;
  // Only their order tells items of one key apart, however each spells that key.
  const matched = [...matches.keys()].filter((i) => matches[i] !== undefined);
  for (const group of groupBy(matched, (i) => keyOf(to[matches[i] ?? -1] ?? null, keys)).values()) {
    const positions = group.map((i) => Number(matches[i])).sort((a, b) => a - b);
    group.forEach((i, n) => (matches[i] = positions[n]));
  }
  return matches;
}

/** Whether each item can be told by a known name, as in most lists of Kubernetes' own kinds. */
export const areNamed = (...lists: readonly Json[][]): boolean =>
  lists.flat().every((item) => item === null || textIn(item, 'name') !== undefined);
