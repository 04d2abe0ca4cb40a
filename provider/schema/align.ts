// Which item of one list is which item of another. Never by index: webhooks prepend, and people remove the first.

import {digest} from '../support/digest.ts';
import {canonicalJson, type JsonObject} from '../support/json.ts';
import {covers, normalize, normalizeObject} from './equivalence.ts';
import type {Nested} from './field.ts';

function identify({key, shape}: Nested, item: JsonObject): string {
  if (!key) return digest(normalizeObject(shape, item, true));
  return key
    .map((api) => {
      const member = shape.wire.find((candidate) => candidate.api === api);
      if (!member) throw new Error(`The list key "${api}" is not a field of its items.`);
      const value = normalize(member, item[api]) ?? member.default ?? '';
      return typeof value === 'object' ? canonicalJson(value) : value;
    })
    .join('/');
}

/** A name for each item, unique in the list: its key, and which occurrence of that key it is. */
export function itemKeys(traits: Nested, items: readonly JsonObject[]): string[] {
  const seen = new Map<string, number>();
  return items.map((item) => {
    const key = identify(traits, item);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return earlier ? `${key}#${earlier}` : key;
  });
}

/** For each item of `from`, the index of its counterpart in `to`. */
export function align(traits: Nested, from: readonly JsonObject[], to: readonly JsonObject[]): (number | undefined)[] {
  if (!from.length || !to.length) return from.map(() => undefined);
  const positions = new Map(itemKeys(traits, to).map((key, index) => [key, index]));
  const found = itemKeys(traits, from).map((key) => positions.get(key));
  if (!traits.key && found.includes(undefined)) alignByLikeness(traits, from, to, found);
  return found;
}

/** How far an edited item is looked for from its old place. Without a limit, editing a long list takes quadratic time. */
const LIKENESS_WINDOW = 32;

/** Items without a key: one that only gained or lost fields is the same item, and so is one edited in place. */
function alignByLikeness(
  {shape}: Nested,
  from: readonly JsonObject[],
  to: readonly JsonObject[],
  found: (number | undefined)[],
): void {
  const taken = new Set(found);
  const free = new Map(to.flatMap((item, j) => (taken.has(j) ? [] : [[j, normalizeObject(shape, item)] as const])));
  const unmatched: number[] = [];
  from.forEach((item, i) => {
    if (found[i] !== undefined) return;
    const normal = normalizeObject(shape, item);
    let match: number | undefined;
    for (let j = Math.max(0, i - LIKENESS_WINDOW); j <= i + LIKENESS_WINDOW && match === undefined; j++) {
      const other = free.get(j);
      if (other && (covers(other, normal) || covers(normal, other))) match = j;
    }
    if (match === undefined) unmatched.push(i);
    else free.delete((found[i] = match));
  });
  if (unmatched.length !== free.size) return;
  const left = [...free.keys()];
  unmatched.forEach((i, n) => (found[i] = left[n]));
}
