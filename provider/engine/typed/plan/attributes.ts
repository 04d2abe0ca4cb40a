import {keepsLive} from '../../../schema/change-rules.ts';
import {equivalent, sameElement} from '../../../schema/equivalence.ts';
import {expandField, meansUnset} from '../../../schema/expand.ts';
import type {LeafMember} from '../../../schema/shape.ts';
import {isBlank, isPrimitive} from '../../../schema/state.ts';
import {decide} from '../../../support/decision.ts';
import {dig, own, put, UNKNOWN} from '../../../support/json.ts';
import {log, logs} from '../../../terraform/log.ts';
import {formatPath, hasUnknown, isState, sameValue, type State, type Value} from '../../../terraform/value.ts';
import {entryPosition} from './context.ts';
import {unsetDecision, type UnsetArgument} from './unset.ts';

type PlannedAttribute = Omit<UnsetArgument, 'prior'> & {
  /** Undefined where the block that holds it is new. */
  prior: Value | undefined;
};

export function planAttribute(attribute: PlannedAttribute): Value {
  const {member, config, prior, position, context} = attribute;
  if (member.readOnly) return prior === undefined ? context.filledByServer : prior;
  if (config === UNKNOWN) return config;
  if (member.sendsZero === 'on create' && isBlank(config) && config !== null) return planCreateOnlyZero(attribute);
  if (isUnset(member, config)) {
    if (prior !== undefined) return planUnset({...attribute, prior});
    return member.default ?? (member.computed ? context.filledByServer : config);
  }

  // What keeps its live value does so whether or not it was configured, so there is nothing to record.
  const sendsZero = member.sendsZero || config === '0';
  const json = member.computed || sendsZero ? expandField(member, config) : undefined;
  if ((member.computed && !keepsLive(member, json)) || (sendsZero && !json)) context.configures(position);
  else context.takesOver(position);
  if (prior === undefined) return config;
  if (isState(config)) return planMap(attribute, config, isState(prior) ? prior : {});
  const wanted = member.foreignAdditions === 'keep' ? withForeignMembers(attribute, config) : config;
  return !hasUnknown(wanted) && equivalent(member, expandField(member, wanted), expandField(member, prior))
    ? prior
    : wanted;
}

function isUnset(member: LeafMember, config: Value): boolean {
  if (member.kind === 'scalar')
    return meansUnset(member, config) || (config === '' && member.scalar.toApi(config) !== '');
  return isState(config) ? Object.values(config).every((value) => value === null) : isBlank(config);
}

function planCreateOnlyZero({config, prior, position, context}: PlannedAttribute): Value {
  if (prior !== undefined && !context.wasConfigured(position)) return prior;
  context.configures(position);
  if (prior === undefined) {
    context.input.report.warn(
      'An empty value is sent as it is',
      `Kubernetes gives ${formatPath(position.path)} = ${JSON.stringify(config)} a meaning of its own, and ` +
        'hashicorp/kubernetes left it out. Use null to leave the choice to the cluster.',
      position.path,
    );
  }
  return config;
}

function planUnset(argument: UnsetArgument): Value {
  const {member, config, prior, position, context} = argument;
  const {name, verdict} = decide(unsetDecision, argument);
  const {subject} = context.input;
  if (subject && logs('debug') && !isBlank(prior))
    log('debug', `${subject}: ${formatPath(position.path)} is unset: ${verdict}, since ${name}`);
  switch (verdict) {
    case 'keep and warn':
      context.keepsUnconfigured(position);
      return prior;
    case 'keep':
      return prior;
    case 'refill':
      return context.filledByServer;
    case 'remove':
      return member.default ?? config;
    case 'remove our entries': {
      const left = isState(prior) ? planMap(argument, {}, prior) : withForeignMembers(argument, []);
      return isBlank(left) ? config : left;
    }
  }
}

/** Key by key, so that an equal quantity keeps its spelling and another writer's key stays. */
function planMap({member, siblings, position, context}: PlannedAttribute, config: State, prior: State): Value {
  const planned: State = {};
  const {toApi} = member.scalar;
  for (const [key, value = null] of Object.entries(config)) {
    if (value === null) continue;
    const before = own(prior, key);
    const unchanged = isPrimitive(value) && isPrimitive(before) && sameElement(member, toApi(value), toApi(before));
    put(planned, key, unchanged ? before : value);
    context.takesOver(entryPosition(position, key));
  }
  // The server fills each of a pod's requests by itself, beside those that are configured.
  const isFilledAgain = (key: string, value: Value | undefined) =>
    member.computed &&
    isPrimitive(value) &&
    sameElement(member, toApi(value), dig(member.serverFills?.(siblings(), context.priorModel()), key));
  for (const [key, value] of Object.entries(prior)) {
    if (own(planned, key) !== undefined) continue;
    if (value === null || context.isForeign(entryPosition(position, key)) || isFilledAgain(key, value))
      put(planned, key, value);
  }
  return sameValue(planned, prior) ? prior : planned;
}

function withForeignMembers({prior, position, context}: PlannedAttribute, config: Value): Value {
  if (!Array.isArray(config)) return config;
  const at = (item: Value) => entryPosition(position, String(item));
  for (const item of config) context.takesOver(at(item));
  if (!Array.isArray(prior)) return config;
  return [...config, ...prior.filter((item) => !config.includes(item) && context.isForeign(at(item)))];
}
