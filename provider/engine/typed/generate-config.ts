import {equivalent} from '../../schema/equivalence.ts';
import {expandField} from '../../schema/expand.ts';
import {isNested, type ShapeMember, type Shape} from '../../schema/shape.ts';
import {isBlank, itemsOf, toBlockValue, ZEROES} from '../../schema/state.ts';
import type {State, Value} from '../../terraform/value.ts';

/** The configuration that a person would write for a state: no defaults, nothing that the cluster picked, no secrets. */
export function configFor(shape: Shape, state: State): State {
  return Object.fromEntries(shape.members.map((member) => [member.name, written(member, state[member.name] ?? null)]));
}

function written(member: ShapeMember, value: Value): Value {
  if (member.readOnly || member.sensitive || member.local) return null;
  const json = expandField(member, value);
  const incidental = json !== undefined && member.omitFromGeneratedConfig?.(json);
  if (isNested(member)) {
    const items = incidental ? [] : itemsOf(value).map((item) => configFor(member.shape, item));
    const says = (item: State) =>
      Object.values(item).some((inner) => inner === false || inner === 0 || !isBlank(inner));
    const needless = !member.required && (member.computed || member.emptyIsAbsent) && !items.some(says);
    if (!needless && items.length) return toBlockValue(member, items);
    return member.required && member.attribute ? [] : toBlockValue(member, []);
  }
  if (member.required && member.kind === 'scalar') return value ?? ZEROES[member.scalar.type];
  if (member.required) return value ?? (member.kind === 'map' ? {} : []);
  const usual = member.api === 'namespace' ? undefined : expandField(member, member.default);
  return incidental || equivalent(member, json, usual) ? null : value;
}
