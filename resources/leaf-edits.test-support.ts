// For tests that walk the declarations: plausible values for any field, and every one-leaf edit of a configuration.
import {equivalent} from '../provider/schema/equivalence.ts';
import {applies, expand, expandField} from '../provider/schema/expand.ts';
import {
  emptyState,
  snakeCase,
  toBlockValue,
  isNested,
  itemsOf,
  rules,
  type LeafMember,
  type Path,
  type Shape,
  type State,
  type Value,
} from '../provider/schema/index.ts';

const TEXTS = [
  'probe',
  'other',
  '7',
  '9',
  '0600',
  '0400',
  'Memory',
  'HugePages',
  'cHJvYmU=',
  'b3RoZXI=',
  '{"type":"object"}',
  '{"type":"string"}',
  '1 2 * * *',
  '3 4 * * *',
  '2030-01-31T12:00:00Z',
  '2031-01-31T12:00:00Z',
];

const passing = new Map();

/** Values that pass a leaf's own rule. */
export function samples({kind, name, scalar}: LeafMember): Value[] {
  const pool = {string: scalar.choices ?? TEXTS, number: [7, 9, 700, 900], bool: [true, false]}[scalar.type];
  const valid = passing.get(scalar) ?? [...pool].filter((value) => !rules.unmet(scalar.rule, value));
  passing.set(scalar, valid);
  return valid.map((value) => (kind === 'scalar' ? value : kind === 'map' ? {[name]: value} : [value]));
}

/** For each leaf at any depth, two configurations that hold nothing but the way to it, and differ in its value. */
export function* leafPairs(shape: Shape, path: Path = []): Generator<{path: Path; before: State; after: State}> {
  for (const member of shape.members) {
    if (member.local || member.readOnly) continue;
    const {name, onlyWhen} = member;
    const rest = {...emptyState(shape), ...(onlyWhen && {[snakeCase(onlyWhen.sibling)]: onlyWhen.values[0]})};
    if (isNested(member)) {
      for (const inner of leafPairs(member.shape, [...path, name])) {
        const [before, after] = [inner.before, inner.after].map((item) => ({
          ...rest,
          [name]: toBlockValue(member, [item]),
        }));
        yield {path: inner.path, before, after};
      }
    } else if (samples(member).length > 1) {
      const [before, after] = samples(member).map((value) => ({...rest, [name]: value}));
      yield {path: [...path, name], before, after};
    }
  }
}

/** Each configuration that differs from `config` in one leaf, in a way that differs from `current` too. */
export function* leafEdits(
  shape: Shape,
  config: State,
  current: State,
  path: Path = [],
): Generator<{path: Path; config: State}> {
  const siblings = expand(shape, current);
  for (const member of shape.members) {
    const {name} = member;
    if (member.local || member.readOnly || !applies(member, siblings)) continue;
    if (!isNested(member)) {
      const value = samples(member).find(
        (sample) => !equivalent(member, expandField(member, sample), expandField(member, current[name])),
      );
      if (value !== undefined) yield {path: [...path, name], config: {...config, [name]: value}};
      continue;
    }
    const items = itemsOf(config[name]);
    for (const [i, item] of items.entries()) {
      for (const edit of leafEdits(member.shape, item, itemsOf(current[name])[i] ?? {}, [...path, name, i])) {
        yield {path: edit.path, config: {...config, [name]: toBlockValue(member, items.with(i, edit.config))}};
      }
    }
  }
}
