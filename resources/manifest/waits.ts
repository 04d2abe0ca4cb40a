import {goRegExp} from '../../provider/support/go-regexp.ts';
import {scalarText} from '../../provider/support/exact-json.ts';
import type {JsonObject} from '../../provider/support/json.ts';
import type {Readiness} from '../../provider/schema/resource.ts';
import {itemsOf, textAt, textMapOf, valueAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';
import {conditionOf} from '../../provider/objects/condition.ts';
import {established, hopeless, READY, rollouts, waiting} from '../../provider/objects/readiness.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {overlap, parsePath, valuesAt} from '../../provider/objects/path.ts';
import {sensitivePaths} from '../../provider/objects/sensitive.ts';

type Check = (object: JsonObject) => Readiness;

const LONGEST_QUOTE = 80;

/** All that a state waits for, as one check; undefined if there is nothing. */
export function waitOf(state: State, manifest: JsonObject): Check | undefined {
  const kind = builtInKind(manifest);
  const fields = {...textMapOf(valueAt(state, 'wait_for', 'fields')), ...textMapOf(valueAt(state, 'wait', 'fields'))};
  const checks = [
    kind === 'CustomResourceDefinition' ? established : undefined,
    valueAt(state, 'wait', 'rollout') === true ? rollouts[kind] : undefined,
    ...itemsOf(valueAt(state, 'wait', 'condition')).map(hasCondition),
    ...Object.entries(fields).map(([path, pattern]) => hasField(path, pattern, state)),
  ].filter((check) => check !== undefined);
  if (!checks.length) return undefined;
  return (object) => checks.map((check) => check(object)).find(({ready}) => !ready) ?? READY;
}

function hasCondition(wanted: State): Check {
  const [type = '', status = 'True'] = [textAt(wanted, 'type'), textAt(wanted, 'status')];
  return (object) => {
    const found = conditionOf(object, type);
    const {generation} = object.metadata as JsonObject;
    if (found.status === undefined) return waiting(`it has no condition ${type}`);
    if (Number(found.observedGeneration) < Number(generation))
      return waiting(`its condition ${type} is from before the change`);
    if (String(found.status) === status) return READY;
    const why = [found.reason, found.message].filter(Boolean).join(': ');
    return waiting(`its condition ${type} is ${found.status}, not ${status}${why && ` (${why})`}`);
  };
}

function hasField(text: string, pattern: string, state: State): Check {
  const path = parsePath(text) ?? [];
  const expected = pattern === '*' ? undefined : goRegExp(pattern);
  return (object) => {
    const values = valuesAt(object, path);
    if (!values.length) return waiting(`${text} is not set`);
    if (!expected) return READY;
    if (values.some((value) => typeof value === 'object'))
      return hopeless(`${text} is a list or an object, which only "*" can match`);
    const wrong = values.map(scalarText).find((value) => !expected.test(value));
    if (wrong === undefined) return READY;
    const isSecret = object.kind === 'Secret' || sensitivePaths(state, object).some((other) => overlap(other, path));
    if (isSecret || wrong.length > LONGEST_QUOTE) return waiting(`${text} does not match`);
    return waiting(`${text} is ${JSON.stringify(wrong)}, which does not match ${JSON.stringify(pattern)}`);
  };
}
