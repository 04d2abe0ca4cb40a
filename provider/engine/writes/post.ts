// The requests that every engine creates an object with.
import {hasStatus, type WriteOptions} from '../../kube/index.ts';
import {withMetadata, type KubeObject} from '../../objects/object.ts';
import type {ApiKind, ObjectRef} from '../../objects/reference.ts';
import {sameJson, type JsonObject} from '../../support/json.ts';
import {schemaOf} from '../reads/schemas.ts';
import type {Session} from '../session/session.ts';

export const placedAt = (object: JsonObject, {name, namespace}: ObjectRef): KubeObject =>
  withMetadata(object, {name: name || undefined, namespace});

/** Sends an object as it is, and once more with its scalars converted if the server objects and the schema differs. */
export async function sendingConverted<T>(
  api: ApiKind,
  {object, isRendered}: {object: KubeObject; isRendered?: boolean},
  session: Session,
  send: (body: KubeObject) => Promise<T>,
): Promise<T> {
  try {
    return await send(object);
  } catch (error) {
    if (!hasStatus(error, 400, 422, 500)) throw error;
    // Without the schema, the server's own refusal stands.
    const schema = await schemaOf(api, session).catch(() => undefined);
    const converted = isRendered ? schema?.coerceRendered(object) : schema?.coerce(object);
    if (!converted || sameJson(converted, object)) throw error;
    return send(converted as KubeObject);
  }
}

/** By POST, since server-side apply would overwrite an object that exists, and cannot generate a name. */
export const createStrictly = (
  ref: ObjectRef,
  object: JsonObject,
  session: Session,
  {isRendered, ...options}: Pick<WriteOptions, 'dryRun' | 'nonce'> & {isRendered?: boolean} = {},
) =>
  sendingConverted(ref.api, {object: placedAt(object, ref), isRendered}, session, (body) =>
    session.client.create(ref.api, body, {
      ...session,
      ...options,
      fieldValidation: session.fieldValidation ?? 'Strict',
    }),
  );
