import {entryPath} from '../../../objects/path.ts';
import {align, itemKeys} from '../../../schema/align.ts';
import {normalize} from '../../../schema/equivalence.ts';
import {applies, expand, expandField, expandPlanned} from '../../../schema/expand.ts';
import {isNested, type ShapeMember, type NestedMember, type Shape} from '../../../schema/shape.ts';
import {emptyState, hasUnknownLength, isBlank, itemsOf, toBlockValue} from '../../../schema/state.ts';
import type {JsonObject} from '../../../support/json.ts';
import {lazy} from '../../../support/lazy.ts';
import {hasUnknown, isState, sameValue, UNKNOWN, type State, type Value} from '../../../terraform/value.ts';
import {planAttribute} from './attributes.ts';
import {entryPosition, type PlanContext, type PlanPosition} from './context.ts';

/** Plans one block. `prior` is undefined for a new one. Local arguments are left as configured. */
export function planBlock(
  shape: Shape,
  written: State,
  prior: State | undefined,
  position: PlanPosition,
  context: PlanContext,
): State {
  const config = shape.rewrite?.(written) ?? written;
  const planned: State = {};
  const siblings = () => expandPlanned(shape, config);
  const planMember = (member: ShapeMember, before: Value | undefined): Value => {
    const value = config[member.name] ?? null;
    // Below the top level, a local field is one that the API lacks, so changing it is no change.
    if (member.local) return position.path.length && before !== undefined ? before : value;
    if (isUntouched(member, value, before))
      return before === undefined || (before === null && isNested(member)) ? value : before;
    if (!isNested(member))
      return planAttribute({
        member,
        config: value,
        prior: before,
        siblings,
        position: enter(position, member),
        context,
      });
    return member.readOnly
      ? planReadOnly(member, before, context)
      : planNested(member, value, before, enter(position, member), context);
  };
  for (const member of shape.members)
    if (!prior || !member.onlyWhen) planned[member.name] = planMember(member, prior && (prior[member.name] ?? null));
  if (prior)
    for (const member of shape.members)
      if (member.onlyWhen) planned[member.name] = planDependent(shape, member, {prior, planned}, planMember);
  if (prior)
    for (const member of shape.members)
      if (member.filledOnlyWhen && isBlank(config[member.name]))
        planned[member.name] = withoutStaleFilling(shape, member, {prior, planned});
  return planned;
}

/** Most of a large schema is neither configured nor in state, and needs no thought. */
function isUntouched(member: ShapeMember, config: Value, prior: Value | undefined): boolean {
  const isNothing = (value: Value | undefined) => value == null || (Array.isArray(value) && !value.length);
  return isNothing(config) && isNothing(prior) && !member.computed && member.default === undefined;
}

function enter({apiPath, nextApiPath, path, immutable}: PlanPosition, member: ShapeMember): PlanPosition {
  const wraps = isNested(member) && member.wrapper;
  return {
    apiPath: wraps ? apiPath : [...apiPath, member.api],
    nextApiPath: wraps ? nextApiPath : [...nextApiPath, member.api],
    path: [...path, member.name],
    immutable:
      member.immutable === undefined ? immutable : member.immutable !== false && typeof member.immutable !== 'object',
  };
}

function planReadOnly(member: NestedMember, prior: Value | undefined, context: PlanContext): Value {
  return prior === undefined || context.isRefilled(member) ? context.filledByServer : prior;
}

/** A field that its sibling rules out is not sent, so it is no change, except that the server's own filling goes. */
function planDependent(
  shape: Shape,
  member: ShapeMember,
  {prior, planned}: Record<'prior' | 'planned', State>,
  planMember: (member: ShapeMember, before: Value | undefined) => Value,
): Value {
  const sibling = shape.members.find(({api}) => api === member.onlyWhen?.sibling);
  const before = prior[member.name] ?? null;
  if (!sibling) return planMember(member, before);
  const [applied, willApply] = [prior, planned].map((state) =>
    applies(shape, member, {[sibling.api]: expandField(sibling, state[sibling.name])}),
  );
  // The server has never seen a block that was ruled out, and has yet to fill it.
  const value = planMember(member, willApply && !applied && isNested(member) ? undefined : before);
  if (planned[sibling.name] === UNKNOWN) return UNKNOWN;
  if (willApply) return value;
  if (!applied) return before;
  return isNested(member) ? toBlockValue(member, []) : value;
}

