// The requests that create and update an object.
import {hasReason} from '../common/failures.ts';
import {fetchSame, servedKind} from '../common/live.ts';
import {alreadyExists, refTo} from '../../objects/reference.ts';
import {mergePatch} from '../../objects/merge-patch.ts';
import type {Session} from '../common/session.ts';
import {retryingConflicts} from '../common/conflicts.ts';
import {sameJson, type JsonObject} from '../../support/json.ts';
import {ApiError, type ApiKind, type KubeObject, type ObjectRef} from '../../kube/index.ts';
import {handedOver, type Handover} from './handover.ts';
import {importId, targetOf} from '../../../resources/manifest/locate.ts';
import {schemaOf} from './schemas.ts';
import {namespaceRefused} from '../../../resources/manifest/validation.ts';
import {contentOf, withoutGaps} from '../../objects/content.ts';

const refOf = (api: ApiKind, object: JsonObject): ObjectRef => {
  const {name, namespace} = targetOf(object);
  if (namespace && !api.namespaced) throw namespaceRefused(api.kind);
  return refTo(api, name, namespace);
};

const placed = (object: KubeObject, {name, namespace}: ObjectRef): KubeObject => ({
  ...withoutGaps(object),
  metadata: {...withoutGaps(object.metadata), name: name || undefined, namespace},
});

/** Sends an object as it is, and once more with its scalars converted if the server objects and the schema differs. */
async function converting<T>(
  api: ApiKind,
  object: KubeObject,
  session: Session,
  send: (body: KubeObject) => Promise<T>,
) {
  try {
    return await send(object);
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 422, 500].includes(error.status)) throw error;
    const converted = (await schemaOf(api, session))?.coerce(object);
    if (!converted || sameJson(converted, object)) throw error;
    return send(converted as KubeObject);
  }
}

/** By POST, since server-side apply would overwrite an object that exists, and cannot generate a name. */
export async function create(wanted: KubeObject, session: Session, dryRun = false) {
  const api = await servedKind(targetOf(wanted), session);
  const ref = refOf(api, wanted);
  try {
    return await converting(api, placed(wanted, ref), session, async (sent) => ({
      api,
      sent,
      stored: await session.client.create(api, sent, {...session, dryRun, fieldValidation: 'Strict'}),
    }));
  } catch (error) {
    if (!hasReason(error, 'AlreadyExists') || dryRun) throw error;
    throw alreadyExists(ref, 'kubernetes_manifest', importId(ref), session.cluster);
  }
}

export async function handOver(ref: ObjectRef, live: KubeObject, handover: Handover, session: Session) {
  const managedFields = handedOver(live, handover);
  if (!managedFields) return live;
  const {uid, resourceVersion} = live.metadata;
  return session.client.mergePatch(ref, {metadata: {uid, resourceVersion, managedFields}}, session);
}

/** Leaves a new object's fields with our manager, as if it had been applied. */
export function claimCreated(ref: ObjectRef, stored: KubeObject, handover: Handover, session: Session) {
  let attempts = 0;
  return retryingConflicts(session, async () =>
    handOver(ref, attempts++ ? await fetchSame(ref, stored.metadata.uid, session) : stored, handover, session),
  );
}

/** The uid keeps the server from creating the object anew, or writing to another of that name. */
export function serverSideApply(
  ref: ObjectRef,
  wanted: KubeObject,
  {uid, ...options}: {uid?: string; fieldManager: string; force: boolean; dryRun?: boolean},
  session: Session,
): Promise<KubeObject> {
  const body = placed({...wanted, metadata: {...wanted.metadata, uid}}, ref);
  return converting(ref.api, body, session, (sent) =>
    session.client.apply(ref, sent, {...session, ...options, fieldValidation: 'Strict'}),
  );
}

/** Asks the server whether an edit is one of spelling and defaults only. */
export async function changesNothing(ref: ObjectRef, live: KubeObject, {before, after}: Handover, session: Session) {
  const patch = mergePatch(before, placed(after as KubeObject, ref)) as KubeObject;
  try {
    const options = {...session, dryRun: true, fieldValidation: 'Strict' as const};
    const result = await converting(ref.api, patch, session, (sent) => session.client.mergePatch(ref, sent, options));
    return sameJson(contentOf(result), contentOf(live));
  } catch (error) {
    if (error instanceof ApiError) return false;
    throw error;
  }
}
