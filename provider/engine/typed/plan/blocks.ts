import type {JsonObject} from '../../../support/json.ts';
import {align, itemKeys} from '../../../schema/align.ts';
import {normalize} from '../../../schema/equivalence.ts';
import {applies, expand, expandField} from '../../../schema/expand.ts';
import {isNested, type Member, type NestedMember, type Shape} from '../../../schema/shape.ts';
import {emptyState, holding, isUndecided, itemsOf} from '../../../schema/state.ts';
import {hasUnknown, isState, sameValue, UNKNOWN, type State, type Value} from '../../../terraform/value.ts';
import {lazy} from '../../../support/lazy.ts';
import {planLeaves} from './attributes.ts';
import type {Planning, Spot} from './planning.ts';

/** Plans one block. `prior` is undefined for a new one. Local arguments are left as configured. */
export function planBlock(
  shape: Shape,
  written: State,
  prior: State | undefined,
  spot: Spot,
  planning: Planning,
): State {
  const config = shape.rewrite?.(written) ?? written;
  const planned: State = {};
  for (const member of shape.members) {
    const value = config[member.name] ?? null;
    const before = prior && (prior[member.name] ?? null);
    // Below the top level, a local field is one that the API lacks, so changing it is no change.
    if (member.local) planned[member.name] = spot.path.length && before !== undefined ? before : value;
    else if (isUntouched(member, value, before)) planned[member.name] = before ?? value;
    else if (isNested(member) && !member.readOnly) {
      planned[member.name] = planNested(member, value, before, enter(spot, member), planning);
    } else if (isNested(member)) planned[member.name] = planReadOnly(member, before, planning);
    else planned[member.name] = planLeaves(member, value, before, enter(spot, member), planning);
  }
  if (prior) settleDependents(shape, planned, prior);
  return planned;
}

/** Most of a large schema is neither configured nor in state, and needs no thought. */
function isUntouched(member: Member, config: Value, prior: Value | undefined): boolean {
  const isNothing = (value: Value | undefined) => value == null || (Array.isArray(value) && !value.length);
  return isNothing(config) && isNothing(prior) && !member.computed && member.default === undefined;
}

function enter({trail, nextTrail, path, immutable}: Spot, member: Member): Spot {
  const wraps = isNested(member) && member.wrapper;
  return {
    trail: wraps ? trail : trail.field(member.api),
    nextTrail: wraps ? nextTrail : nextTrail.field(member.api),
    path: [...path, member.name],
    immutable: member.immutable === undefined ? immutable : member.immutable === true,
  };
}

function planReadOnly(member: NestedMember, prior: Value | undefined, planning: Planning): Value {
  return prior === undefined || (planning.prior && member.refilled?.(planning.prior, planning.config))
    ? UNKNOWN
    : prior;
}

/** A field that its sibling rules out is not sent, so it is no change, except that the server's own filling goes. */
function settleDependents(shape: Shape, planned: State, prior: State): void {
  for (const member of shape.members) {
    if (!member.onlyWhen) continue;
    const sibling = shape.members.find(({api}) => api === member.onlyWhen?.sibling);
    if (!sibling) continue;
    const applying = (state: State) => applies(member, {[sibling.api]: expandField(sibling, state[sibling.name])});
    if (planned[sibling.name] === UNKNOWN) planned[member.name] = UNKNOWN;
    else if (applying(planned)) continue;
    else if (!applying(prior)) planned[member.name] = prior[member.name];
    else if (isNested(member)) planned[member.name] = holding(member, []);
  }
}

function planNested(
  member: NestedMember,
  config: Value,
  prior: Value | undefined,
  spot: Spot,
  planning: Planning,
): Value {
  if (isUndecided(config)) return UNKNOWN;
  const [items, priors] = [itemsOf(config), itemsOf(prior)];
  if (!items.length && priors.length && prior !== undefined) {
    const kept = keptWithoutConfig(member, prior, spot, planning);
    if (kept !== undefined) return kept;
  }
  if (items.length && (member.computed || member.filled)) planning.configures(spot.nextTrail);
  else if (items.length) planning.takesOver(spot);

  if (member.kind === 'blocks') {
    const planned = planItems(member, items, priors, spot, planning);
    return planned.length ? planned : priors.length ? config : (prior ?? config);
  }
  const [item] = items;
  if (!item) return config;
  const inner = member.nesting === 'single' ? spot : {...spot, path: [...spot.path, 0]};
  const planned = planBlock(member.shape, item, priors[0], inner, planning);
  if (prior === undefined || priors.length || !member.emptyIsAbsent) return holding(member, [planned]);
  // An empty block is no change from none. While it holds unknowns, it may yet turn out empty.
  if (normalize(member, expand(member.shape, planned)) !== undefined) return holding(member, [planned]);
  return hasUnknown(item) ? UNKNOWN : prior;
}

/** What stays of blocks in state that the configuration lacks, or undefined if they follow the usual course. */
function keptWithoutConfig(member: NestedMember, prior: Value, spot: Spot, planning: Planning): Value | undefined {
  if (planning.prior && member.refilled?.(planning.prior, planning.config)) return undefined;
  if (member.sticky || planning.isForeign(spot.trail)) return prior;
  if (member.computed ? planning.isUnwanted(spot.trail) : !member.emptyIsAbsent) return undefined;
  if (member.kind === 'blocks') {
    if (member.lingers) planning.keepsLeftover(spot);
    return prior;
  }

  const [block] = itemsOf(prior);
  const inner = {...spot, path: [...spot.path, 0]};
  const silent = planBlock(member.shape, emptyState(member.shape), block, inner, planning);
  if (sameValue(silent, block)) return prior;
  if (member.lingers) planning.keepsLeftover(spot);
  if (member.computed) return prior;
  return normalize(member, expand(member.shape, silent)) === undefined ? undefined : holding(member, [silent]);
}

function planItems(member: NestedMember, items: State[], priors: State[], spot: Spot, planning: Planning): State[] {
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
  const fresh = settled.map((item) => (keyMembers ? item : planBlock(shape, item, undefined, spot, planning.trial())));
  const matches = align(member, fresh.map(identifying), priorObjects);
  const unclaimed = priors.flatMap((_, index) => (matches.includes(index) ? [] : [index]));

  // The memory's name for an item depends on how all of them turn out, so it is asked for after they are planned.
  const planned: State[] = [];
  const nextKeys = lazy(() => itemKeys(member, planned.map(identifying)));
  const planItem = (item: State, i: number, source: number | undefined, using: Planning) => {
    const at: Spot = {
      ...spot,
      trail: spot.trail.entry(() => priorKeys()[source ?? -1]),
      nextTrail: spot.nextTrail.entry(() => nextKeys()[i]),
      path: member.nesting === 'set' ? spot.path : [...spot.path, i],
    };
    if (source !== undefined) using.takesOver(at);
    return planBlock(shape, item, priors[source ?? -1], at, using);
  };
  const sources = items.map((item) => matches[settled.indexOf(item)]);
  items.forEach((item, i) => {
    if (!priors.length || !isOpen(item)) return planned.push(planItem(item, i, sources[i], planning));
    // It may turn out to be any unclaimed item or a new one. Only what all of those agree on is known now.
    const outcomes = [undefined, ...unclaimed].map((source) => planItem(item, i, source, planning.trial()));
    planned.push(outcomes.reduce((a, b) => agreed(shape, a, b)));
  });

  const ordered = planned.map((item, i) => ({item, source: sources[i]}));
  for (const source of unclaimed) {
    const item = priors[source];
    if (!item || !planning.isForeign(spot.trail.entry(() => priorKeys()[source]))) continue;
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
