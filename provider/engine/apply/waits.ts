// The checks of a `wait` block, for an object of any kind.
import {builtInKind, isSecret} from '../../objects/built-in.ts';
import {overlapsAny, parsePath, valuesAt} from '../../objects/path.ts';
import {
  conditionOf,
  explanationOf,
  failed,
  isStale,
  readinessOf,
  READY,
  waiting,
  type Readiness,
} from '../../objects/readiness.ts';
import {goRegExp} from '../../support/go-regexp.ts';
import {dig, isScalar, type JsonObject} from '../../support/json.ts';
import {LONGEST_QUOTE} from '../../support/redact.ts';
import type {ApplyOptions} from './options.ts';

/** What must hold before a write counts as done. */
export interface WaitOptions {
  rollout?: boolean;
  conditions?: readonly {type: string; status?: string}[];
  /** Paths, each with a regular expression or "*". */
  fields?: Readonly<Record<string, string>>;
}

type Check = (object: JsonObject) => Readiness;

/** All that an object of this kind is waited for, as one check; undefined if there is nothing. */
export function readinessCheck(
  kind: JsonObject,
  {rollout, conditions = [], fields = {}}: WaitOptions,
  options: Pick<ApplyOptions, 'sensitivePaths'>,
): Check | undefined {
  const checks = [
    ...(rollout || builtInKind(kind) === 'CustomResourceDefinition' ? [readinessOf] : []),
    ...conditions.map(({type, status = 'True'}) => hasCondition(type, status)),
    ...Object.entries(fields).map(([path, pattern]) => hasField(path, pattern, options)),
  ];
  if (!checks.length) return undefined;
  return (object) => {
    if (isStale(object.status, object)) return readinessOf(object);
    const unmet = checks.map((check) => check(object)).find((readiness) => !readiness.ready);
    // What is waited for may be a failure, so the object's own verdict counts only while that has not come.
    return unmet ? (finalFailureOf(object, unmet.reason) ?? unmet) : READY;
  };
}

function hasSucceeded(object: JsonObject): boolean {
  if (builtInKind(object) === 'Job') return conditionOf(object, 'Complete').status === 'True';
  return builtInKind(object) === 'Pod' && dig(object, 'status', 'phase') === 'Succeeded';
}

function finalFailureOf(object: JsonObject, unmet: string): Readiness | undefined {
  if (hasSucceeded(object)) return failed(`It has run to its end, and ${unmet}`);
  const readiness = readinessOf(object);
  return !readiness.ready && readiness.failed ? readiness : undefined;
}

function hasCondition(type: string, status: string): Check {
  return (object) => {
    const found = conditionOf(object, type);

    if (found.status === undefined) return waiting(`it has no condition ${type}`);
    if (isStale(found, object)) return waiting(`its condition ${type} is from before the change`);
    if (String(found.status) === status) return READY;
    const why = explanationOf(found);
    return waiting(`its condition ${type} is ${found.status}, not ${status}${why && ` (${why})`}`);
  };
}

function hasField(text: string, pattern: string, options: Pick<ApplyOptions, 'sensitivePaths'>): Check {
  const path = parsePath(text) ?? [];
  const expected = pattern === '*' ? undefined : goRegExp(pattern);
  return (object) => {
    const values = valuesAt(object, path);
    if (!values.length) return waiting(`${text} is not set`);
    // A condition, or a part of the status, may name the generation that it describes.
    const holders = path[0] === 'status' ? path.flatMap((_, i) => valuesAt(object, path.slice(0, i + 1))) : [];
    if (holders.some((holder) => isStale(holder, object))) return waiting(`${text} is from before the change`);
    if (!expected) return READY;
    if (!values.every(isScalar)) return failed(`${text} is a list or an object, which only "*" can match`);
    const wrong = values.map(String).find((value) => !expected.test(value));
    if (wrong === undefined) return READY;
    const isHidden = isSecret(object) || overlapsAny(path, options.sensitivePaths ?? []);
    if (isHidden || wrong.length > LONGEST_QUOTE) return waiting(`${text} does not match`);
    return waiting(`${text} is ${JSON.stringify(wrong)}, which does not match ${JSON.stringify(pattern)}`);
  };
}
