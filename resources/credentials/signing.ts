// Takes a signing request through the cluster: submit, approve, wait for the certificate, and clear the request away.
import {retryingConflicts} from '../../provider/engine/writes/conflicts.ts';
import {hasReason, withErrorContext} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {waitUntilReady} from '../../provider/engine/waits/wait.ts';
import type {KubeObject, ObjectRef} from '../../provider/kube/index.ts';
import type {FieldPath} from '../../provider/objects/path.ts';
import {explanationOf, failed, READY, waiting, type Readiness} from '../../provider/objects/readiness.ts';
import {describeRef, refTo} from '../../provider/objects/reference.ts';
import {arrayOf, clusterWide, dig, objectOf, type JsonObject} from '../../provider/schema/index.ts';
import {locate} from '../../provider/schema/locate.ts';
import type {Shape} from '../../provider/schema/shape.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';

export const signingRequests = clusterWide(
  'certificates.k8s.io/v1',
  'CertificateSigningRequest',
  'certificatesigningrequests',
);

const CLEAN_UP_MS = 5000;

const conditionsOf = (request: JsonObject) => arrayOf(dig(request, 'status', 'conditions')).map(objectOf);
const firstCondition = (request: JsonObject, ...types: string[]) =>
  conditionsOf(request).find(({type}) => types.includes(String(type)));

export const certificateOf = (request: JsonObject): string =>
  Buffer.from(String(dig(request, 'status', 'certificate') ?? ''), 'base64').toString();

export function issuance(request: JsonObject): Readiness {
  const refusal = firstCondition(request, 'Denied', 'Failed');
  if (refusal) {
    const why = explanationOf(refusal).replace(/\.$/, '');
    const what = refusal.type === 'Denied' ? 'It was denied' : 'The signer refused it';
    return failed(why ? `${what} (${why})` : what);
  }
  if (!firstCondition(request, 'Approved')) return waiting('nobody has approved it');
  if (certificateOf(request)) return READY;
  return waiting(`it is approved, but ${dig(request, 'spec', 'signerName')} has not signed it`);
}

export interface SigningRequest {
  metadata: JsonObject;
  spec: JsonObject;
  /** Where the order came from, for errors that point at an argument. */
  source: {shape: Shape; state: State};
  milliseconds: number;
}

/** Returns the request as it was once signed. It is gone from the cluster by then, whatever the outcome. */
export function sign({metadata, spec, source, milliseconds}: SigningRequest, session: Session): Promise<KubeObject> {
  return withTimeLimit(milliseconds, session, async (timed) => {
    const wanted = refTo(signingRequests, String(metadata.name ?? ''));
    const attempt = {
      action: `create ${describeRef(wanted)}`,
      locate: (apiPath: FieldPath) => locate(source.shape, source.state, apiPath),
    };
    const created = await withErrorContext(attempt, () =>
      timed.client.create(signingRequests, {metadata, spec}, timed).catch((error: unknown) => {
        if (!hasReason(error, 'AlreadyExists')) throw error;
        const detail = 'It was left untouched. Delete it, or choose another name.';
        throw new Problem(`${describeRef(wanted)} already exists`, detail, ['metadata']);
      }),
    );
    const ref = refTo(signingRequests, created.metadata.name ?? '');
    try {
      if (source.state.auto_approve !== false)
        await withErrorContext({action: `approve ${describeRef(ref)}`}, () => approve(ref, created, timed));
      const consequence = 'The request is withdrawn, and the next run makes a new one.';
      const {object, problem} = await waitUntilReady(ref, created, {until: issuance, consequence}, timed);
      if (problem) throw problem;
      return object;
    } finally {
      await withdraw(ref, created, session);
    }
  });
}

function approve(ref: ObjectRef, created: KubeObject, session: Session): Promise<void> {
  return retryingConflicts(session, async () => {
    const live = await session.client.get(ref, session);
    // Another request of the same name is not ours to approve, and a verdict stands.
    if (live?.metadata.uid !== created.metadata.uid || !live || firstCondition(live, 'Approved', 'Denied', 'Failed'))
      return;
    const approval = {type: 'Approved', status: 'True', reason: 'TerraformAutoApprove', message: 'auto_approve is on.'};
    const status = {...objectOf(live.status), conditions: [...conditionsOf(live), approval]};
    await session.client.replace(ref, {...live, status}, {...session, subresource: 'approval'});
  });
}

/** Has a signal of its own, so that a timeout or an interrupt does not leave the name taken. */
async function withdraw(ref: ObjectRef, {metadata}: KubeObject, {client, diagnostics}: Session): Promise<void> {
  try {
    await client.remove(ref, {uid: metadata.uid, signal: AbortSignal.timeout(CLEAN_UP_MS), retry: 'short'});
  } catch (error) {
    diagnostics.warn(`${describeRef(ref)} is left in the cluster`, error instanceof Error ? error.message : '');
  }
}
