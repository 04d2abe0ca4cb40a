// Updates one object of any kind: by server-side apply, or else by a merge patch that leaves the same owners behind.
import {ApiError, hasStatus} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {contentOf} from '../../objects/content.ts';
import type {FieldFacts} from '../../objects/field-facts.ts';
import {managedFieldsOf, UPDATING_MANAGER} from '../../objects/managers.ts';
import {applyMergePatch, mergePatch} from '../../objects/merge-patch.ts';
import {withMetadata, type KubeObject} from '../../objects/object.ts';
import {formatApiPath, type IndexedPath} from '../../objects/path.ts';
import {refIn, type ObjectRef} from '../../objects/reference.ts';
import {grownClaimTemplates} from '../../objects/storage.ts';
import {sameJson} from '../../support/json.ts';
import {schemaIfAny} from '../reads/schemas.ts';
import {growClaimTemplates, withLiveClaimTemplates} from '../writes/claim-templates.ts';
import {applyUnlessContested, retryingConflicts} from '../writes/conflicts.ts';
import {retryWithDerivedFamilies} from '../writes/ip-families.ts';
import {fetchSame, resolveRef} from '../reads/live.ts';
import {sendingConverted} from '../writes/post.ts';
import type {Session} from '../session/session.ts';
import {updateBody} from './body.ts';
import {derivedFields, withoutOtherArms} from './derived.ts';
import {manifestDifferences} from './differences.ts';
import {recordOfWrite} from './drift.ts';
import {handedOver, type Handover} from './handover.ts';
import {holdsEmptyList, mergeManifest, wouldDropEntries, wouldLeaveNull} from './merge.ts';
import type {Applied, ApplyOptions, ApplyRecord, ObjectUpdate} from './options.ts';
import {bodyFor, claimFields, handOver, mayBeOwedToApply, serverSideApply} from './requests.ts';

/** An update goes through the version that it is written in. */
const refToUpdate = ({ref, after}: ObjectUpdate, session: Session) =>
  resolveRef({...ref, api: refIn(after).api}, session);

/** One attempt at a write, on the object as it was just read. */
interface WriteAttempt {
  ref: ObjectRef;
  live: KubeObject;
  body: KubeObject;
  handover: Handover;
  fieldFacts: readonly FieldFacts[];
  force: boolean;
  isRendered?: boolean;
}

export async function updateObject(
  update: ObjectUpdate,
  options: ApplyOptions,
  record: ApplyRecord,
  session: Session,
): Promise<Applied> {
  const {before, after, previousManager, fieldFacts = []} = update;
  const {manager, force = false, isRendered} = options;
  const ref = await refToUpdate(update, session);
  const predecessors = [previousManager, ...record.authors];

  return retryingConflicts(session, async () => {
    let live = await fetchSame(ref, record.foundUid ?? record.uid, session);
    if (sameJson(before, after) && (record.imported || manager === previousManager))
      return {ref, stored: live, record: {...record, uid: live.metadata.uid, foundUid: undefined}};
    if (record.imported && (await changesNothing(live, update, options, record, session)))
      return {ref, stored: live, record: recordOfWrite(after, live, options, predecessors)};

    live = await growClaimTemplates(ref, live, after, session);
    const {body, repeatsLive, keptEdits} = updateBody(update, live, options, record);
    const derived = derivedFields(fieldFacts, {before, after, sent: body});
    const handover = {manager, predecessors, before, after, derived, lostVersions: await lostVersionsIn(live, session)};
    const attempt = {ref, live, body, handover, fieldFacts, force, isRendered};
    const isCustom = !builtInKind(after);
    const needsMerge =
      wouldLeaveNull(before, after, isCustom) ||
      wouldDropEntries(before, after, live) ||
      (isCustom && holdsEmptyList([before, after]));
    const stored = needsMerge
      ? await writeByMerge(await inServedVersions(attempt, session), session)
      : await writeByApply(attempt, repeatsLive, session);
    return {ref, stored, record: recordOfWrite(after, stored, options, [], keptEdits)};
  });
}

