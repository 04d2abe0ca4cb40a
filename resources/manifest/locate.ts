// Finds the kind and the object that a manifest or a state names.
import {servedKind} from '../../provider/engine/common/live.ts';
import {refTo} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {arrayOf, dig, type JsonObject} from '../../provider/support/json.ts';
import {
  hasStatus,
  KindNotServedError,
  type ApiKind,
  type KubeObject,
  type ObjectRef,
} from '../../provider/kube/index.ts';
import type {State} from '../../provider/terraform/value.ts';
import {groupOf} from '../../provider/objects/built-in.ts';
import {asDynamic, membersOf, toJson} from '../../provider/terraform/dynamic.ts';
import {textIn} from '../../provider/objects/content.ts';

export type Target = {apiVersion: string; kind: string; name: string; namespace?: string};

export const targetOf = (object: JsonObject): Target => ({
  apiVersion: textIn(object, 'apiVersion') ?? '',
  kind: textIn(object, 'kind') ?? '',
  name: textIn(object, 'metadata', 'name') ?? '',
  namespace: textIn(object, 'metadata', 'namespace'),
});

/** The object that a state stands for. Only `object` has a generated name. */
export function storedTarget(state: State): Target {
  const top = membersOf(asDynamic(state.object)) ?? membersOf(asDynamic(state.manifest));
  return targetOf(Object.fromEntries(['apiVersion', 'kind', 'metadata'].map((key) => [key, toJson(top?.get(key))])));
}

export const describe = ({kind, name, namespace}: Target): string =>
  name ? `${kind} "${namespace ? `${namespace}/` : ''}${name}"` : kind;

export const importId = ({api, name, namespace}: ObjectRef): string =>
  `apiVersion=${api.apiVersion},kind=${api.kind},${namespace ? `namespace=${namespace},` : ''}name=${name}`;

const noneIfAbsent = (error: unknown) => (hasStatus(error, 404) ? undefined : Promise.reject(error));

/** The same kind in another version of its group: an object outlives the version that it was written in. */
async function otherVersion(target: Target, session: Session): Promise<ApiKind | undefined> {
  const group = groupOf(target);
  const found = group && (await session.client.getJson(`/apis/${group}`, session).catch(noneIfAbsent));
  for (const version of arrayOf(dig(found, 'versions'))) {
    const api = await session.client.discover(String(dig(version, 'groupVersion')), target.kind, {
      ...session,
      fresh: true,
    });
    if (api) return api;
  }
  return undefined;
}

/** Runs work on a stored object. Undefined when its kind is gone from the cluster, and the object with it. */
export async function onStored<T>(
  target: Target,
  session: Session,
  work: (ref: ObjectRef) => Promise<T>,
): Promise<T | undefined> {
  for (const find of [servedKind, otherVersion]) {
    try {
      const api = await find(target, session);
      if (api) return await work(refTo(api, target.name, target.namespace));
    } catch (error) {
      if (!(error instanceof KindNotServedError)) throw error;
    }
  }
  return undefined;
}

export const readStored = (target: Target, session: Session): Promise<KubeObject | undefined> =>
  onStored(target, session, (ref) => session.client.get(ref, session));
