// The request of a patch. It is a merge patch, which unlike an apply can remove another's field and never creates.
import {isRefusal} from '../../../kube/index.ts';
import {mergePatch} from '../../../objects/merge-patch.ts';
import {withMetadata, type KubeObject} from '../../../objects/object.ts';
import type {ObjectRef} from '../../../objects/reference.ts';
import {isEmptyObject, type JsonObject} from '../../../support/json.ts';
import type {Session} from '../../common/session.ts';
import {withNotes} from './notes.ts';
import {managerOf} from './record.ts';
import type {Revision} from './revise.ts';

/** Answers with `live` itself if there is nothing to write. */
export async function sendRevision(
  {ref, key}: {ref: ObjectRef; key: string},
  live: KubeObject,
  revision: Revision,
  session: Session,
  {dryRun = false, notes}: {dryRun?: boolean; notes?: JsonObject} = {},
): Promise<KubeObject> {
  const {object} = revision;
  if (isEmptyObject(mergePatch(live, object))) return live;
  const patch = mergePatch(live, notes ? withNotes(object, notes) : object);
  const guarded = withMetadata(patch, {resourceVersion: live.metadata.resourceVersion});
  const options = {...session, dryRun, fieldManager: managerOf(key), fieldValidation: 'Strict' as const};
  try {
    return await session.client.mergePatch(ref, guarded, options);
  } catch (error) {
    // A policy may forbid unknown annotations.
    if (!notes || !isRefusal(error)) throw error;
    return sendRevision({ref, key}, live, revision, session);
  }
}