/** The versions in an object's managed fields that are no longer served. While one is named, the server refuses every apply. */
async function lostVersionsIn(live: KubeObject, session: Session): Promise<string[]> {
  const versions = new Set(
    managedFieldsOf(live).flatMap(({apiVersion}) => (apiVersion && apiVersion !== live.apiVersion ? [apiVersion] : [])),
  );
  // This very apply may have taken the version out of its definition.
  const fresh = !builtInKind(live);
  const lost = [...versions].map(async (apiVersion) =>
    (await session.client.discover(apiVersion, live.kind ?? '', {...session, fresh})) ? [] : [apiVersion],
  );
  return (await Promise.all(lost)).flat();
}

/** A merge patch makes the server forget all managers while one of them names a lost version. */
async function inServedVersions(attempt: WriteAttempt, session: Session): Promise<WriteAttempt> {
  const {ref, live, handover} = attempt;
  if (!handover.lostVersions?.length) return attempt;
  try {
    return {...attempt, live: await handOver(ref, live, handover, session)};
  } catch (error) {
    if (!mayBeOwedToApply(error)) throw error;
    return attempt;
  }
}

async function writeByApply(attempt: WriteAttempt, repeatsLive: boolean, session: Session): Promise<KubeObject> {
  const {ref, body, handover, force, isRendered} = attempt;
  let {live} = attempt;
  const options = {fieldManager: handover.manager, force, isRendered, preconditions: {uid: live.metadata.uid}};
  try {
    // An object without managed fields gets them from its first apply.
    if (!managedFieldsOf(live).length)
      live = await serverSideApply(ref, {apiVersion: body.apiVersion, kind: body.kind, metadata: {}}, options, session);
    live = await handOver(ref, live, handover, session);
    const {uid, resourceVersion} = live.metadata;
    return await applyUnlessContested(ref, live, session, (overrides) => {
      const preconditions = {uid, resourceVersion: repeatsLive || overrides ? resourceVersion : undefined};
      return serverSideApply(ref, body, {...options, force: force || overrides, preconditions}, session);
    });
  } catch (error) {
    if (!mayBeOwedToApply(error)) throw error;
    return writeByMerge({...attempt, live}, session);
  }
}

async function writeByMerge(attempt: WriteAttempt, session: Session): Promise<KubeObject> {
  const {ref, body, handover, force, isRendered} = attempt;
  if (!force) refuseConflicts(attempt);
  const merged = await sendMerged(attempt, session);
  const owned = await claimFields(ref, merged, {...handover, before: body, after: body, derived: []}, session);
  if (managedFieldsOf(merged).some(({manager = ''}) => manager === UPDATING_MANAGER)) return owned;
  // The server records no owner for a write to an object that did not fit its schema. It fits now.
  const options = {fieldManager: handover.manager, force: false, isRendered, preconditions: {uid: owned.metadata.uid}};
  return serverSideApply(ref, body, options, session).catch(() => owned);
}

/** A merge patch overwrites anybody's value, so this does what an apply does. */
function refuseConflicts({live, body, handover}: WriteAttempt): void {
  const causes = manifestDifferences(body, withHandover(live, handover), (name) => name === handover.manager).flatMap(
    ({path, live: value, owners, respelled}) => {
      const owner = owners.find((name) => name !== handover.manager);
      if (value === undefined || respelled || !owner) return [];
      return [{reason: 'FieldManagerConflict', field: formatApiPath(path), message: `conflict with "${owner}"`}];
    },
  );
  if (causes.length) throw new ApiError('Another manager owns a field.', {status: 409, reason: 'Conflict', causes});
}

const withHandover = (live: KubeObject, handover: Handover): KubeObject =>
  withMetadata(live, {managedFields: handedOver(live, handover) ?? live.metadata.managedFields});

