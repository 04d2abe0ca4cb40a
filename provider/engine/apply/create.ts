// Creates one object of any kind.
import {hasStatus, isMissingPermission} from '../../kube/index.ts';
import {isSecret, SERVICE_ACCOUNTS} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {TOKEN_SECRET_TYPE} from '../../objects/readiness.ts';
import {refIn, type ObjectRef} from '../../objects/reference.ts';
import {textIn} from '../../support/json.ts';
import {resumingResize} from '../writes/claim-templates.ts';
import {resolveRef} from '../reads/live.ts';
import {createStrictly} from '../writes/post.ts';
import type {Session} from '../session/session.ts';
import {recordOfWrite} from './drift.ts';
import type {Applied, ApplyOptions} from './options.ts';
import {MissingPrerequisite} from './prerequisites.ts';
import {bodyFor, claimFields, mayBeOwedToApply, serverSideApply} from './requests.ts';

/** Refuses an object that exists. With a `nonce`, the object stays recognisable as this create's own. */
export async function createObject(
  wanted: KubeObject,
  options: ApplyOptions & {nonce?: string},
  session: Session,
): Promise<Applied> {
  const {manager, nonce, isRendered} = options;
  const requested = await resolveRef(refIn(wanted), session);
  if (wanted.metadata.namespace && !requested.api.namespaced)
    session.diagnostics.warn(...namespaceIgnored(requested.api.kind));
  await requireAccountOfToken(requested, wanted, session);
  const sent = bodyFor(requested, wanted, isRendered);
  const created = await resumingResize(requested, sent, session, (object) =>
    createStrictly(requested, object, session, {nonce, isRendered}),
  );
  const ref = {...requested, name: created.metadata.name ?? ''};
  const stored = await claimFields(
    ref,
    created,
    {manager, predecessors: [], before: sent, after: sent, nonce},
    session,
  );
  return {ref, stored, record: recordOfWrite(wanted, stored, options)};
}

/** The cluster deletes a token whose account is not there. */
async function requireAccountOfToken({namespace}: ObjectRef, wanted: KubeObject, session: Session): Promise<void> {
  const name = textIn(wanted, 'metadata', 'annotations', 'kubernetes.io/service-account.name');
  if (!name || !isSecret(wanted) || wanted.type !== TOKEN_SECRET_TYPE) return;
  const exists = await session.client
    .get({api: SERVICE_ACCOUNTS, namespace, name}, session)
    .catch((error: unknown) => isMissingPermission(error) || Promise.reject(error));
  if (!exists) throw new MissingPrerequisite(`The service account "${name}" does not exist.`);
}

/**
 * Takes one request where `createObject` takes two. It is for a caller that knows its own objects by their marks: after a
 * lost answer, the object is refused as one that exists.
 */
export async function createMarkedObject(
  wanted: KubeObject,
  options: ApplyOptions,
  session: Session,
): Promise<Applied> {
  const ref = await resolveRef(refIn(wanted), session);
  const {manager, isRendered} = options;
  // No object has this version, so the apply can only create.
  const how = {preconditions: {resourceVersion: '1'}, fieldManager: manager, force: false, isRendered};
  try {
    const stored = await resumingResize(ref, wanted, session, (it) =>
      serverSideApply(ref, it as KubeObject, how, session),
    );
    return {ref, stored, record: recordOfWrite(wanted, stored, options)};
  } catch (error) {
    if (hasStatus(error, 409) || mayBeOwedToApply(error)) return createObject(wanted, options, session);
    throw error;
  }
}

export async function tryCreate(wanted: KubeObject, session: Session, isRendered?: boolean): Promise<KubeObject> {
  const ref = await resolveRef(refIn(wanted), session);
  return createStrictly(ref, bodyFor(ref, wanted, isRendered), session, {dryRun: true, isRendered});
}

/** Vendors' bundles often have one, and kubectl and the server ignore it too. */
export const namespaceIgnored = (kind: string) =>
  [
    'A namespace on a cluster-wide object is ignored',
    `metadata.namespace is set, but a ${kind} is not in any namespace.`,
  ] as const;