/** What the server filled goes when its sibling no longer calls for it, so that the object ends as a new one would. */
function withoutStaleFilling(shape: Shape, member: ShapeMember, states: Record<'prior' | 'planned', State>): Value {
  const [onlyWhen, value = null] = [member.filledOnlyWhen, states.planned[member.name]];
  const sibling = shape.members.find(({api}) => api === onlyWhen?.sibling);
  if (!sibling || isBlank(value)) return value;
  const isFilledIn = (state: State) =>
    applies(shape, {onlyWhen}, {[sibling.api]: expandField(sibling, state[sibling.name])});
  if (!isFilledIn(states.prior)) return value;
  if (states.planned[sibling.name] === UNKNOWN) return UNKNOWN;
  if (isFilledIn(states.planned)) return value;
  return isNested(member) ? toBlockValue(member, []) : null;
}

function planNested(
  member: NestedMember,
  config: Value,
  prior: Value | undefined,
  position: PlanPosition,
  context: PlanContext,
): Value {
  if (hasUnknownLength(config)) return UNKNOWN;
  const [items, priors] = [itemsOf(config), itemsOf(prior)];
  if (!items.length && priors.length && prior !== undefined) {
    const kept = keptWithoutConfig(member, prior, position, context);
    if (kept !== undefined) return kept;
  }
  if (items.length && (member.computed || member.filledWhen)) context.configures(position);
  else if (items.length) context.takesOver(position);

  if (member.kind === 'blocks') {
    const planned = planItems(member, items, priors, position, context);
    if (!planned) return UNKNOWN;
    return planned.length ? planned : priors.length ? config : (prior ?? config);
  }
  const [item] = items;
  if (!item) return config;
  const inner = member.nesting === 'single' ? position : {...position, path: [...position.path, 0]};
  const planned = planBlock(member.shape, item, priors[0], inner, context);
  if (prior === undefined || priors.length || !member.emptyIsAbsent) return toBlockValue(member, [planned]);
  // An empty block is no change from none. While it holds unknowns, it may yet turn out empty.
  if (normalize(member, expand(member.shape, planned)) !== undefined) return toBlockValue(member, [planned]);
  return hasUnknown(item) ? UNKNOWN : prior;
}

/** The blocks in state that stay although the configuration has none. Undefined if they are to be removed. */
function keptWithoutConfig(
  member: NestedMember,
  prior: Value,
  position: PlanPosition,
  context: PlanContext,
): Value | undefined {
  if (context.isRefilled(member)) return undefined;
  if (member.keepLiveWhenUnset || context.isForeign(position)) return prior;
  const isUnwanted = member.computed ? context.isUnwanted(position) : !member.emptyIsAbsent;
  // What the server put into an immutable block has to stay, so one that holds nothing else does.
  if (isUnwanted && !(member.computed && position.immutable && member.kind === 'block')) return undefined;
  if (member.kind === 'blocks') {
    if (member.legacyComputed) context.keepsUnconfigured(position);
    return prior;
  }

  const [block] = itemsOf(prior);
  const inner = {...position, path: [...position.path, 0]};
  const silent = planBlock(member.shape, emptyState(member.shape), block, inner, context);
  if (sameValue(silent, block)) return prior;
  if (isUnwanted) return undefined;
  if (member.legacyComputed) context.keepsUnconfigured(position);
  if (member.computed) return prior;
  return normalize(member, expand(member.shape, silent)) === undefined ? undefined : toBlockValue(member, [silent]);
}

