// What an update sends. Server-side apply takes the whole object, yet only what the plan changed may change.
import {immutableFieldsIn} from '../../objects/immutability.ts';
import type {KubeObject} from '../../objects/object.ts';
import {counterpart, follow, overlap, stepInto, withValue, type FieldPath} from '../../objects/path.ts';
import {followingShifts} from '../../objects/sensitive.ts';
import {keepingGrownSize} from '../../objects/storage.ts';
import {decide} from '../../support/decision.ts';
import {arrayOf, isObject, objectOf, sameJson, type Json, type JsonObject} from '../../support/json.ts';
import {manifestDifferences, pathHash} from './differences.ts';
import {isFilledByOthers, isMutation, isRespelledByOperator, manifestDriftDecision} from './drift.ts';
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
  const kept = manifestDifferences(after, live, isOurManager(options, record), before).filter((difference) => {
    const drift = {...difference, ...subject};
    // Our spelling of the same amount would only conflict with the operator's.
    if (isRespelledByOperator(drift)) return true;
    // A key that is new and empty takes nothing from whoever has filled it.
    if (difference.earlier === undefined && isFilledByOthers(drift)) return true;
    if (!sameJson(difference.earlier, follow(after, difference.path))) return false;
    // The server dropped this from an earlier write, and will again.
    if (difference.live === undefined && isMutation(drift)) return false;
    // The refresh compared another version, so no plan has seen this difference.
    return before.apiVersion === after.apiVersion || decide(manifestDriftDecision, drift).verdict === 'ignore';
  });
  const repeated = [
    ...immutableFieldsIn(fieldFacts, {before, after, live}).pinned,
    ...[...kept, ...hiddenInLists(update, live, options), ...settledNulls(update, live, options)].map(
      ({path, live: value}) => ({path, value}),
    ),
  ];
  const body = repeated.reduce<JsonObject>((json, {path, value}) => objectOf(withValue(json, path, value)), after);
  // Only an item that someone has removed leaves a gap among rendered nulls.
  const gapped = kept.filter(({path, live: value}) => value === undefined && typeof path.at(-1) === 'number');
  const closed = (options.isRendered ? gapped : []).reduceRight((json, {path}) => withoutItem(json, path), body);
  return {
    body: keepingGrownSize(closed, live) as KubeObject,
    repeatsLive: repeated.length > 0,
    keptEdits: kept.filter((difference) => !isMutation({...difference, ...subject})).map(pathHash),
  };
}

/** Sensitive values that `ignore_changes` has left out of both manifests. A list may be written whole, and would lose them. */
function hiddenInLists({before, after}: ObjectUpdate, live: KubeObject, options: ApplyOptions) {
  const concrete = (json: Json | undefined, [step, ...rest]: FieldPath): FieldPath[] => {
    if (step === undefined) return [[]];
    const steps = Array.isArray(json)
      ? [...json.keys()].filter((i) => overlap([step], [i]))
      : isObject(json)
        ? [step]
        : [];
    return steps.flatMap((each) => concrete(stepInto(json, each), rest).map((path) => [each, ...path]));
  };
  return followingShifts(options.sensitivePaths ?? [], after, live)
    .flatMap((path) => concrete(after, path))
    .filter(
      (path) =>
        path.some((step) => typeof step === 'number') &&
        (follow(after, path) ?? counterpart(before, after, path)) == null,
    )
    .map((path) => ({path, live: counterpart(live, after, path)}))
    .filter(({live: value}) => value != null);
}

function withoutItem(json: JsonObject, path: FieldPath): JsonObject {
  const list = path.slice(0, -1);
  return objectOf(withValue(json, list, arrayOf(follow(json, list)).toSpliced(Number(path.at(-1)), 1)));
}

/** Nulls that were sent before, and that the server has dropped or someone has filled. Sent again, they would undo that. */
function settledNulls({before, after}: ObjectUpdate, live: KubeObject, {isRendered}: ApplyOptions) {
  const nullsIn = (json: Json | undefined, path: FieldPath): FieldPath[] => {
    if (Array.isArray(json)) return json.flatMap((item, i) => (item === null ? [] : nullsIn(item, [...path, i])));
    if (isObject(json)) return Object.keys(json).flatMap((key) => nullsIn(json[key], [...path, key]));
    return json === null ? [path] : [];
  };
  return (isRendered ? nullsIn(after, []) : [])
    .filter((path) => counterpart(before, after, path) === null)
    .map((path) => ({path, live: counterpart(live, after, path)}))
    .filter(({live: value}) => value !== null);
}
