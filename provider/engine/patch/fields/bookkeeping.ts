// The write that follows a patch's values: its annotations, and the managed fields.
import type {KubeObject} from '../../../objects/object.ts';
import type {ObjectRef} from '../../../objects/reference.ts';
import type {Json, JsonObject} from '../../../support/json.ts';
import {retryingConflicts} from '../../common/conflicts.ts';
import {hasReason} from '../../common/failures.ts';
import type {Session} from '../../common/session.ts';
import {withObjectLock} from '../object-lock.ts';
import {noNotes} from './notes.ts';
import {managerOf, type FieldsRecord} from './record.ts';
import type {Written} from './successors.ts';

const CLEAN_UP_LIMIT_MS = 20_000;

/** Sets the notes and the managed fields, where they are not as they should be. */
export function writeBookkeeping(
  {ref, key}: {ref: ObjectRef; key: string},
  stored: KubeObject,
  notes: JsonObject,
  owners: (now: KubeObject) => Json | undefined,
  session: Session,
): Promise<KubeObject> {
  return retryingConflicts(session, async (isRetry) => {
    const now = isRetry ? await session.client.get(ref, session) : stored;
    if (!now || now.metadata.uid !== stored.metadata.uid) return stored;
    const changed = Object.entries(notes).filter(([name, note]) => note !== (now.metadata.annotations?.[name] ?? null));
    const [managedFields, annotations] = [owners(now), changed.length ? Object.fromEntries(changed) : undefined];
    if (!managedFields && !annotations) return now;
    const metadata = {resourceVersion: now.metadata.resourceVersion, managedFields, annotations};
    return session.client
      .mergePatch(ref, {metadata}, {...session, fieldManager: managerOf(key)})
      .catch((error: unknown) => (hasReason(error, 'NotFound') ? stored : Promise.reject(error)));
  });
}

/** Takes the note off the object once its wait has ended, and gives the record for state. */
export function finishWait(
  ref: ObjectRef,
  {stored, written}: {stored: KubeObject; written: Written},
  session: Session,
): Promise<FieldsRecord> {
  const {key} = written.record;
  // The wait may have used up the time limit, or been interrupted.
  const free = {...session, signal: AbortSignal.timeout(CLEAN_UP_LIMIT_MS), retry: 'short' as const};
  return withObjectLock(ref, free, async () => {
    await writeBookkeeping({ref, key}, stored, noNotes(key), () => undefined, free);
    return written.record;
  }).catch(() => written.record);
}
