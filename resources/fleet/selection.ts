// Which of the provider's clusters a data source is about.
import type {Fleet} from '../../provider/config/fleet.ts';
import {
  block,
  blocks,
  bool,
  hasUnknown,
  isState,
  itemsOf,
  labels,
  looseShape,
  oneOf,
  own,
  rules,
  set,
  string,
  textAt,
  textMapOf,
  textsOf,
  UNKNOWN,
  valueAt,
  type Report,
  type State,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {unmetBy} from '../shared/selector-matching.ts';

function checkRequirement(requirement: State, report: Report): void {
  for (const name of ['key', 'operator'])
    if (!requirement[name]) report.error('Incomplete expression', `${name} must not be empty.`, [name]);
  const operator = textAt(requirement, 'operator') ?? '';
  if (hasUnknown(requirement.values)) return;
  const values = textsOf(requirement.values);
  const refuse = (expected: string) => report.error('Invalid values', `${operator} takes ${expected}.`, ['values']);
  if (['In', 'NotIn'].includes(operator) && !values.length) refuse('one or more values');
  if (['Exists', 'DoesNotExist'].includes(operator) && values.length) refuse('no values');
  if (['Gt', 'Lt'].includes(operator) && !/^-?\d+$/.test(values.join())) refuse('exactly one whole number in values');
}

const requirement = looseShape(
  {
    key: string('The label to test.', rules.labelKey).required(),
    operator: oneOf('How it is tested.', 'In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt').required(),
    values: set('What it is compared with. `Gt` and `Lt` take one whole number.'),
  },
  {check: checkRequirement},
);

export const selectionFields = {
  clusterSelector: block(
    "Picks among the provider's cluster blocks by their labels. Without it, all are picked.",
    looseShape({
      matchLabels: labels('Labels that must all be present with these values.'),
      matchExpressions: blocks('Tests that must all hold.', requirement),
    }),
  ),
  allowEmpty: bool('Accepts a selection of no cluster, which is otherwise an error.'),
};

/** What a selection depends on is known only after apply. */
export class Undecided extends Problem {
  constructor(what: string, remedy = 'Write them without such values') {
    super(
      'The fleet is not known yet',
      `${what} on values that only apply will reveal. ${remedy}, or apply those first with -target.`,
    );
  }
}

/** The selected names, in order. It reads no connection. */
export function selectClusters(fleet: Fleet, config: State): string[] {
  if (!fleet.namesKnown) throw new Undecided("The names of the provider's clusters depend");
  const matchLabels = valueAt(config, 'cluster_selector', 'match_labels');
  const expressions = valueAt(config, 'cluster_selector', 'match_expressions');
  const tested = [...Object.keys(textMapOf(matchLabels)), ...itemsOf(expressions).map(({key}) => String(key))];

  const selected = [...fleet.clusters].filter(([, {labels = null}]) => !unmetBy(labels, matchLabels, expressions));
  for (const [name, {labels}] of selected) {
    if (tested.some((key) => (isState(labels) ? own(labels, key) : labels) === UNKNOWN))
      throw new Undecided(`The labels of cluster "${name}" depend`);
  }
  if (selected.length || config.allow_empty === true) return selected.map(([name]) => name).sort();
  throw new Problem(
    'No cluster is selected',
    `Whatever is made from this result would be destroyed everywhere. Set allow_empty = true if that is meant. ${fleet.listedNames}`,
    ['cluster_selector'],
  );
}
