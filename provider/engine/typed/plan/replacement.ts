import {equivalent} from '../../../schema/equivalence.ts';
import {expandField} from '../../../schema/expand.ts';
import {isNested, type Member, type Shape} from '../../../schema/shape.ts';
import {emptyState, isUndecided, itemsOf} from '../../../schema/state.ts';
import {hasUnknown, sameValue, type Path, type State, type Value} from '../../../terraform/value.ts';

/** The paths whose change the object cannot take in place. Judged on meaning, not on spelling. */
export function replacements(shape: Shape, prior: State, planned: State, config: State): Path[] {
  const found: Path[] = [];

  function isFixed(member: Member, before: Value, after: Value, inherited: boolean): boolean {
    const {immutable = inherited} = member;
    if (typeof immutable === 'boolean') return immutable;
    return immutable.test({before: expandField(member, before), after: expandField(member, after), prior, config});
  }

  function visit({members}: Shape, was: State, is: State, path: Path, inherited: boolean): void {
    for (const member of members) {
      const [before = null, after = null] = [was[member.name], is[member.name]];
      if ((member.local && !member.triggers) || member.readOnly || before === after || sameValue(before, after))
        continue;
      if (!hasUnknown(after) && equivalent(member, expandField(member, before), expandField(member, after))) continue;
      const fixed = isFixed(member, before, after, inherited);
      const at = [...path, member.name];
      const [olds, news] = [itemsOf(before), itemsOf(after)];
      if (!isNested(member) || isUndecided(after) || member.nesting === 'set') {
        if (fixed) found.push(at);
      } else if (olds.length === news.length) {
        const step = (i: number) => (member.nesting === 'single' ? at : [...at, i]);
        news.forEach((item, i) => visit(member.shape, olds[i] ?? {}, item, step(i), fixed));
      } else if (fixed || holdsImmutable(member, olds[0], news[0])) found.push(at);
    }
  }

  /** Whether a block that comes or goes takes an immutable value with it. */
  function holdsImmutable(member: Member, was: State | undefined, is: State | undefined): boolean {
    if (member.kind !== 'block') return false;
    const [count, nothing] = [found.length, emptyState(member.shape)];
    visit(member.shape, was ?? nothing, is ?? nothing, [], false);
    return found.splice(count).length > 0;
  }

  visit(shape, prior, planned, [], false);
  return found;
}
