// Creates and updates one object of any kind.
import {ApiError} from '../../kube/index.ts';
import {contentOf, withoutGaps} from '../../objects/content.ts';
import type {KubeObject} from '../../objects/object.ts';
import {follow, type FieldPath} from '../../objects/path.ts';
import {describeRef, refIn, type ObjectRef} from '../../objects/reference.ts';
import {sameJson, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {growClaimTemplates, resumingResize, withLiveClaimTemplates} from '../common/claim-templates.ts';
import {retryIfStale, retryingConflicts} from '../common/conflicts.ts';
import {createStrictly} from '../common/create.ts';
import {fetchSame, resolveRef} from '../common/live.ts';
import type {Session} from '../common/session.ts';
import {updateBody} from './body.ts';
import {manifestDifferences, pathHash} from './differences.ts';
import {derivedFields} from './handover.ts';
import {isOurManager, type ApplyOptions, type ApplyRecord, type ObjectUpdate} from './options.ts';
import {bodyFor, handOver, mergeAsDryRun, serverSideApply} from './requests.ts';

export interface Applied {
  ref: ObjectRef;
  stored: KubeObject;
  record: ApplyRecord;
}

function recordOfWrite(
  wanted: JsonObject,
  stored: KubeObject,
  options: ApplyOptions,
  authors: readonly string[] = [],
  keptEdits: string[] = [],
): ApplyRecord {
  const mutated = manifestDifferences(wanted, stored, isOurManager(options, {authors})).map(pathHash);
  return {uid: stored.metadata.uid, mutated: mutated.filter((hash) => !keptEdits.includes(hash)), authors};
}

export const namespaceRefused = (kind: string): Problem =>
  new Problem(
    'Namespace on a cluster-wide kind',
    `metadata.namespace is set, but a ${kind} is not in any namespace. Remove it.`,
  );

async function refToCreate(wanted: KubeObject, session: Session): Promise<ObjectRef> {
  const ref = await resolveRef(refIn(wanted), session);
  if (wanted.metadata.namespace && !ref.api.namespaced) throw namespaceRefused(ref.api.kind);
  return ref;
}

/** Refuses an object that exists. With a `nonce`, the object stays recognisable as this create's own. */
export async function createObject(
  wanted: KubeObject,
  options: ApplyOptions & {nonce?: string},
  session: Session,
): Promise<Applied> {
  const {manager, nonce} = options;
  const requested = await refToCreate(wanted, session);
  const sent = bodyFor(requested, wanted);
  const created = await resumingResize(requested, sent, session, (object) =>
    createStrictly(requested, object, session, {nonce}),
  );
  const ref = {...requested, name: created.metadata.name ?? ''};

  // Leaves the fields with our manager, as if they had been applied.
  const handover = {manager, predecessors: [], before: sent, after: sent, nonce};
  let attempts = 0;
  const stored = await retryingConflicts(session, async () =>
    handOver(ref, attempts++ ? await fetchSame(ref, created.metadata.uid, session) : created, handover, session),
  ).catch(() => {
    // The object exists now, and the caller must learn of it. The next update makes up for this.
    log('warn', `The fields of ${describeRef(ref)} stay under a provisional manager until its next update.`);
    return created;
  });
  return {ref, stored, record: recordOfWrite(wanted, stored, options)};
}

export const tryCreate = async (wanted: KubeObject, session: Session): Promise<KubeObject> =>
  createStrictly(await refToCreate(wanted, session), withoutGaps(wanted), session, {dryRun: true});

/** An update goes through the version that it is written in. */
const refToUpdate = ({ref, after}: ObjectUpdate, session: Session) =>
  resolveRef({...ref, api: refIn(after).api}, session);

export async function updateObject(
  update: ObjectUpdate,
  options: ApplyOptions,
  record: ApplyRecord,
  session: Session,
): Promise<Applied> {
  const {before, after, previousManager} = update;
  const {manager, force = false} = options;
  const ref = await refToUpdate(update, session);
  const predecessors = [previousManager, ...record.authors];

  return retryingConflicts(session, async () => {
    let live = await fetchSame(ref, record.foundUid ?? record.uid, session);
    if (sameJson(before, after) && (record.imported || manager === previousManager))
      return {ref, stored: live, record: {...record, uid: live.metadata.uid, foundUid: undefined}};
    if (record.imported && (await changesNothing(ref, live, update, session)))
      return {ref, stored: live, record: recordOfWrite(after, live, options, predecessors)};

    live = await growClaimTemplates(ref, live, after, session);
    const {uid} = live.metadata;
    // An object without managed fields gets them from its first apply.
    if (!live.metadata.managedFields?.length) {
      const nothing = {apiVersion: after.apiVersion, kind: after.kind, metadata: {}};
      live = await serverSideApply(ref, nothing, {fieldManager: manager, force, preconditions: {uid}}, session);
    }
    const {body, repeatsLive, keptEdits} = updateBody(update, live, options, record);
    live = await handOver(ref, live, {manager, predecessors, before, after}, session);
    const preconditions = {uid, resourceVersion: repeatsLive ? live.metadata.resourceVersion : undefined};
    const stored = await retryIfStale(
      ref,
      live,
      session,
      serverSideApply(ref, body, {fieldManager: manager, force, preconditions}, session),
    );
    return {ref, stored, record: recordOfWrite(after, stored, options, [], keptEdits)};
  });
}

/** Asks the server whether an edit is one of spelling and defaults only. */
async function changesNothing(
  ref: ObjectRef,
  live: KubeObject,
  {before, after}: ObjectUpdate,
  session: Session,
): Promise<boolean> {
  try {
    return sameJson(contentOf(await mergeAsDryRun(ref, before, after, session)), contentOf(live));
  } catch (error) {
    if (error instanceof ApiError) return false;
    throw error;
  }
}

/** Sends an update as a dry run, and throws what the server refuses. `mustChange` are paths that the answer is to be about. */
export async function tryUpdate(
  update: ObjectUpdate,
  options: ApplyOptions,
  record: ApplyRecord,
  session: Session,
  mustChange: FieldPath[] = [],
): Promise<void> {
  const ref = await refToUpdate(update, session);
  const live = await fetchSame(ref, record.foundUid ?? record.uid, session);
  const body = withLiveClaimTemplates(ref, updateBody(update, live, options, record).body, live) as KubeObject;
  // An apply removes a field only after a change of ownership, which a plan must not make.
  if (!derivedFields(update, live).length) {
    const result = await serverSideApply(
      ref,
      body,
      {fieldManager: options.manager, force: true, dryRun: true, preconditions: {uid: live.metadata.uid}},
      session,
    );
    if (!mustChange.some((path) => sameJson(follow(result, path), follow(live, path)))) return;
  }
  if (mustChange.length) await mergeAsDryRun(ref, update.before, body, session);
}