/** Undefined if not even their number is known. */
function planItems(
  member: NestedMember,
  items: State[],
  priors: State[],
  position: PlanPosition,
  context: PlanContext,
): State[] | undefined {
  const {shape} = member;
  const keyMembers = member.key && shape.members.filter(({api}) => member.key?.includes(api));
  const identifying = (item: State): JsonObject =>
    keyMembers
      ? Object.fromEntries(keyMembers.map((key) => [key.api, expandField(key, item[key.name])]))
      : expand(shape, item);
  const isOpen = (item: State) => (keyMembers ? keyMembers.some(({name}) => hasUnknown(item[name])) : hasUnknown(item));

  const priorObjects = priors.map(identifying);
  const priorKeys = lazy(() => itemKeys(member, priorObjects));
  const settled = priors.length ? items.filter((item) => !isOpen(item)) : [];
  const fresh = settled.map((item) =>
    keyMembers ? item : planBlock(shape, item, undefined, position, context.withoutReports()),
  );
  const matches = align(member, fresh.map(identifying), priorObjects);
  const [claimed, sourceOf] = [new Set(matches), new Map(settled.map((item, i) => [item, matches[i]]))];
  const unclaimed = priors.flatMap((_, index) => (claimed.has(index) ? [] : [index]));

  // The private state's name for an item depends on how all of them turn out, so it is asked for after they are planned.
  const planned: State[] = [];
  const nextKeys = lazy(() => itemKeys(member, planned.map(identifying)));
  const planItem = (item: State, i: number, source: number | undefined, using: PlanContext) => {
    const at: PlanPosition = {
      ...position,
      apiPath: entryPath(position.apiPath, () => priorKeys()[source ?? -1]),
      nextApiPath: entryPath(position.nextApiPath, () => nextKeys()[i]),
      path: member.nesting === 'set' ? position.path : [...position.path, i],
    };
    if (source !== undefined) using.takesOver(at);
    return planBlock(shape, item, priors[source ?? -1], at, using);
  };
  const sources = items.map((item) => sourceOf.get(item));
  items.forEach((item, i) => {
    if (!priors.length || !isOpen(item)) return planned.push(planItem(item, i, sources[i], context));
    // It may turn out to be any unclaimed item or a new one. Only what all of those agree on is known now.
    const outcomes = [undefined, ...unclaimed].map((source) => planItem(item, i, source, context.withoutReports()));
    planned.push(outcomes.reduce((a, b) => agreed(shape, a, b)));
  });
  // A new item may be one that the object has and that state does not show.
  sources.forEach((source, i) => source ?? context.takesOver(entryPosition(position, () => nextKeys()[i])));

  const ordered = planned.map((item, i) => ({item, source: sources[i]}));
  for (const source of unclaimed) {
    const item = priors[source];
    if (!item || !context.isForeign({apiPath: entryPath(position.apiPath, () => priorKeys()[source])})) continue;
    // An item whose key is unknown may turn out to be this one.
    if (keyMembers && items.some(isOpen)) return undefined;
    const follower = ordered.findIndex((other) => other.source !== undefined && other.source > source);
    ordered.splice(follower < 0 ? ordered.length : follower, 0, {item, source});
  }
  if (member.nesting === 'set') ordered.sort((a, b) => (a.source ?? priors.length) - (b.source ?? priors.length));
  return ordered.map(({item}) => item);
}

/** What two possible plans of a block have in common, and unknown for the rest. */
function agreed(shape: Shape, a: State, b: State): State {
  const common: State = {};
  for (const member of shape.members) {
    const [first = null, second = null] = [a[member.name], b[member.name]];
    if (sameValue(first, second)) common[member.name] = first;
    else if (isNested(member) && Array.isArray(first) && Array.isArray(second) && first.length === second.length) {
      common[member.name] = first.map((item, i) => {
        const other = second[i];
        return isState(item) && isState(other) ? agreed(member.shape, item, other) : UNKNOWN;
      });
    } else common[member.name] = UNKNOWN;
  }
  return common;
}
