// Sends a typed resource's object: POST to create, a merge patch to update.
import {objectOf, type JsonObject} from '../../support/json.ts';
import {isMissingPermission, type KubeObject, type ObjectRef, type WriteOptions} from '../../kube/index.ts';
import {type Session} from '../common/session.ts';

export const writeOptions = (session: Session, dryRun = false): WriteOptions => ({
  signal: session.signal,
  patience: session.patience,
  onWarning: session.onWarning,
  fieldValidation: 'Strict',
  dryRun,
});

export const postObject = (ref: ObjectRef, object: JsonObject, session: Session, dryRun = false): Promise<KubeObject> =>
  session.client.create(ref.api, object as KubeObject, writeOptions(session, dryRun));

/** Sends a patch that holds only if the object is still as `live` has it. */
export async function patchObject(
  ref: ObjectRef,
  {live, patch, merged}: {live: KubeObject; patch: JsonObject; merged: JsonObject},
  session: Session,
  dryRun = false,
): Promise<KubeObject> {
  const guarded = {...patch, metadata: {...objectOf(patch.metadata), resourceVersion: live.metadata.resourceVersion}};
  try {
    return await session.client.mergePatch(ref, guarded, writeOptions(session, dryRun));
  } catch (error) {
    if (!isMissingPermission(error)) throw error;
    // Roles written for the incumbent grant "update" without "patch" on the kinds that it replaces whole.
    return session.client.replace(ref, merged, writeOptions(session, dryRun)).catch((second: unknown) => {
      throw isMissingPermission(second) ? error : second;
    });
  }
}
