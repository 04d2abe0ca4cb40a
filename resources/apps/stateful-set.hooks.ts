// Raising a claim template's size. The API refuses that in place, so the claims are resized and the set is re-created
// around its running pods. Each step can be repeated, so an apply that was cut short resumes.
import {fetchSame} from '../../provider/engine/common/live.ts';
import {describeRef, refTo} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {withTimeLimit} from '../../provider/engine/common/time-limit.ts';
import {deleteAndWait} from '../../provider/engine/common/wait.ts';
import type {Steps, TypedWrite, Written} from '../../provider/engine/typed/write.ts';
import {postObject, writeOptions} from '../../provider/engine/typed/requests.ts';
import {ApiError, type KubeObject} from '../../provider/kube/index.ts';
import {
  arrayOf,
  dig,
  namespaced,
  objectOf,
  textAt,
  type Json,
  type JsonObject,
  type Kind,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {log} from '../../provider/terraform/log.ts';
import statefulSet, {sizeOf} from './stateful-set.ts';

const CLAIMS = namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
const SWAP_LIMIT_MS = 120_000;

const templatesOf = (set: JsonObject) => arrayOf(dig(set, 'spec', 'volumeClaimTemplates'));

async function growTemplates(write: TypedWrite, session: Session): Promise<Written | undefined> {
  const before = templatesOf(write.base);
  const grown = templatesOf(write.wanted).filter((template, i) => sizeOf(template) > sizeOf(before[i]));
  if (!grown.length) return undefined;

  const live = await fetchSame(write.ref, textAt(write.change.prior, 'metadata', 'uid'), session);
  const {sent, merged} = write.mergeInto(live);
  const {uid, resourceVersion, creationTimestamp, generation, managedFields, ...metadata} = objectOf(merged.metadata);
  const successor = {...merged, metadata, status: undefined};

  // A successor that would be refused must be found out while the set still exists.
  await postObject(write.ref, successor, session, true).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.reason === 'AlreadyExists')) throw error;
  });
  const resizes = await pendingResizes(write, grown, session);
  for (const dryRun of [true, false]) for (const resize of resizes) await resize(dryRun);

  // From the delete to the create nothing may interrupt, or the pods would be left without their controller.
  const uninterrupted = {...session, signal: new AbortController().signal};
  return withTimeLimit(SWAP_LIMIT_MS, uninterrupted, async (swap) => {
    log('info', `Re-creating ${describeRef(write.ref)} around its pods`);
    await deleteAndWait(write.ref, {uid: live.metadata.uid, propagation: 'Orphan'}, swap);
    return {sent, stored: await postObject(write.ref, successor, swap)};
  });
}

/** Every claim that a template made, also for pods that were scaled away, that is still too small. */
async function pendingResizes({ref}: TypedWrite, templates: Json[], session: Session) {
  const resizes: ((dryRun: boolean) => Promise<void>)[] = [];
  for await (const claim of session.client.list(CLAIMS, {...session, namespace: ref.namespace})) {
    const stem = claim.metadata.name?.replace(/-\d+$/, '');
    const template = templates.find((candidate) => `${dig(candidate, 'metadata', 'name')}-${ref.name}` === stem);
    if (template && stem !== claim.metadata.name && sizeOf(claim) < sizeOf(template)) {
      resizes.push((dryRun) => resize(claim, template, dryRun, session));
    }
  }
  return resizes;
}

async function resize({metadata}: KubeObject, template: Json, dryRun: boolean, session: Session): Promise<void> {
  const ref = refTo(CLAIMS, metadata.name ?? '', metadata.namespace);
  const storage = dig(template, 'spec', 'resources', 'requests', 'storage');
  try {
    await session.client.mergePatch(ref, {spec: {resources: {requests: {storage}}}}, writeOptions(session, dryRun));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const [reason] = error.message.split('\n');
    throw new Problem(
      `Cannot grow the claim template "${dig(template, 'metadata', 'name')}"`,
      `${describeRef(ref)} cannot be resized to ${storage}: ${reason}\n\nA claim must be bound, and its class must allow expansion. The StatefulSet is unchanged.`,
      ['spec', 0, 'volume_claim_template'],
    );
  }
}

export default {...statefulSet, update: growTemplates} satisfies Kind & Steps;
