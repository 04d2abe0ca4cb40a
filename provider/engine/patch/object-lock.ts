import type {NamedRef} from '../../objects/reference.ts';
import {KeyedLock} from '../../support/async.ts';
import {objectKey} from '../replacement/checks.ts';
import type {Session} from '../session/session.ts';

const objectLocks = () => new KeyedLock();

/** Many patches may write into one object. Taking turns keeps them from using up each other's retries. */
export function withObjectLock<T>(ref: NamedRef, session: Session, work: () => Promise<T>): Promise<T> {
  return session.clusterState.get(objectLocks).run(objectKey(ref), session.signal, work);
}
