// The requests that creates and updates share: a server-side apply, and the handover of managed fields.
import {hasStatus, says} from '../../kube/index.ts';
import {withoutGaps} from '../../objects/content.ts';
import {withMetadata, type KubeObject, type ObjectMeta} from '../../objects/object.ts';
import {describeRef, type ObjectRef} from '../../objects/reference.ts';
import type {JsonObject} from '../../support/json.ts';
import {log} from '../../terraform/log.ts';
import {retryingConflicts, setManagedFields} from '../writes/conflicts.ts';
import {isPolicyDenial} from '../session/failures.ts';
import {fetchSame} from '../reads/live.ts';
import {placedAt, sendingConverted} from '../writes/post.ts';
import type {Session} from '../session/session.ts';
import {handedOver, type Handover} from './handover.ts';

export const bodyFor = (ref: ObjectRef, object: JsonObject, isRendered?: boolean): KubeObject =>
  placedAt(isRendered ? object : withoutGaps(object), ref);

export async function handOver(ref: ObjectRef, live: KubeObject, handover: Handover, session: Session) {
  const managedFields = handedOver(live, handover);
  return managedFields ? setManagedFields(ref, live, managedFields, session) : live;
}

/** The preconditions keep the server from creating the object anew, or writing to another of that name. */
export function serverSideApply(
  ref: ObjectRef,
  wanted: KubeObject,
  {
    preconditions,
    isRendered,
    ...options
  }: {
    preconditions: Pick<ObjectMeta, 'uid' | 'resourceVersion'>;
    fieldManager: string;
    force: boolean;
    dryRun?: boolean;
    isRendered?: boolean;
  },
  session: Session,
): Promise<KubeObject> {
  const object = bodyFor(ref, withMetadata(wanted, preconditions), isRendered);
  return sendingConverted(ref.api, {object, isRendered}, session, (sent) =>
    session.client.apply(ref, sent, {...session, ...options, fieldValidation: 'Strict'}),
  );
}

/** Such as a repeated key, a stored value that no longer fits the schema, or two arms of a union. Another request may do better. */
export const mayBeOwedToApply = (error: unknown): boolean =>
  hasStatus(error, 400, 422, 500) && !isPolicyDenial(error) && !says(error.message, 'webhookDown');

/** Leaves what was just written with our manager, as if it had been applied. */
export function claimFields(
  ref: ObjectRef,
  written: KubeObject,
  handover: Handover,
  session: Session,
): Promise<KubeObject> {
  return retryingConflicts(session, async (isRetry) =>
    handOver(ref, isRetry ? await fetchSame(ref, written.metadata.uid, session) : written, handover, session),
  ).catch(() => {
    // The write has taken place, and the caller must learn of it. The next update makes up for this.
    log('warn', `The fields of ${describeRef(ref)} stay under a provisional manager until its next update.`);
    return written;
  });
}
