// How one object of a set is put to the apply engine.
import {isMissingPermission} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {keepMarkOf} from '../../objects/keep.ts';
import {isProvisional, isSameObject, managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {withValue} from '../../objects/path.ts';
import {conditionOf, expiresByItself, readinessOf} from '../../objects/readiness.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {sameContent} from '../../objects/spelling.ts';
import {dig, sameJson, type JsonObject} from '../../support/json.ts';
import {authoredPart} from '../apply/adopt.ts';
import {recordOfWrite} from '../apply/drift.ts';
import type {Applied, ApplyOptions, ObjectUpdate} from '../apply/options.ts';
import {clusterWarning, type ErrorContext} from '../session/failures.ts';
import {hasEvent} from '../reads/listing.ts';
import type {Session} from '../session/session.ts';
import type {Masking} from './masking.ts';
import type {BundleOptions, Owner} from './options.ts';
import type {Printing, Sourced} from './printing.ts';
import type {Member} from './record.ts';
import {ignoredPlaces, keepingIgnored} from './user-paths.ts';
import {inBundle, type Wanted} from './wanted.ts';
import {isWriteOnly, writeOnlyRevisionOf} from './write-only.ts';

/** An apply undoes all that its plan showed, so it is forced. What the plan did not change, it repeats as it finds it. */
export const applyOptionsFor = (object: JsonObject, options: BundleOptions, isRendered?: boolean): ApplyOptions => ({
  manager: options.owner.manager,
  force: true,
  ignoredPaths: ignoredPlaces(object, options),
  sensitivePaths: [],
  othersFillEmpty: true,
  isRendered,
});

export interface MemberEdit {
  /** A sensitive value that has changed is still masked here. */
  before: KubeObject;
  after: KubeObject;
  changes: boolean;
}

export function editOf(
  member: Member,
  wanted: KubeObject,
  masking: Masking,
  options: BundleOptions,
  live?: KubeObject,
) {
  const {imported} = member.record;
  const isSent = isWriteOnly(wanted) && writeOnlyRevisionOf(wanted) === writeOnlyRevisionOf(member.manifest);
  if (isSent && !member.edits && !member.failed)
    return {before: member.manifest, after: member.manifest, changes: false};
  let before = masking.unmask(member.manifest, wanted, live);
  // What was read from the cluster lacks a count that an autoscaler has taken over.
  if (imported && dig(before, 'spec', 'replicas') == null && dig(wanted, 'spec', 'replicas') != null)
    before = withValue(before, ['spec', 'replicas'], dig(wanted, 'spec', 'replicas')) as KubeObject;
  // An ignored value stays masked, since it may no longer be among those that are named as sensitive.
  const after = keepingIgnored(wanted, member.manifest, options);
  before = keepingIgnored(before, after, options);
  return {before, after, changes: isSent || (!sameJson(before, after) && !(imported && sameContent(before, after)))};
}

export const memberUpdateOf = async ({before, after}: MemberEdit, options: BundleOptions): Promise<ObjectUpdate> => ({
  ref: refIn(before),
  before,
  after,
  previousManager: options.owner.manager,
  fieldFacts: await options.fieldFactsOf(refIn(after).api),
});

export const errorContextFor = (verb: string, wanted: Wanted, printing: Printing, live?: KubeObject) =>
  ({
    get action() {
      return `${verb} ${describeRef(refIn(wanted.object))} from ${wanted.place()}`;
    },
    get secrets() {
      return printing.secretsOf(wanted, live && {object: live});
    },
  }) satisfies ErrorContext;

/** A session's `onWarning`, for the writes of one object. */
export const warningsAbout =
  (source: Sourced, printing: Printing, {diagnostics}: Session) =>
  (text: string): void =>
    diagnostics.warn(...clusterWarning(printing.redact(text, source)));

/** Whether the object under a member's name is still the set's. A copy with its marks is, such as one from a backup. */
export function isStillOurs({record}: Member, live: KubeObject, owner: Owner): boolean {
  const whose = owner.whose(live);
  return whose === 'ours' || (whose === 'nobody' && isSameObject(live, record.uid));
}

/** A Job or a Pod that only a new run can mend. */
export function hasFailed(live: KubeObject): boolean {
  const readiness = readinessOf(live);
  return /^(Job|Pod)$/.test(builtInKind(live)) && !readiness.ready && readiness.failed === true;
}

export const isPending = (live: KubeObject): true | undefined =>
  (expiresByItself(live) && conditionOf(live, 'Complete').status !== 'True') || undefined;

/** Whether a member that is gone is a Job that has done its work. Its time to live may leave only an event to say so. */
export async function hasExpired({manifest, record, failed, pending}: Member, session: Session): Promise<boolean> {
  if (!expiresByItself(manifest) || failed) return false;
  if (!pending) return true;
  return hasEvent({namespace: manifest.metadata.namespace, uid: record.uid}, 'Completed', session).catch(
    (error: unknown) => (isMissingPermission(error) ? false : Promise.reject(error)),
  );
}

export const entriesOfOwner = (live: KubeObject, {manager: ours}: Owner) =>
  managedFieldsOf(live).filter(
    ({manager = '', subresource}) => !subresource && (manager === ours || isProvisional(manager)),
  );

export function writtenMember(
  wanted: KubeObject,
  {stored, record}: Pick<Applied, 'stored' | 'record'>,
  masking: Masking,
  options: BundleOptions,
): Member {
  const manifest = masking.mask(wanted);
  const member = {manifest, record, keptBy: keepMarkOf(stored), pending: isPending(stored)};
  if (manifest === wanted) return member;
  // A masked value that the server has respelled is no longer recognised by its digest, and must not pass for drift.
  const differences = (object: KubeObject) => recordOfWrite(object, stored, applyOptionsFor(wanted, options)).mutated;
  const real = differences(wanted);
  const respelled = differences(masking.unmask(manifest, stored)).filter((hash) => !real.includes(hash));
  return {...member, record: {...record, mutated: [...record.mutated, ...respelled]}};
}

/** A member that state does not know, from what its owner's manager has written. */
export const recoveredMember = (live: KubeObject, masking: Masking, options: BundleOptions): Member => ({
  manifest: masking.mask(inBundle({manifest: authoredPart(live, entriesOfOwner(live, options.owner))}, options)),
  record: {uid: live.metadata.uid, mutated: [], authors: [], imported: true},
  keptBy: keepMarkOf(live),
  failed: hasFailed(live) || undefined,
  pending: isPending(live),
});
