// The checks of a plan that replaces an object. Terraform asks about a tainted resource, or one named by `-replace`, as
// it would about a new one. What gives those away is that the same run has just refreshed an object of that name.
import {groupOf} from '../../objects/built-in.ts';
import {DEFAULT_NAMESPACE, refIn, type NamedRef} from '../../objects/reference.ts';
import {dataKindOf} from '../../objects/storage.ts';
import type {JsonObject} from '../../support/json.ts';
import {warnOfDataLoss} from './data-loss.ts';
import {rememberForPlan, type Session} from '../session/session.ts';
import {trySuccessor, type Successor} from './successor.ts';

const refreshedObjects = () => new Map<string, (() => JsonObject) | undefined>();

export const objectKey = ({api, name, namespace}: NamedRef) =>
  `${groupOf(api)} ${api.kind} ${namespace ?? DEFAULT_NAMESPACE} ${name}`;

/** `stored` gives the object as state has it, and is kept only where its deletion would need a warning. */
export function rememberRefreshed(ref: NamedRef, stored: () => JsonObject, session: Session): void {
  const refreshed = session.clusterState.get(refreshedObjects);
  rememberForPlan(session, () => refreshed.set(objectKey(ref), dataKindOf(ref.api) ? stored : undefined));
}

/** Never so during an apply, where Terraform plans again without a refresh. */
export const wasRefreshed = (ref: NamedRef, session: Session): boolean =>
  session.clusterState.get(refreshedObjects).has(objectKey(ref));

const plannedCreates = () => new Set<string>();

export const rememberPlannedCreate = (ref: NamedRef, session: Session): void =>
  void session.clusterState.get(plannedCreates).add(objectKey(ref));

/** Whether this run makes the object anew. Terraform plans a resource after those that it depends on. */
export const isPlannedAnew = (ref: NamedRef, session: Session): boolean =>
  session.clusterState.get(plannedCreates).has(objectKey(ref));

/** What a plan owes its reader before it replaces an object, given as state has it. One that is not ours is not deleted. */
export async function checkReplacement(
  replaced: {stored: JsonObject; isOurs: boolean; successor(): Successor},
  session: Session,
): Promise<void> {
  const ref = refIn(replaced.stored);
  session.clusterState.get(refreshedObjects).delete(objectKey(ref));
  await trySuccessor(replaced.successor(), ref, session);
  if (replaced.isOurs) await warnOfDataLoss(replaced.stored, session);
}

/** Gives a planned create the checks of a replacement, if it is one. */
export async function checkIfReplacing(ref: NamedRef, successor: () => Successor, session: Session): Promise<void> {
  const refreshed = session.clusterState.get(refreshedObjects);
  if (!refreshed.has(objectKey(ref))) return;
  const {api, name, namespace} = ref;
  const stored = refreshed.get(objectKey(ref))?.() ?? {
    apiVersion: api.apiVersion,
    kind: api.kind,
    metadata: {name, namespace},
  };
  await checkReplacement({stored, isOurs: true, successor}, session);
}
