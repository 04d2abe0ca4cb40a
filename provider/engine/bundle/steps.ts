// What an apply has to do for each object of a set, given what the cluster has under its name.
import {builtInKind, isDefinition} from '../../objects/built-in.ts';
import {isControlPlane, managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef} from '../../objects/reference.ts';
import {mayHoldData} from '../../objects/storage.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import type {Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {adoptedMember} from './adoption.ts';
import {judgeDefinition, type DefinitionBasis} from './definitions.ts';
import {editOf, entriesOfOwner, hasExpired, isStillOurs, recoveredMember} from './members.ts';
import {bulleted} from './messages.ts';
import type {Owner} from './options.ts';
import type {Printing} from './printing.ts';
import type {Member} from './record.ts';
import {isInherited} from './removal.ts';
import {keysOfOthers, mayBeReplaced, replacementCause} from './replacement.ts';
import type {Replacements} from './shown.ts';
import type {Wanted} from './wanted.ts';

export interface MemberStep {
  wanted: Wanted;
  /** The object as it was last seen. */
  found?: Found;
  /** What the write starts from, if that is an object that exists. */
  member?: Member;
  /** `leave` is for a CRD that stays wider than it is wanted. */
  action: 'none' | 'create' | 'update' | 'replace' | 'leave' | 'refuse';
}

export interface StepBasis extends DefinitionBasis {
  planned: Replacements;
  printing: Printing;
}

/** A controller makes one in every namespace, so nobody else can be meant. */
const isUntouchedDefaultAccount = (live: KubeObject) =>
  builtInKind(live) === 'ServiceAccount' &&
  live.metadata.name === 'default' &&
  managedFieldsOf(live).every(({manager = ''}) => isControlPlane(manager));

/** What the rules forbid is among the diagnostics. */
export async function stepFor(
  wanted: Wanted,
  found: Found | undefined,
  basis: StepBasis,
  session: Session,
): Promise<MemberStep> {
  if (!found) return stepForAbsent(wanted, basis, session);
  const step = await stepForPresent(wanted, found, basis, session);
  if (step.action !== 'update' || !isDefinition(wanted.object)) return step;
  const write = await judgeDefinition(wanted, found.live, basis, session);
  return write === 'stays' ? {...step, action: 'leave'} : step;
}

async function stepForAbsent(
  wanted: Wanted,
  {record, printing: {masking}, options}: StepBasis,
  session: Session,
): Promise<MemberStep> {
  const member = record.members.get(wanted.key);
  const staysGone =
    member &&
    !options.rerunsJobs &&
    !editOf(member, wanted.object, masking, options).changes &&
    (await hasExpired(member, session));
  return {wanted, member, action: staysGone ? 'none' : 'create'};
}

async function stepForPresent(
  wanted: Wanted,
  found: Found,
  {record, planned, printing, options}: StepBasis,
  session: Session,
): Promise<MemberStep> {
  const [known, {live}, {masking}] = [record.members.get(wanted.key), found, printing];
  const isMember = known && isStillOurs(known, live, options.owner);
  // Its deletion only has to be waited for.
  if (!isMember && live.metadata.deletionTimestamp) return {wanted, found, action: 'replace'};
  const isMarked = options.owner.whose(live) === 'ours';
  if (!isMember && !(isMarked && entriesOfOwner(live, options.owner).length)) {
    const mayBeTaken = options.adopt || isMarked || isUntouchedDefaultAccount(live) || isInherited(live, session);
    const member = adoptedMember(live, wanted.object, masking, options);
    return {wanted, found, member, action: mayBeTaken ? 'update' : 'refuse'};
  }

  const member = isMember ? known : recoveredMember(live, masking, options);
  const edit = editOf(member, wanted.object, masking, options, live);
  // The plan of a create could not know what an unfinished one has made. What may hold data is never replaced unseen.
  const isReplaced =
    planned.get(masking.maskKey(wanted.key)) ??
    (!mayHoldData(found.ref.api) && (await replacementCause({member, wanted, edit}, printing, options, session)));
  if (isReplaced) {
    const holds = keysOfOthers(member, wanted.object, live, masking);
    mayBeReplaced({object: live, holds}, 'The plan replaces it', options, session);
  }
  return {wanted, found, member, action: isReplaced ? 'replace' : edit.changes ? 'update' : 'none'};
}

/** Throws if any of the objects exists and is not ours to take. */
export function refuseExisting(steps: readonly MemberStep[], owner: Owner): void {
  const taken = steps.flatMap(({action, found}) => (action === 'refuse' && found ? [found] : []));
  const [first, second] = taken;
  if (!first) return;
  const line = ({ref, live}: Found) =>
    describeRef(ref) + (owner.whose(live) === 'another' ? ', which is part of another set' : '');
  throw new Problem(
    second ? `${taken.length} objects already exist` : `${describeRef(first.ref)} already exists`,
    `Not part of ${owner.title}, and left untouched:\n\n${bulleted(taken, line)}\n\n${owner.adoptionAdvice}`,
  );
}
