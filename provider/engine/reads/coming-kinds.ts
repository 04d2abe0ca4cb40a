// The kinds that this run's resources are going to define, so that a chart which asks for one is planned with it.
import {isDefinition} from '../../objects/built-in.ts';
import {kindsServedBy} from '../../objects/definition-changes.ts';
import type {ApiKind} from '../../objects/reference.ts';
import {abortable} from '../../support/async.ts';
import type {JsonObject} from '../../support/json.ts';
import type {Session} from '../session/session.ts';

const comingKinds = (): ApiKind[] => [];

export function rememberComing(object: JsonObject, {clusterState}: Session): void {
  if (isDefinition(object)) clusterState.get(comingKinds).push(...kindsServedBy(object));
}

const plansOfCreates = () => new Set<Promise<unknown>>();

/** A create never asks for `kindsComing`, so waiting for its plan cannot block it. */
export async function planningCreate<T>(plan: Promise<T>, {clusterState}: Session): Promise<T> {
  const running = clusterState.get(plansOfCreates);
  running.add(plan);
  return plan.finally(() => running.delete(plan));
}

/** Without `depends_on`, Terraform plans both at once, and again at apply. Which is quicker must not change the plan. */
export async function kindsComing({clusterState, signal}: Session): Promise<readonly ApiKind[]> {
  await abortable(Promise.allSettled(clusterState.get(plansOfCreates)), signal);
  return clusterState.get(comingKinds);
}
