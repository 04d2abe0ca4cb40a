import type {NamedRef} from '../../objects/reference.ts';
import {Semaphore} from '../../support/async.ts';
import {objectKey} from '../common/replacement-checks.ts';
import type {Session} from '../common/session.ts';

const objectLocks = () => new Map<string, Semaphore>();

/** Many patches may write into one object. Taking turns keeps them from using up each other's retries. */
export function withObjectLock<T>(ref: NamedRef, session: Session, work: () => Promise<T>): Promise<T> {
  const [locks, key] = [session.clusterState.get(objectLocks), objectKey(ref)];
  const lock = locks.get(key) ?? new Semaphore(1);
  locks.set(key, lock);
  return lock.run(session.signal, work);
}
