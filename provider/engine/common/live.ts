// Finding the kind and the object that a resource stands for.
import {KindNotServedError, type ApiKind, type KubeObject, type ObjectRef} from '../../kube/index.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {attempting} from './failures.ts';
import {describeRef} from '../../objects/reference.ts';
import type {Session} from './session.ts';

export type KindName = Pick<ApiKind, 'apiVersion' | 'kind'>;

/** Asks again before it gives up, since a definition may have come since discovery was read. */
export const kindIfServed = async ({apiVersion, kind}: KindName, session: Session): Promise<ApiKind | undefined> =>
  (await session.client.discover(apiVersion, kind, session)) ??
  (await session.client.discover(apiVersion, kind, {...session, fresh: true}));

export async function servedKind({apiVersion, kind}: KindName, session: Session): Promise<ApiKind> {
  const api = await kindIfServed({apiVersion, kind}, session);
  if (!api) throw new KindNotServedError({apiVersion, kind});
  return api;
}

/** Reads an object that has to exist. `verb` completes "Cannot …". */
export async function fetchExisting(verb: string, ref: ObjectRef, session: Session): Promise<KubeObject> {
  const action = `${verb} ${describeRef(ref)}`;
  const live = await attempting({action}, () => session.client.get(ref, session));
  if (!live) throw new Problem(`Cannot ${action}`, 'The cluster has no such object.');
  return live;
}

/** Reads the object that is about to be updated, and makes sure that it is the one that was planned for. */
export async function fetchSame(ref: ObjectRef, uid: string | undefined, session: Session): Promise<KubeObject> {
  const live = await session.client.get(ref, session);
  if (live && (!uid || live.metadata.uid === uid)) return live;
  throw new Problem(
    `${describeRef(ref)} was ${live ? 'replaced' : 'deleted'} since the plan`,
    'Nothing was written. Plan again to see what is to be done now.',
  );
}

export function warnIfRecreated(described: string, uid: string | undefined, live: KubeObject, session: Session): void {
  if (!uid || live.metadata.uid === uid) return;
  session.diagnostics.warn(
    `${described} was re-created outside Terraform`,
    'It has another uid than the one in state. The resource now stands for the new object, and the plan shows how that differs.',
  );
}
