// A dry run allocates nothing, so the server can refuse in it an address or a node port that the write would get.
import {hasStatus, says, WORDING, type StatusCause} from '../../kube/index.ts';
import {isAllocatable} from '../../objects/service-addresses.ts';
import {arrayOf, dig} from '../../support/json.ts';
import type {Session} from '../session/session.ts';

/** The part of a dry run's refusal that may not hold for the write, if there is one. */
export async function doubtfulAllocation(error: unknown, session: Session): Promise<StatusCause | undefined> {
  // The server reports this one as its own fault, and names no field.
  if (hasStatus(error, 500) && says(error.message, 'healthCheckPortTaken'))
    return {field: 'spec.healthCheckNodePort', message: error.message};
  for (const cause of hasStatus(error, 422) ? error.causes : []) {
    if (says(cause.message, 'alreadyAllocated')) return cause;
    // A dry run looks in only one of the cluster's ranges, which it picks at random.
    const [, address] = WORDING.addressRefused.exec(cause.message) ?? [];
    if (address && (await serviceRanges(session)).some((cidr) => isAllocatable(address, cidr))) return cause;
  }
  return undefined;
}

/** None where the cluster has no such kind or keeps it from us, so that the refusal stands. */
async function serviceRanges(session: Session): Promise<string[]> {
  const list = await session.client
    .getJson('/apis/networking.k8s.io/v1/servicecidrs', {...session, retry: 'short'})
    .catch((error: unknown) => (hasStatus(error, 403, 404) ? undefined : Promise.reject(error)));
  return arrayOf(dig(list, 'items'))
    .filter((range) => !dig(range, 'metadata', 'deletionTimestamp'))
    .flatMap((range) => arrayOf(dig(range, 'spec', 'cidrs')).map(String));
}
