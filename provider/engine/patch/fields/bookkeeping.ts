// The write that follows a patch's values: its notes, and the managed fields.
import type {KubeObject} from '../../../objects/object.ts';
import type {ObjectRef} from '../../../objects/reference.ts';
import type {Json} from '../../../support/json.ts';
import {retryingConflicts} from '../../writes/conflicts.ts';
import {hasReason} from '../../session/failures.ts';
import type {Session} from '../../session/session.ts';
import {sendingNotes, type Notes} from '../earlier/notes.ts';
import {managerOf} from './record.ts';

/** Sets the notes and the managed fields, where they are not as they should be. */
export function writeBookkeeping(
  {ref, key}: {ref: ObjectRef; key: string},
  stored: KubeObject,
  notes: Notes,
  owners: (now: KubeObject) => Json | undefined,
  session: Session,
): Promise<KubeObject> {
  return retryingConflicts(session, async (isRetry) => {
    const now = isRetry ? await session.client.get(ref, session) : stored;
    if (!now || now.metadata.uid !== stored.metadata.uid) return stored;
    const managedFields = owners(now);
    return sendingNotes(now, notes, async (annotations) => {
      if (!managedFields && !annotations) return now;
      const metadata = {resourceVersion: now.metadata.resourceVersion, managedFields, annotations};
      return session.client.mergePatch(ref, {metadata}, {...session, fieldManager: managerOf(key)});
    }).catch((error: unknown) => (hasReason(error, 'NotFound') ? stored : Promise.reject(error)));
  });
}
