import type {
  V1LabelSelector,
  V1LabelSelectorRequirement,
  V1NodeSelector,
  V1NodeSelectorRequirement,
  V1NodeSelectorTerm,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  hasUnknown,
  isState,
  itemsOf,
  labels,
  oneOf,
  own,
  set,
  shape,
  string,
  textAt,
  textMapOf,
  textsOf,
  UNKNOWN,
  valueAt,
  type Report,
  type State,
  type Value,
} from '../../provider/schema/index.ts';

const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export const labelRequirement = shape<V1LabelSelectorRequirement>({
  key: string('The label to test.'),
  operator: oneOf('How the label is tested.', ...SET_OPERATORS),
  values: set('What `In` and `NotIn` compare with.'),
});

export const labelSelectorShape = shape<V1LabelSelector>({
  matchLabels: labels('Labels that must all be present with these values.'),
  matchExpressions: blocks('Tests that must all hold.', labelRequirement),
});

export const labelSelector = (doc: string) => block(doc, labelSelectorShape).atomic();

const nodeRequirement = shape<V1NodeSelectorRequirement>({
  key: string('The label or field to test.'),
  operator: oneOf('How it is tested.', ...SET_OPERATORS, 'Gt', 'Lt'),
  values: set('What it is compared with. `Gt` and `Lt` take one whole number.'),
});

export const nodeSelectorTerm = shape<V1NodeSelectorTerm>({
  matchExpressions: blocks("Tests of the node's labels, which must all hold.", nodeRequirement),
  matchFields: blocks("Tests of the node's fields, which must all hold.", nodeRequirement),
});

export const nodeSelector = (doc: string) =>
  block(
    doc,
    shape<V1NodeSelector>({
      nodeSelectorTerms: blocks('Alternatives, of which one must hold.', nodeSelectorTerm).named('node_selector_term'),
    }),
  ).atomic();

/** Whether a label, or its absence, passes a test. */
export function satisfies(value: string | undefined, operator: string, values: readonly string[]): boolean {
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (operator === 'In' || operator === 'NotIn')
    return (value !== undefined && values.includes(value)) === (operator === 'In');
  if (value === undefined || !/^-?\d+$/.test(value) || !/^-?\d+$/.test(values[0] ?? '')) return false;
  const difference = BigInt(value) - BigInt(values[0] ?? 0);
  return operator === 'Gt' ? difference > 0n : difference < 0n;
}

/** The first known part of a selector that the labels surely fail, in words. */
export function unmetBy(labelValues: Value, matchLabels: Value | undefined, expressions?: Value): string | undefined {
  if (labelValues === UNKNOWN) return undefined;
  const present = isState(labelValues) ? labelValues : {};
  const tests = [
    ...Object.entries(textMapOf(matchLabels)).map(([key, value]) => ({key, operator: 'In', values: [value]})),
    ...itemsOf(expressions)
      .filter((item) => !hasUnknown(item) && textAt(item, 'key') && textAt(item, 'operator'))
      .map((item) => ({
        key: textAt(item, 'key') ?? '',
        operator: textAt(item, 'operator') ?? '',
        values: textsOf(item.values),
      })),
  ];
  const failed = tests.find(({key, operator, values}) => {
    const value = own(present, key);
    return value !== UNKNOWN && !satisfies(typeof value === 'string' ? value : undefined, operator, values);
  });
  return failed && `${failed.key} ${failed.operator}${failed.values.length ? ` (${failed.values.join(', ')})` : ''}`;
}

export function refuseUnmetSelector(unmet: string | undefined, report: Report): void {
  if (!unmet) return;
  const detail = `The selector asks for ${unmet}, which template.metadata.labels does not satisfy.`;
  report.error("The selector does not match the template's labels", detail, ['selector']);
}

/** For the spec of a workload, which would otherwise not recognise its own pods. */
export function checkSelectsOwnPods(spec: State, report: Report): void {
  const [matchLabels, expressions] = ['match_labels', 'match_expressions'].map((name) =>
    valueAt(spec, 'selector', name),
  );
  refuseUnmetSelector(unmetBy(valueAt(spec, 'template', 'metadata', 'labels'), matchLabels, expressions), report);
}
