// Finding the kind and the object that a resource stands for.
import {KindNotServedError, type ApiKind, type KubeObject, type ObjectRef} from '../../kube/index.ts';
import {groupOf} from '../../objects/built-in.ts';
import {isSameObject} from '../../objects/managers.ts';
import {describeRef, refTo, type KindName, type NamedRef} from '../../objects/reference.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {untilCreated} from './background-creates.ts';
import {noSuchObject, withErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';

/** Asks again before it gives up, since a definition may have come since discovery was read. */
export const kindIfServed = async ({apiVersion, kind}: KindName, session: Session): Promise<ApiKind | undefined> =>
  (await session.client.discover(apiVersion, kind, session)) ??
  (await session.client.discover(apiVersion, kind, {...session, fresh: true}));

export async function servedKind({apiVersion, kind}: KindName, session: Session): Promise<ApiKind> {
  const api = await kindIfServed({apiVersion, kind}, session);
  if (!api) throw new KindNotServedError({apiVersion, kind});
  return api;
}

export const resolveRef = async ({api, name, namespace}: NamedRef, session: Session): Promise<ObjectRef> =>
  refTo('plural' in api ? (api as ApiKind) : await servedKind(api, session), name, namespace);

/** The same kind in another version of its group: an object outlives the version that it was written in. */
async function otherVersion(api: KindName, session: Session): Promise<ApiKind | undefined> {
  for (const version of await session.client.versionsOf(groupOf(api), session)) {
    const other = await session.client.discover(version, api.kind, {...session, fresh: true});
    if (other) return other;
  }
  return undefined;
}

/** Runs work on an object in whichever version is served. Undefined when its kind is gone, and the object with it. */
export async function inServedVersion<T>(
  named: NamedRef,
  session: Session,
  work: (ref: ObjectRef) => Promise<T>,
): Promise<T | undefined> {
  for (const find of [servedKind, otherVersion]) {
    try {
      const api = await find(named.api, session);
      if (api) return await work(refTo(api, named.name, named.namespace));
    } catch (error) {
      if (!(error instanceof KindNotServedError)) throw error;
    }
  }
  return undefined;
}

/** Undefined when the object or its kind is gone. */
export const fetchInServedVersion = (named: NamedRef, session: Session): Promise<KubeObject | undefined> =>
  inServedVersion(named, session, (ref) => session.client.get(ref, session));

/** Reads an object that has to exist. `verb` completes "Cannot …". */
export async function fetchExisting(verb: string, ref: ObjectRef, session: Session): Promise<KubeObject> {
  const action = `${verb} ${describeRef(ref)}`;
  const live = await withErrorContext({action}, () => session.client.get(ref, session));
  if (!live) throw noSuchObject(action);
  return live;
}

/** Reads the object that is about to be updated, and makes sure that it is the one that was planned for. */
export async function fetchSame(ref: ObjectRef, uid: string | undefined, session: Session): Promise<KubeObject> {
  const live = await session.client.get(ref, session);
  if (live && isSameObject(live, uid)) return live;
  throw new Problem(
    `${describeRef(ref)} was ${live ? 'replaced' : 'deleted'} since the plan`,
    'Nothing was written. Plan again to see what is to be done now.',
  );
}

/** For every plan while another object than the one that was made or imported stands under its name. */
export function warnOfAnotherObject(ref: NamedRef, {diagnostics}: Session): void {
  diagnostics.warn(
    `${describeRef(ref)} was re-created outside Terraform`,
    'It has another uid than the one in state, so it is another object. A destroy or a ' +
      'replacement leaves it alone. Applying an update takes it over, and so does importing it anew.',
  );
}

export interface Found {
  ref: ObjectRef;
  live: KubeObject;
}

/** Undefined when the object does not exist. Throws when its kind is not served. */
export async function findObject(named: NamedRef, session: Session): Promise<Found | undefined> {
  await untilCreated(named, session);
  const ref = await resolveRef(named, session);
  const live = await session.client.get(ref, session);
  return live && {ref, live};
}
