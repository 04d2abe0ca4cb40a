// Raising the size in a StatefulSet's claim template. The API refuses that in place, so the claims are resized and the set
// is re-created around its running pods. Each step can be repeated, so an apply that was cut short resumes.
import {ApiError, isMissingPermission} from '../../kube/index.ts';
import {builtInKind, CLAIMS} from '../../objects/built-in.ts';
import {contentOf} from '../../objects/content.ts';
import {isNonceEntry, nonceEntry, successorNonce} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {withValue} from '../../objects/path.ts';
import {describeRef, refTo, type ObjectRef} from '../../objects/reference.ts';
import {CLAIM_SIZE, claimTemplatesOf, grownClaimTemplates, sizeOf, withSizeOf} from '../../objects/storage.ts';
import {dig, objectOf, type Json, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {createStrictly} from './post.ts';
import {hasReason} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {withTimeLimit} from '../session/time-limit.ts';
import {deleteAndWait} from '../waits/wait.ts';

const SWAP_LIMIT_MS = 120_000;

/** On one of its claims while a set is away: its replica count, which an autoscaler may have set and nothing else records. */
const REPLICAS_LABEL = 'bowline/replicas-before-resize';

const isStatefulSet = (ref: ObjectRef) => builtInKind(ref.api) === 'StatefulSet';

/** Returns the set with the sizes that `wanted` raises, for the rest of the update to go on from. */
export async function growClaimTemplates(
  ref: ObjectRef,
  live: KubeObject,
  wanted: JsonObject,
  session: Session,
): Promise<KubeObject> {
  const grown = isStatefulSet(ref) ? grownClaimTemplates(live, wanted) : [];
  if (!grown.length) return live;
  const successor = successorOf(live, wanted);
  const {uid = '', managedFields = []} = live.metadata;
  const nonce = successorNonce(uid);

  // A successor that would be refused must be found out while the set still exists.
  await createStrictly(ref, successor, session, {dryRun: true}).catch((error: unknown) => {
    if (!hasReason(error, 'AlreadyExists')) throw error;
  });
  const claims = await claimsOfSet(ref, live, undefined, session);
  for (const dryRun of [true, false]) {
    for (const claim of claims) {
      const template = grown.find((candidate) => isMadeFrom(claim, candidate, ref));
      if (template && sizeOf(claim) < sizeOf(template)) await resize(claim, template, dryRun, session);
    }
  }
  const labelled = claims.filter((claim, i) => i === 0 || claim.metadata.labels?.[REPLICAS_LABEL]);
  for (const claim of labelled) await labelClaim(claim, String(dig(live, 'spec', 'replicas')), session);

  // From the delete to the create nothing may interrupt, or the pods would be left without their controller.
  const uninterrupted = {...session, signal: new AbortController().signal};
  return withTimeLimit(SWAP_LIMIT_MS, uninterrupted, async (swap) => {
    log('info', `Re-creating ${describeRef(ref)} around its pods`);
    await deleteAndWait(ref, {uid, propagation: 'Orphan'}, swap);
    await createStrictly(ref, successor, swap, {nonce});
    for (const claim of labelled) await labelClaim(claim, null, swap);
    // A create gives every field to its own manager, so the earlier owners are put back.
    const owners = [...managedFields.filter((entry) => !isNonceEntry(entry)), nonceEntry(nonce, live.apiVersion)];
    return swap.client.mergePatch(ref, {metadata: {managedFields: owners}}, swap);
  });
}

/** For a dry run, which cannot re-create the set: the object with the claim templates that it has now. */
export const withLiveClaimTemplates = (ref: ObjectRef, wanted: JsonObject, live: JsonObject): JsonObject =>
  isStatefulSet(ref) && grownClaimTemplates(live, wanted).length
    ? objectOf(withValue(wanted, ['spec', 'volumeClaimTemplates'], claimTemplatesOf(live)))
    : wanted;

/** Runs a create. If it is that of a set whose resize was cut short, the set gets back the replicas that it had. */
export async function resumingResize<T>(
  ref: ObjectRef,
  object: JsonObject,
  session: Session,
  create: (object: JsonObject) => Promise<T>,
): Promise<T> {
  if (!isStatefulSet(ref) || !claimTemplatesOf(object).length) return create(object);
  const labelled = await claimsOfSet(ref, object, REPLICAS_LABEL, session).catch((error: unknown) =>
    // Credentials that may not list claims cannot have begun a resize.
    isMissingPermission(error) ? [] : Promise.reject(error),
  );
  const noted = Number(labelled[0]?.metadata.labels?.[REPLICAS_LABEL]);
  if (Number.isNaN(noted)) return create(object);
  const replicas = Math.max(noted, Number(dig(object, 'spec', 'replicas') ?? 0));
  const created = await create(objectOf(withValue(object, ['spec', 'replicas'], replicas)));
  // The set exists now and must reach state.
  await Promise.allSettled(labelled.map((claim) => labelClaim(claim, null, session)));
  return created;
}

function successorOf(live: KubeObject, wanted: JsonObject): JsonObject {
  const sizes = claimTemplatesOf(wanted);
  const templates = claimTemplatesOf(live).map((template, i) =>
    sizeOf(sizes[i]) > sizeOf(template) ? withSizeOf(objectOf(template), sizes[i]) : template,
  );
  const {metadata, ...content} = contentOf(live);
  // An earlier attempt may have begun the delete.
  const finalizers = metadata.finalizers?.filter((name) => name !== 'orphan');
  return {
    ...content,
    metadata: {...metadata, finalizers},
    spec: {...objectOf(live.spec), volumeClaimTemplates: templates},
  };
}

function isMadeFrom({metadata: {name = ''}}: KubeObject, template: Json, set: ObjectRef): boolean {
  return /^(.*)-\d+$/.exec(name)?.[1] === `${dig(template, 'metadata', 'name')}-${set.name}`;
}

/** Every claim that the set's templates made, also for pods that were scaled away. */
async function claimsOfSet(
  ref: ObjectRef,
  set: JsonObject,
  labelSelector: string | undefined,
  session: Session,
): Promise<KubeObject[]> {
  const claims: KubeObject[] = [];
  for await (const claim of session.client.list(CLAIMS, {...session, namespace: ref.namespace, labelSelector}))
    if (claimTemplatesOf(set).some((template) => isMadeFrom(claim, template, ref))) claims.push(claim);
  return claims;
}

const claimRefOf = ({metadata}: KubeObject) => refTo(CLAIMS, metadata.name, metadata.namespace);

const labelClaim = (claim: KubeObject, replicas: string | null, session: Session) =>
  session.client.mergePatch(claimRefOf(claim), {metadata: {labels: {[REPLICAS_LABEL]: replicas}}}, session);

async function resize(claim: KubeObject, template: Json, dryRun: boolean, session: Session): Promise<void> {
  const [ref, storage] = [claimRefOf(claim), dig(template, ...CLAIM_SIZE)];
  try {
    await session.client.mergePatch(ref, {spec: {resources: {requests: {storage}}}}, {...session, dryRun});
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const [reason] = error.message.split('\n');
    throw new Problem(
      `Cannot grow the claim template "${dig(template, 'metadata', 'name')}"`,
      `${describeRef(ref)} cannot be resized to ${storage}: ${reason}\n\nA claim must be bound, and its class must allow expansion. The StatefulSet is unchanged.`,
    );
  }
}
