// Sends a typed resource's object: POST to create, a merge patch to update.
import {objectOf, type JsonObject} from '../../json.ts';
import type {KubeObject, ObjectRef, WriteOptions} from '../../kube/index.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {hasReason, isMissingPermission} from '../failures.ts';
import {describeRef} from '../naming.ts';
import {sleep} from '../../kube/async.ts';
import {type Session} from '../session.ts';

/** Refusals that end once the controllers have caught up with a namespace or quota made a moment ago. */
const NOT_YET = /serviceaccount "default" not found|status unknown for quota/;
const NOT_YET_ATTEMPTS = 50;
const NOT_YET_PAUSE_MS = 100;

export const writeOptions = (session: Session, dryRun = false): WriteOptions => ({
  signal: session.signal,
  patience: session.patience,
  onWarning: session.onWarning,
  fieldValidation: 'Strict',
  dryRun,
});

export async function postObject(
  ref: ObjectRef,
  object: JsonObject,
  session: Session,
  dryRun = false,
): Promise<KubeObject> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await session.client.create(ref.api, object as KubeObject, writeOptions(session, dryRun));
    } catch (error) {
      const early = hasReason(error, 'Forbidden') && NOT_YET.test(error.message);
      if (!early || dryRun || attempt === NOT_YET_ATTEMPTS) throw error;
      await sleep(NOT_YET_PAUSE_MS, session.signal);
    }
  }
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