async function sendMerged(
  {ref, live, body, handover, fieldFacts, force, isRendered}: WriteAttempt,
  session: Session,
  dryRun = false,
): Promise<KubeObject> {
  const [before, after] = [bodyFor(ref, handover.before), bodyFor(ref, body, isRendered)];
  const current = withHandover(live, handover);
  // Managed fields name the keys of nearly every list, so the schema is read only for one that nobody owns.
  const merge = async (whole: boolean) => {
    const options = {manager: handover.manager, derived: handover.derived, force: whole};
    const unowned: IndexedPath[] = [];
    const merged = mergeManifest(before, after, current, {
      ...options,
      listKeysAt: (path) => (unowned.push(path), null),
    });
    const schema = unowned.length ? await schemaIfAny(ref.api, session) : undefined;
    if (!schema) return merged;
    return mergeManifest(before, after, current, {...options, listKeysAt: (path) => schema.listKeysAt(path)});
  };
  const send = (object: KubeObject) =>
    sendingConverted(ref.api, {object, isRendered}, session, (sent) => {
      const whole = withMetadata(sent, {managedFields: live.metadata.managedFields});
      const [patch, how] = [
        mergePatch(live, whole),
        {...session, dryRun, fieldValidation: session.fieldValidation ?? ('Strict' as const)},
      ];
      // In a merge patch a null removes its key, so only the whole object can bring one.
      if (isRendered && !sameJson(applyMergePatch(live, patch), whole)) return session.client.replace(ref, whole, how);
      // A dry run holds for whatever the object has become.
      const resourceVersion = dryRun ? undefined : live.metadata.resourceVersion;
      return session.client.mergePatch(ref, withMetadata(patch, {resourceVersion}), how);
    });
  const merged = await merge(false);
  try {
    return await send(merged);
  } catch (error) {
    // What others have put beside our fields may be what makes the object invalid.
    const forced =
      force && hasStatus(error, 422) ? (withoutOtherArms(fieldFacts, await merge(true), after) as KubeObject) : merged;
    if (!sameJson(forced, merged)) return send(forced);
    const mayOverride = (name: string) => force || name === handover.manager;
    return retryWithDerivedFamilies(error, merged, {wanted: handover.after, live: current, mayOverride}, send);
  }
}

/** Sends an update as a dry run. It goes as a merge, since an apply needs a change of ownership that a plan must not make. */
export async function tryUpdate(
  update: ObjectUpdate,
  options: ApplyOptions,
  record: ApplyRecord,
  session: Session,
  read?: KubeObject,
): Promise<KubeObject> {
  const {before, after, previousManager, fieldFacts = []} = update;
  const ref = await refToUpdate(update, session);
  const live =
    read?.apiVersion === ref.api.apiVersion ? read : await fetchSame(ref, record.foundUid ?? record.uid, session);
  const body = withLiveClaimTemplates(ref, updateBody(update, live, options, record).body, live) as KubeObject;
  const predecessors = [previousManager, ...record.authors];
  const derived = derivedFields(fieldFacts, {before, after, sent: body});
  const handover = {manager: options.manager, predecessors, before, after, derived};
  const {force = false, isRendered} = options;
  return sendMerged({ref, live, body, handover, fieldFacts, force, isRendered}, session, true);
}

/** Asks the server whether an edit is one of spelling and defaults only. */
async function changesNothing(
  live: KubeObject,
  update: ObjectUpdate,
  options: ApplyOptions,
  record: ApplyRecord,
  session: Session,
): Promise<boolean> {
  try {
    return (
      !grownClaimTemplates(live, update.after).length &&
      sameJson(contentOf(await tryUpdate(update, options, record, session, live)), contentOf(live))
    );
  } catch (error) {
    if (error instanceof ApiError) return false;
    throw error;
  }
}
