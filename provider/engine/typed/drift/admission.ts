// What the server and its webhooks did to our own write.
import type {JsonObject} from '../../../support/json.ts';
import {digest} from '../../../schema/align.ts';
import type {Shape} from '../../../schema/shape.ts';
import {isFilled, isHidden} from './ignored.ts';
import {reconcile, type Difference} from './walk.ts';

const ADDED = '+';

/** An addition is remembered by its place alone, since a webhook may give it a new value on anybody's write. */
export function fingerprint({member, known, live}: Difference): string | undefined {
  if (known === undefined) return ADDED;
  return member.sensitive ? undefined : digest([known, live ?? null]);
}

/** Every way in which `live` differs from `known`, apart from what the server is expected to fill. */
export function differences(shape: Shape, known: JsonObject, live: JsonObject): Difference[] {
  const found: Difference[] = [];
  reconcile(shape, known, live, {
    accepts(difference) {
      const expected = difference.filling || isFilled(difference, live);
      if (!expected && !(difference.known === undefined && isHidden(difference, live))) found.push(difference);
      return false;
    },
  });
  return found;
}

export interface Write {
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
export function learnFromWrite(shape: Shape, {wanted, sent, stored}: Write, earlier: Record<string, string> = {}) {
  const carried = sent === wanted ? [] : differences(shape, wanted, sent);
  const alreadySent = new Map(carried.map((difference) => [String(difference.trail), fingerprint(difference)]));
  const admitted: Record<string, string> = {};
  const overruled: Difference[] = [];
  for (const difference of differences(shape, wanted, stored)) {
    const [path, print] = [String(difference.trail), fingerprint(difference)];
    const familiar = difference.known === undefined ? path in earlier : print !== undefined && earlier[path] === print;
    if (!familiar && alreadySent.has(path) && alreadySent.get(path) === print) continue;
    if (print) admitted[path] = familiar ? (earlier[path] ?? print) : print;
    if (!familiar && difference.known !== undefined) overruled.push(difference);
  }
  return {admitted, overruled};
}

/** The state after a write: what was planned, completed by what the server filled. */
export function completeFromLive(shape: Shape, wanted: JsonObject, live: JsonObject) {
  const foreign: string[] = [];
  const model = reconcile(shape, wanted, live, {
    accepts(difference) {
      if (difference.known !== undefined || isHidden(difference, live)) return false;
      if (isFilled(difference, live)) foreign.push(String(difference.trail));
      return difference.filling === true || isFilled(difference, live);
    },
  });
  return {model, foreign};
}
