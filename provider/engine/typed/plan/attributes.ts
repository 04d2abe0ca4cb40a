import {own, put} from '../../../support/json.ts';
import {equivalent, normalize, sameElement} from '../../../schema/equivalence.ts';
import {expandField, meansUnset} from '../../../schema/expand.ts';
import type {LeafMember} from '../../../schema/shape.ts';
import {isBlank, isPrimitive} from '../../../schema/state.ts';
import {formatPath, hasUnknown, isState, sameValue, UNKNOWN, type State, type Value} from '../../../terraform/value.ts';
import type {Planning, Spot} from './planning.ts';

/** Plans one attribute. `prior` is undefined where the block that holds it is new. */
export function planLeaves(
  member: LeafMember,
  config: Value,
  prior: Value | undefined,
  spot: Spot,
  planning: Planning,
): Value {
  if (member.readOnly) return prior === undefined ? UNKNOWN : prior;
  if (config === UNKNOWN) return config;
  if (member.zero === 'once dropped' && isBlank(config) && config !== null) {
    return planDroppedZero(config, prior, spot, planning);
  }
  if (isUnset(member, config)) return planUnset(member, config, prior, spot, planning);

  // A sticky value stays whether or not it was configured, so there is nothing to remember.
  if ((member.computed && !member.sticky) || (member.zero && isZero(member, config)))
    planning.configures(spot.nextTrail);
  else planning.takesOver(spot);
  if (prior === undefined) return config;
  if (isState(config)) return planMap(member, config, isState(prior) ? prior : {}, spot, planning);
  const wanted = member.additions === 'guarded' ? withForeignMembers(config, prior, spot, planning) : config;
  return !hasUnknown(wanted) && same(member, wanted, prior) ? prior : wanted;
}

const same = (member: LeafMember, a: Value, b: Value) =>
  equivalent(member, expandField(member, a), expandField(member, b));

const isZero = (member: LeafMember, value: Value) => !expandField(member, value);

function isUnset(member: LeafMember, config: Value): boolean {
  if (member.kind === 'scalar')
    return meansUnset(member, config) || (config === '' && member.scalar.toApi(config) !== '');
  return isState(config) ? Object.values(config).every((value) => value === null) : isBlank(config);
}

function planDroppedZero(config: Value, prior: Value | undefined, spot: Spot, planning: Planning): Value {
  if (prior !== undefined && !planning.wasConfigured(spot.trail)) return prior;
  planning.configures(spot.nextTrail);
  if (prior === undefined) {
    planning.report.warn(
      'An empty value is sent as it is',
      `Kubernetes gives ${formatPath(spot.path)} = ${JSON.stringify(config)} a meaning of its own, and ` +
        'hashicorp/kubernetes left it out. Use null to leave the choice to the cluster.',
      spot.path,
    );
  }
  return config;
}

function planUnset(member: LeafMember, config: Value, prior: Value | undefined, spot: Spot, planning: Planning): Value {
  if (prior === undefined) return member.default ?? (member.computed ? UNKNOWN : config);
  if (planning.prior && member.refilled?.(planning.prior, planning.config)) return UNKNOWN;
  if (member.sticky || planning.isForeign(spot.trail)) return prior;
  // With no record of an apply, an explicitly empty map is the only sign that its entries are to go.
  const emptied =
    isState(config) && !planning.memory.configured && !spot.immutable && (member.lingers || member.sensitive);
  if (member.computed && !emptied) return planComputed(member, prior, spot, planning);
  if (same(member, member.default ?? null, prior) && (member.default !== undefined || member.absentMeans !== undefined))
    return prior;

  if (member.kind === 'scalar' && isZero(member, prior)) {
    const deleted = prior === null;
    if (deleted ? planning.wasEdited(spot.trail) : planning.isUnwanted(spot.trail)) return member.default ?? config;
    if (member.default && !deleted && member.zero) planning.keepsLeftover(spot);
    return prior;
  }
  if (isBlank(prior)) return prior;
  if (member.implied && equivalent(member, expandField(member, prior), member.implied(planning.priorObject())))
    return prior;
  if (isState(prior)) return orUnset(planMap(member, {}, prior, spot, planning), config);
  if (member.additions === 'guarded') return orUnset(withForeignMembers([], prior, spot, planning), config);
  return member.default ?? config;
}

const orUnset = (value: Value, unset: Value) => (isBlank(value) ? unset : value);

function planComputed(member: LeafMember, prior: Value, spot: Spot, planning: Planning): Value {
  const isEmpty = normalize(member, expandField(member, prior)) === undefined;
  if (!isEmpty && planning.isUnwanted(spot.trail)) return UNKNOWN;
  const keys = isState(prior) ? Object.keys(prior) : undefined;
  const allForeign = keys?.every((key) => planning.isForeign(spot.trail.entry(key)));
  if (member.lingers && !isEmpty && !allForeign) planning.keepsLeftover(spot);
  return prior;
}

/** Key by key, so that an equal quantity keeps its spelling and another writer's key stays. */
function planMap(member: LeafMember, config: State, prior: State, spot: Spot, planning: Planning): Value {
  const planned: State = {};
  const {toApi} = member.scalar;
  for (const [key, value = null] of Object.entries(config)) {
    if (value === null) continue;
    const before = own(prior, key);
    const unchanged = isPrimitive(value) && isPrimitive(before) && sameElement(member, toApi(value), toApi(before));
    put(planned, key, unchanged ? before : value);
    planning.takesOver({trail: spot.trail.entry(key), nextTrail: spot.nextTrail.entry(key)});
  }
  for (const [key, value] of Object.entries(prior)) {
    if (own(planned, key) === undefined && (value === null || planning.isForeign(spot.trail.entry(key)))) {
      put(planned, key, value);
    }
  }
  return sameValue(planned, prior) ? prior : planned;
}

function withForeignMembers(config: Value, prior: Value, spot: Spot, planning: Planning): Value {
  if (!Array.isArray(config) || !Array.isArray(prior)) return config;
  const at = (item: Value) => ({trail: spot.trail.entry(String(item)), nextTrail: spot.nextTrail.entry(String(item))});
  for (const item of config) planning.takesOver(at(item));
  return [...config, ...prior.filter((item) => !config.includes(item) && planning.isForeign(at(item).trail))];
}
