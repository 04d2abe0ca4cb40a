import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {kinds} from '../../../resources/kinds.ts';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {simulated} from '../../harness/environment.ts';
import type {Scenario} from '../../harness/index.ts';

/** Kinds that the API serves as v1 only from this minor version of Kubernetes. */
const SINCE: Record<string, number> = {
  mutating_admission_policy_v1: 36,
  mutating_admission_policy_binding_v1: 36,
  device_class_v1: 34,
  resource_claim_v1: 34,
  resource_claim_template_v1: 34,
  volume_attributes_class_v1: 34,
  service_cidr_v1: 33,
};

/** The examples' images do not exist, so on a real cluster their pods never start. */
const WITHOUT_WAIT: Record<string, string> = {
  daemon_set_v1: 'wait_for_rollout = false',
  deployment_v1: 'wait_for_rollout = false',
  job_v1: 'wait_for_completion = false',
  pod_v1: 'target_state = ["Pending", "Running"]',
  replica_set_v1: 'wait_for_rollout = false',
  stateful_set_v1: 'wait_for_rollout = false',
};

export const minor = Number((process.env.KUBERNETES_VERSION || '1.34').split('.')[1]);

export const isServed = (name: string): boolean => minor >= (SINCE[name] ?? 0);

/** Every typed resource under its current name. */
export const currentNames = Object.keys(kinds).filter((name) => !kinds[name]?.supersededBy);

/** A quota and a limit range would change the other examples' pods, depending on which came first. */
export const apart = ['limit_range_v1', 'resource_quota_v1'];

/** The examples that can share one configuration. */
export const together = currentNames.filter((name) => isServed(name) && !apart.includes(name));

/** The documented example of a type, moved out of the way of other tests. */
export function example({ns}: Scenario, name: string): string {
  const network = `198.51.100.${(parseInt(ns.slice(-2), 16) % 16) * 16}/28`;
  return readFileSync(join(ROOT, 'examples/resources', `kubernetes_${name}.tf`), 'utf8')
    .replaceAll('shop', ns)
    .replace('198.51.100.0/24', network)
    .replace('{\n', `{\n${simulated ? '' : (WITHOUT_WAIT[name] ?? '')}\n`);
}
