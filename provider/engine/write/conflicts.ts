import {hasReason} from '../failures.ts';
import {sleep} from '../../kube/async.ts';
import {type Session} from '../session.ts';

export const CONFLICT_ATTEMPTS = 12;
const LONGEST_PAUSE_MS = 1000;

/** Repeats a read-then-write while another writer gets in between. Conflicts of ownership are not of that kind. */
export async function retryingConflicts<T>(session: Session, readThenWrite: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readThenWrite();
    } catch (error) {
      const stale = hasReason(error, 'Conflict') && !error.causes.some(({reason}) => reason === 'FieldManagerConflict');
      if (!stale || attempt === CONFLICT_ATTEMPTS) throw error;
      await sleep(Math.random() * Math.min(10 * 2 ** attempt, LONGEST_PAUSE_MS), session.signal);
    }
  }
}
