import type {KubeObject, ObjectRef, StatusCause} from '../../kube/index.ts';
import {holdsEntries} from '../../objects/content.ts';
import type {ManagedFieldsEntry} from '../../objects/object.ts';
import {follow, refusedPath} from '../../objects/path.ts';
import {sleep} from '../../support/async.ts';
import {hasReason} from '../session/failures.ts';
import type {Session} from '../session/session.ts';

const CONFLICT_ATTEMPTS = 12;
const LONGEST_PAUSE_MS = 1000;

/** A refusal that may be owed to what was read, since the object has changed after that. */
class StaleReadError extends Error {}

/** The fields of a refused server-side apply to which another manager gave other values. */
export const ownershipConflicts = (error: unknown): StatusCause[] =>
  hasReason(error, 'Conflict') ? error.causes.filter(({reason}) => reason === 'FieldManagerConflict') : [];

/** Holds only while the object is as `live` has it. */
export function setManagedFields(
  ref: ObjectRef,
  live: KubeObject,
  managedFields: ManagedFieldsEntry[],
  session: Session,
): Promise<KubeObject> {
  const {uid, resourceVersion} = live.metadata;
  return session.client.mergePatch(ref, {metadata: {uid, resourceVersion, managedFields}}, session);
}

/** Repeats a read-then-write while another writer gets in between. */
export async function retryingConflicts<T>(
  session: Session,
  readThenWrite: (isRetry: boolean) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readThenWrite(attempt > 1);
    } catch (error) {
      const stale =
        error instanceof StaleReadError || (hasReason(error, 'Conflict') && !ownershipConflicts(error).length);
      if (!stale || attempt === CONFLICT_ATTEMPTS) throw error instanceof StaleReadError ? error.cause : error;
      await sleep(Math.random() * Math.min(10 * 2 ** attempt, LONGEST_PAUSE_MS), session.signal);
    }
  }
}

/**
 * For a server-side apply that rests on `live`, within `retryingConflicts`. It looks behind two false reports that another
 * manager owns a field:
 * - The object changed after `live` was read. The server checks owners before the resourceVersion, so this reads again.
 * - A manager applied an empty map, and owns it although nothing is stored. This forces the apply, for `live`'s version only.
 */
export async function applyUnlessContested<T>(
  ref: ObjectRef,
  live: KubeObject,
  session: Session,
  apply: (overrides: boolean) => Promise<T>,
): Promise<T> {
  try {
    return await apply(false);
  } catch (error) {
    const contested = ownershipConflicts(error);
    if (!contested.length) throw error;
    const now = await session.client.get(ref, session);
    if (now?.metadata.resourceVersion !== live.metadata.resourceVersion) throw new StaleReadError('', {cause: error});
    const paths = contested.map(({field = ''}) => refusedPath(field));
    if (!paths.every((path) => holdsEntries(path) && follow(live, path) === undefined)) throw error;
    return apply(true);
  }
}
