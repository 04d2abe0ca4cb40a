// The requests of an update.
import {withoutGaps} from '../../objects/content.ts';
import {mergePatch} from '../../objects/merge-patch.ts';
import type {KubeObject, ObjectMeta} from '../../objects/object.ts';
import type {ObjectRef} from '../../objects/reference.ts';
import type {JsonObject} from '../../support/json.ts';
import {placedAt, sendingConverted} from '../common/create.ts';
import type {Session} from '../common/session.ts';
import {handedOver, type Handover} from './handover.ts';

export const bodyFor = (ref: ObjectRef, object: JsonObject): KubeObject => placedAt(withoutGaps(object), ref);

export async function handOver(ref: ObjectRef, live: KubeObject, handover: Handover, session: Session) {
  const managedFields = handedOver(live, handover);
  if (!managedFields) return live;
  const {uid, resourceVersion} = live.metadata;
  return session.client.mergePatch(ref, {metadata: {uid, resourceVersion, managedFields}}, session);
}

/** The preconditions keep the server from creating the object anew, or writing to another of that name. */
export function serverSideApply(
  ref: ObjectRef,
  wanted: KubeObject,
  {
    preconditions,
    ...options
  }: {
    preconditions: Pick<ObjectMeta, 'uid' | 'resourceVersion'>;
    fieldManager: string;
    force: boolean;
    dryRun?: boolean;
  },
  session: Session,
): Promise<KubeObject> {
  const body = bodyFor(ref, {...wanted, metadata: {...wanted.metadata, ...preconditions}});
  return sendingConverted(ref.api, body, session, (sent) =>
    session.client.apply(ref, sent, {...session, ...options, fieldValidation: 'Strict'}),
  );
}

/** What the object would be after an edit. A merge patch removes a field whoever owns it, so this needs no handover. */
export function mergeAsDryRun(
  ref: ObjectRef,
  before: JsonObject,
  after: JsonObject,
  session: Session,
): Promise<KubeObject> {
  const patch = mergePatch(withoutGaps(before), bodyFor(ref, after)) as KubeObject;
  return sendingConverted(ref.api, patch, session, (sent) =>
    session.client.mergePatch(ref, sent, {...session, dryRun: true, fieldValidation: 'Strict'}),
  );
}
