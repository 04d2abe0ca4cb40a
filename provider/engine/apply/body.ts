// What an update sends. Server-side apply takes the whole object, yet only what the plan changed may change.
import {immutableFieldsIn} from '../../objects/immutability.ts';
import type {KubeObject} from '../../objects/object.ts';
import {follow, stepInto, withValue, type FieldPath} from '../../objects/path.ts';
import {describeRef} from '../../objects/reference.ts';
import {keepingGrownSize} from '../../objects/storage.ts';
import {decide} from '../../support/decision.ts';
import {objectOf, sameJson, textIn, type Json, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {manifestDifferences, pathHash} from './differences.ts';
import {holdsChangedOutside, isMutation, manifestDriftDecision} from './drift.ts';
import {isOurManager, type ApplyOptions, type ApplyRecord, type ObjectUpdate} from './options.ts';

export interface UpdateBody {
  body: KubeObject;
  /** Whether it repeats values of the live object, and so holds only while that stays as it is. */
  repeatsLive: boolean;
  /** Hashes of the paths where it keeps someone's edit, which must not pass for admission's work. */
  keptEdits: string[];
}

export function updateBody(
  update: ObjectUpdate,
  live: KubeObject,
  options: ApplyOptions,
  record: ApplyRecord,
): UpdateBody {
  const {before, after, fieldFacts = []} = update;
  const subject = {wanted: after, object: live, options, record};
  const kept = manifestDifferences(after, live, isOurManager(options, record)).filter((difference) => {
    const drift = {...difference, ...subject};
    if (!sameJson(counterpart(before, after, difference.path), follow(after, difference.path))) return false;
    // The server dropped this from an earlier write, and will again.
    if (difference.live === undefined && isMutation(drift)) return false;
    // The refresh compared another version, so no plan has seen this difference.
    return before.apiVersion === after.apiVersion || decide(manifestDriftDecision, drift).verdict === 'ignore';
  });
  const repeated = [...immutableFieldsIn(fieldFacts, {before, after, live}).unchanged, ...kept];
  const body = repeated.reduce<JsonObject>(
    (json, {path, live: value}) => objectOf(withValue(json, path, value)),
    after,
  );
  if (holdsChangedOutside(body)) {
    throw new Problem(
      `Cannot update ${describeRef(update.ref)}`,
      'ignore_changes covers a sensitive value that was changed outside Terraform, and this edit would have to write it too. Nothing was written.',
    );
  }
  return {
    body: keepingGrownSize(body, live) as KubeObject,
    repeatsLive: repeated.length > 0,
    keptEdits: kept.filter((difference) => !isMutation({...difference, ...subject})).map(pathHash),
  };
}

/** The value that `before` has for a path into `after`. An item with a name may have moved within its list. */
function counterpart(before: Json | undefined, after: Json | undefined, [step, ...rest]: FieldPath): Json | undefined {
  if (step === undefined) return before;
  const next = stepInto(after, step);
  const name = typeof step === 'number' && textIn(next, 'name');
  const hasMoved = name && textIn(stepInto(before, step), 'name') !== name;
  return counterpart(stepInto(before, hasMoved ? {key: name} : step), next, rest);
}
