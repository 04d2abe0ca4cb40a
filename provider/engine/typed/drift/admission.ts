// What the server and its webhooks did to our own write.
import {formatApiPath} from '../../../objects/path.ts';
import type {Shape} from '../../../schema/shape.ts';
import {digest} from '../../../support/digest.ts';
import type {JsonObject} from '../../../support/json.ts';
import {isClusterEntry, isControllerFilled} from './ignored.ts';
import {walkDifferences, type FieldDifference} from './walk.ts';

const ADDED = '+';

/** An addition is remembered by its place alone, since a webhook may give it a new value on anybody's write. */
export function fingerprint({member, known, live}: FieldDifference): string | undefined {
  if (known === undefined) return ADDED;
  return member.sensitive ? undefined : digest([known, live ?? null]);
}

/** Every way in which `live` differs from `known`, apart from what the server is expected to fill. */
export function unexpectedDifferences(shape: Shape, known: JsonObject, live: JsonObject): FieldDifference[] {
  const found: FieldDifference[] = [];
  walkDifferences(shape, known, live, {
    takeLive(difference) {
      const expected = difference.filling || isControllerFilled(difference, live);
      if (!expected && !(difference.known === undefined && isClusterEntry(difference, live))) found.push(difference);
      return false;
    },
  });
  return found;
}

export interface WriteSnapshots {
  /** What the plan asked for. */
  wanted: JsonObject;
  /** That, merged into the live object. */
  sent: JsonObject;
  stored: JsonObject;
}

/**
 * Renews the record of admission's work after a write. A difference that was already in what we sent is someone
 * else's edit, and must not become the baseline, unless an earlier write recorded it.
 */
export function learnFromWrite(
  shape: Shape,
  {wanted, sent, stored}: WriteSnapshots,
  earlier: Record<string, string> = {},
) {
  const carried = sent === wanted ? [] : unexpectedDifferences(shape, wanted, sent);
  const alreadySent = new Map(
    carried.map((difference) => [formatApiPath(difference.apiPath), fingerprint(difference)]),
  );
  const admitted: Record<string, string> = {};
  const mutated: FieldDifference[] = [];
  for (const difference of unexpectedDifferences(shape, wanted, stored)) {
    const [path, print] = [formatApiPath(difference.apiPath), fingerprint(difference)];
    const familiar = difference.known === undefined ? path in earlier : print !== undefined && earlier[path] === print;
    if (!familiar && alreadySent.has(path) && alreadySent.get(path) === print) continue;
    if (print) admitted[path] = familiar ? (earlier[path] ?? print) : print;
    if (!familiar && difference.known !== undefined) mutated.push(difference);
  }
  return {admitted, mutated};
}

/** The state after a write: what was planned, completed by what the server filled. */
export function completeFromLive(shape: Shape, wanted: JsonObject, live: JsonObject) {
  const foreign: string[] = [];
  const model = walkDifferences(shape, wanted, live, {
    takeLive(difference) {
      if (difference.known !== undefined || isClusterEntry(difference, live)) return false;
      if (isControllerFilled(difference, live)) foreign.push(formatApiPath(difference.apiPath));
      return difference.filling === true || isControllerFilled(difference, live);
    },
  });
  return {model, foreign};
}
