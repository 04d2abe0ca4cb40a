// Whether labels satisfy a selector, as far as a configuration with unknown values can tell.
import {
  hasUnknown,
  isState,
  itemsOf,
  own,
  textAt,
  textMapOf,
  textsOf,
  UNKNOWN,
  valueAt,
  type Report,
  type State,
  type Value,
} from '../../provider/schema/index.ts';

/** Whether a label, or its absence, passes a test. */
function satisfies(value: string | undefined, operator: string, values: readonly string[]): boolean {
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
