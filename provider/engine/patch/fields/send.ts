// The request of a patch. It is a merge patch, which unlike an apply can remove another's field and never creates.
import {mergePatch} from '../../../objects/merge-patch.ts';
import {withMetadata, type KubeObject} from '../../../objects/object.ts';
import type {ObjectRef} from '../../../objects/reference.ts';
import {sameJson} from '../../../support/json.ts';
import type {Session} from '../../session/session.ts';
import {sendingNotes, withNotes, withoutNotes, type Notes} from '../earlier/notes.ts';
import {managerOf} from './record.ts';
import type {Revised} from './revise.ts';

/** Answers with `found` itself if there is nothing to write. */
export async function sendRevision(
  {ref, key}: {ref: ObjectRef; key: string},
  found: KubeObject,
  {object}: Revised,
  session: Session,
  {dryRun = false, notes = {}}: {dryRun?: boolean; notes?: Notes} = {},
): Promise<KubeObject> {
  if (sameJson(withoutNotes(found), object)) return found;
  const options = {...session, dryRun, fieldManager: managerOf(key), fieldValidation: 'Strict' as const};
  const {resourceVersion} = found.metadata;
  return sendingNotes(found, notes, (annotations) => {
    const patch = mergePatch(found, withNotes(object, found, annotations));
    return session.client.mergePatch(ref, withMetadata(patch, {resourceVersion}), options);
  });
}
