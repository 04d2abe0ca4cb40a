// The `wait` block of whatever works on an object of any kind.
import {parsePath} from '../../provider/objects/path.ts';
import {block, blocks, bool, map, string, textOf} from '../../provider/schema/combinators.ts';
import {textThat} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {itemsOf, textAt, textMapOf, valueAt} from '../../provider/schema/state.ts';
import {goRegExp} from '../../provider/support/go-regexp.ts';
import type {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';

export const pathRule = textThat(
  (text) => parsePath(text) !== undefined,
  'a path such as spec.ports[0].name, spec.containers[web].env or metadata.labels["example.com/tier"]',
);
export const patternRule = textThat(
  (text) => text === '*' || goRegExp(text) !== undefined,
  'a regular expression, or "*"',
);

export const waitFields = {
  rollout: bool(
    'Waits until the object is ready: a workload rolled out, a Job complete, or any other kind by its Ready condition.',
  ),
  fields: map(
    'Paths, each with a regular expression that its value must match, or "*" for any value.',
    textOf(patternRule),
    pathRule,
  ),
  condition: blocks(
    'An entry that `status.conditions` must have.',
    looseShape({
      type: string('The type of the condition, such as "Ready".'),
      status: string('The status that it must have. Defaults to "True".'),
    }),
  ),
};

export const waitBlock = (doc: string) => block(`${doc} All that is set must hold.`, looseShape(waitFields));

export function validateConditions(config: State, diagnostics: Diagnostics): void {
  if (itemsOf(valueAt(config, 'wait', 'condition')).some(({type}) => !type))
    diagnostics.error('Invalid wait', 'wait.condition needs a type.', ['wait']);
}

export const waitOptionsOf = (state: State) => ({
  rollout: valueAt(state, 'wait', 'rollout') === true,
  conditions: itemsOf(valueAt(state, 'wait', 'condition')).map((item) => ({
    type: textAt(item, 'type') ?? '',
    status: textAt(item, 'status'),
  })),
  fields: textMapOf(valueAt(state, 'wait', 'fields')),
});
