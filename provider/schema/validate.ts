import {LONGEST_QUOTE} from '../support/redact.ts';
import {deprecation, type Diagnostics} from '../terraform/diagnostics.ts';
import {ExactNumber, formatPath, isState, UNKNOWN, type Path, type State, type Value} from '../terraform/value.ts';
import {applies, meansUnset} from './expand.ts';
import type {Leaves, Nested} from './field.ts';
import {unmet} from './rules.ts';
import {isNested, snakeCase, type ShapeMember, type Report, type Shape} from './shape.ts';
import {isBlank, isPrimitive, itemsOf} from './state.ts';

/** Checks every known value of a configuration. Unknown ones are checked when Terraform asks again. */
export function validate(shape: Shape, config: State, diagnostics: Diagnostics, path: Path = []): void {
  for (const member of shape.members) {
    const value = config[member.name];
    if (value == null || value === UNKNOWN || (Array.isArray(value) && !value.length)) continue;
    const at = [...path, member.name];
    if (member.deprecated) diagnostics.warn(...deprecation(member.name, member.deprecated), at);
    if (isNested(member)) validateBlocks(member, value, diagnostics, at);
    else validateLeaves(member, value, diagnostics, at);
    // Modules and generated configurations give a flag or a zero whether or not it applies.
    if (typeof value !== 'boolean' && value !== 0) warnIfUnused(shape, member, config, diagnostics, at);
  }
  if (!shape.check) return;
  const report: Report = {
    error: (summary, detail, inner = []) => diagnostics.error(summary, detail, [...path, ...inner]),
    warn: (summary, detail, inner = []) => diagnostics.warn(summary, detail, [...path, ...inner]),
  };
  shape.check(config, report);
}

function validateBlocks(traits: Nested, value: Value, diagnostics: Diagnostics, path: Path): void {
  const items = itemsOf(value);
  if (traits.kind === 'block' && items.length > 1 && !traits.everyBlockCounts) {
    diagnostics.warn('Only the first block is used', `Kubernetes takes one ${formatPath(path)}.`, [...path, 1]);
  }
  items.forEach((item, i) => {
    if (traits.nesting !== 'set')
      return validate(traits.shape, item, diagnostics, isState(value) ? path : [...path, i]);
    // The protocol has no path to an element of a set.
    const before = diagnostics.all.length;
    validate(traits.shape, item, diagnostics, path);
    for (const diagnostic of diagnostics.all.slice(before)) diagnostic.path = path;
  });
}

function validateLeaves(traits: Leaves, value: Value, diagnostics: Diagnostics, path: Path): void {
  const check = (item: Value | undefined, at: Path) => {
    if (item === '' && traits.scalar.choices === undefined && traits.kind === 'map' && !traits.scalar.canonical) return;
    const plain = item instanceof ExactNumber ? Number(item.text) : item;
    const expectation = isPrimitive(plain) && unmet(traits.scalar.rule, plain);
    if (!expectation) return;
    const quoted = JSON.stringify(plain);
    const found = traits.sensitive || quoted.length > LONGEST_QUOTE ? '' : ` It is ${quoted}.`;
    diagnostics.error('Invalid value', `${formatPath(at)} must be ${expectation}.${found}`, at);
  };
  if (Array.isArray(value)) return value.forEach((item, i) => check(item, traits.kind === 'set' ? path : [...path, i]));
  if (!isState(value)) return meansUnset(traits, value) || value === '' ? undefined : check(value, path);
  for (const [key, item] of Object.entries(value)) {
    const expectation = unmet(traits.keyRule, key);
    if (expectation) diagnostics.error('Invalid key', `"${key}" in ${formatPath(path)} must be ${expectation}.`, path);
    check(item, [...path, {key}]);
  }
}

function warnIfUnused(shape: Shape, member: ShapeMember, config: State, diagnostics: Diagnostics, path: Path): void {
  if (!member.onlyWhen) return;
  const {sibling, values} = member.onlyWhen;
  const value = config[snakeCase(sibling)];
  if (value === UNKNOWN || applies(shape, member, isBlank(value) ? {} : {[sibling]: String(value)})) return;
  const detail = `It applies only when ${snakeCase(sibling)} is ${values.join(' or ')}.`;
  diagnostics.warn(`"${member.name}" has no effect`, detail, path);
}
