// What becomes of a value in state once the configuration is silent about it.
import {keepsLive} from '../../../schema/change-rules.ts';
import {equivalent} from '../../../schema/equivalence.ts';
import {expandField} from '../../../schema/expand.ts';
import type {LeafMember} from '../../../schema/shape.ts';
import {isBlank} from '../../../schema/state.ts';
import type {Decision} from '../../../support/decision.ts';
import {containsUnknown, type Json, type JsonObject} from '../../../support/json.ts';
import {isState, type Value} from '../../../terraform/value.ts';
import {entryPosition, PlanContext, type PlanPosition} from './context.ts';

export interface UnsetArgument {
  member: LeafMember;
  /** Null, or the empty value that stands for it. */
  config: Value;
  prior: Value;
  /** The rest of its block, as configured and expanded. */
  siblings(): JsonObject;
  position: PlanPosition;
  context: PlanContext;
}

type UnsetVerdict = 'keep' | 'keep and warn' | 'refill' | 'remove' | 'remove our entries';

const priorJson = ({member, prior}: UnsetArgument) => expandField(member, prior);
const holds = (argument: UnsetArgument, json: Json | undefined) =>
  equivalent(argument.member, priorJson(argument), json);
const holdsDefault = (it: UnsetArgument) => holds(it, expandField(it.member, it.member.default));
const isUnwanted = ({context, position}: UnsetArgument) => context.isUnwanted(position);
const isZero = (argument: UnsetArgument) => argument.member.kind === 'scalar' && !priorJson(argument);

/** With no record of an apply, an explicitly empty map is the only sign that its entries are to go. */
function isComputed({member, config, position, context}: UnsetArgument): boolean {
  const emptied =
    isState(config) && !context.hasRecord && !position.immutable && (member.legacyComputed || member.sensitive);
  return member.computed === true && !emptied;
}

const hasOnlyForeignKeys = ({prior, position, context}: UnsetArgument) =>
  isState(prior) && Object.keys(prior).every((key) => context.isForeign(entryPosition(position, key)));

/** Never a change by itself, since a webhook may have kept the server from filling it. */
const isAboutToBeFilled = (it: UnsetArgument) =>
  it.member.neverEmptyWhen?.(it.siblings(), it.context.input.config) === true &&
  holds(it, undefined) &&
  it.context.changesObject();

function wouldBeFilledAgain(argument: UnsetArgument): boolean {
  const {member, siblings, context} = argument;
  // A default of ours is sent, so the server's never applies.
  if (member.default !== undefined && !member.computed) return false;
  const filling = member.serverFills?.(siblings(), context.priorModel());
  return filling != null && !containsUnknown(filling) && holds(argument, filling);
}

export const unsetDecision: Decision<UnsetArgument, UnsetVerdict> = {
  rules: [
    {
      name: 'another change has the server pick it anew',
      when: ({member, context}) => context.isRefilled(member),
      verdict: 'refill',
    },
    {name: 'it is empty, and the write has the server fill it', when: isAboutToBeFilled, verdict: 'refill'},
    {name: 'it keeps its live value when unset', when: (it) => keepsLive(it.member, priorJson(it)), verdict: 'keep'},
    {name: 'someone else set it', when: ({context, position}) => context.isForeign(position), verdict: 'keep'},
    {name: 'the server would fill the same value', when: wouldBeFilledAgain, verdict: 'keep'},
    {name: 'the server left it empty', when: (it) => isComputed(it) && holds(it, undefined), verdict: 'keep'},
    {
      name: 'a create would send the same value',
      when: (it) =>
        isComputed(it) &&
        it.member.default !== undefined &&
        !it.context.wasEdited(it.position) &&
        it.context.wasConfigured(it.position) &&
        holdsDefault(it),
      verdict: 'keep',
    },
    {
      name: 'it was configured or edited, and the server fills it',
      when: (it) => isComputed(it) && isUnwanted(it),
      verdict: 'refill',
    },
    {
      name: 'an earlier configuration may have set it',
      when: (it) => isComputed(it) && it.member.legacyComputed && !hasOnlyForeignKeys(it),
      verdict: 'keep and warn',
    },
    {name: 'the server filled it', when: isComputed, verdict: 'keep'},
    {
      name: 'it holds its default',
      when: (it) => (it.member.default ?? it.member.equalsUnset) !== undefined && holdsDefault(it),
      verdict: 'keep',
    },
    {
      name: 'someone removed its default',
      when: (it) => isZero(it) && it.prior === null && it.context.wasEdited(it.position),
      verdict: 'remove',
    },
    {
      name: 'its zero was configured or edited',
      when: (it) => isZero(it) && it.prior !== null && isUnwanted(it),
      verdict: 'remove',
    },
    {
      name: 'an earlier configuration may have set its zero',
      when: (it) => isZero(it) && it.prior !== null && Boolean(it.member.default && it.member.sendsZero),
      verdict: 'keep and warn',
    },
    {name: 'it is empty already', when: (it) => isZero(it) || isBlank(it.prior), verdict: 'keep'},
    {
      name: 'others may have entries in it',
      when: ({member, prior}) => isState(prior) || member.foreignAdditions === 'keep',
      verdict: 'remove our entries',
    },
  ],
  otherwise: {name: 'it left the configuration', verdict: 'remove'},
};
