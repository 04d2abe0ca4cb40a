// A list that the API owns as one value, such as a node's taints. The whole list is sent, with only our items changed.
import {applyMergePatch} from '../../objects/merge-patch.ts';
import type {KubeObject} from '../../objects/object.ts';
import {Ownership} from '../../objects/ownership.ts';
import {stepText} from '../../objects/path.ts';
import {objectOf, type Json, type JsonObject} from '../../support/json.ts';
import {Diagnostics, Problem} from '../../terraform/diagnostics.ts';
import {allIn, byKey, keysAt, type EntriesChange} from './entries.ts';

/** Every part of the change is in the same list. */
export function withAtomicList(
  applied: JsonObject,
  change: EntriesChange,
  live: KubeObject,
  force: boolean,
  diagnostics: Diagnostics,
): JsonObject {
  const [place] = [...change.after, ...change.before];
  if (!place?.atomic) return applied;
  const {atomic, path} = place;
  const [had, present] = [keysAt(change.before, place), allIn(live, place)];
  const wanted = new Map(change.after.flatMap((other) => [...byKey(other)]));
  const isSame = (key: string) =>
    present.has(key) && atomic.same(objectOf(present.get(key)), objectOf(wanted.get(key)));
  const taken = force ? [] : [...wanted.keys()].filter((key) => present.has(key) && !had.has(key));
  if (!taken.every(isSame)) {
    const writers = Ownership.of(live).at(path).writers.join('", "') || 'unknown';
    throw entryConflict(
      taken
        .filter((key) => !isSame(key))
        .map((key) => `${atomic.noun} ${key}: conflict with "${writers}", which last wrote the ${atomic.noun}s`),
    );
  }
  for (const key of taken)
    diagnostics.warn(
      `The ${live.kind?.toLowerCase()} already has this ${atomic.noun}`,
      `${key} is managed here from now on, and destroy leaves it as it was.`,
    );

  for (const key of had) if (!wanted.has(key)) present.delete(key);
  for (const [key, item] of wanted) if (!isSame(key)) present.set(key, item);
  return applyMergePatch(
    applied,
    objectOf(path.reduceRight<Json>((value, step) => ({[stepText(step)]: value}), [...present.values()])),
  );
}

export const entryConflict = (lines: readonly string[]): Problem =>
  new Problem(
    'Field manager conflict',
    `Another manager has set a different value, so nothing was changed.\n\n${lines.map((line) => `  ${line}`).join('\n')}` +
      '\n\nSet force = true to take it over.',
  );
