// Every typed resource, by name without the "kubernetes_" prefix. A declaration is loaded when it is first used.
import type {LifecycleHooks} from '../provider/engine/typed/write.ts';
import {builtInKind} from '../provider/objects/built-in.ts';
import type {KindName} from '../provider/objects/reference.ts';
import {own, snakeCase, type Kind} from '../provider/schema/index.ts';

export interface KindEntry {
  load(): Promise<{default: Kind & LifecycleHooks}>;
  /** The deprecated name of the same type. */
  old?: string;
  /** For an old name with a declaration of its own: the type to move to. */
  supersededBy?: string;
}

export const kinds: Record<string, KindEntry> = {
  api_service_v1: {load: () => import('./cluster/api-service.ts'), old: 'api_service'},
  cluster_role_binding_v1: {load: () => import('./rbac/cluster-role-binding.ts'), old: 'cluster_role_binding'},
  cluster_role_v1: {load: () => import('./rbac/cluster-role.ts'), old: 'cluster_role'},
  config_map_v1: {load: () => import('./core/config-map.ts'), old: 'config_map'},
  cron_job: {load: () => import('./batch/cron-job-old.ts'), supersededBy: 'cron_job_v1'},
  cron_job_v1: {load: () => import('./batch/cron-job.ts')},
  csi_driver_v1: {load: () => import('./storage/csi-driver.ts'), old: 'csi_driver'},
  custom_resource_definition_v1: {load: () => import('./cluster/custom-resource-definition.ts')},
  daemon_set_v1: {load: () => import('./apps/daemon-set.ts'), old: 'daemonset'},
  default_service_account_v1: {
    load: () => import('./core/default-service-account.ts'),
    old: 'default_service_account',
  },
  deployment_v1: {load: () => import('./apps/deployment.ts'), old: 'deployment'},
  device_class_v1: {load: () => import('./devices/device-class.ts')},
  endpoint_slice_v1: {load: () => import('./networking/endpoint-slice.ts')},
  endpoints_v1: {load: () => import('./core/endpoints.ts'), old: 'endpoints'},
  flow_schema_v1: {load: () => import('./policy/flow-schema.ts')},
  horizontal_pod_autoscaler_v1: {load: () => import('./autoscaling/autoscaler-v1.ts')},
  horizontal_pod_autoscaler_v2: {
    load: () => import('./autoscaling/autoscaler-v2.ts'),
    old: 'horizontal_pod_autoscaler',
  },
  horizontal_pod_autoscaler_v2beta2: {
    load: () => import('./autoscaling/autoscaler-v2.ts'),
    supersededBy: 'horizontal_pod_autoscaler_v2',
  },
  ingress: {load: () => import('./networking/ingress-old.ts'), supersededBy: 'ingress_v1'},
  ingress_class_v1: {load: () => import('./networking/ingress-class.ts'), old: 'ingress_class'},
  ingress_v1: {load: () => import('./networking/ingress.ts')},
  job_v1: {load: () => import('./batch/job.ts'), old: 'job'},
  lease_v1: {load: () => import('./cluster/lease.ts')},
  limit_range_v1: {load: () => import('./core/limit-range.ts'), old: 'limit_range'},
  mutating_admission_policy_binding_v1: {load: () => import('./admission/mutating-admission-policy-binding.ts')},
  mutating_admission_policy_v1: {load: () => import('./admission/mutating-admission-policy.ts')},
  mutating_webhook_configuration_v1: {
    load: () => import('./admission/mutating-webhook-configuration.ts'),
    old: 'mutating_webhook_configuration',
  },
  namespace_v1: {load: () => import('./core/namespace.ts'), old: 'namespace'},
  network_policy_v1: {load: () => import('./networking/network-policy.ts'), old: 'network_policy'},
  persistent_volume_claim_v1: {
    load: () => import('./storage/persistent-volume-claim.ts'),
    old: 'persistent_volume_claim',
  },
  persistent_volume_v1: {load: () => import('./storage/persistent-volume.ts'), old: 'persistent_volume'},
  pod_disruption_budget: {
    load: () => import('./policy/pod-disruption-budget-old.ts'),
    supersededBy: 'pod_disruption_budget_v1',
  },
  pod_disruption_budget_v1: {load: () => import('./policy/pod-disruption-budget.ts')},
  pod_template_v1: {load: () => import('./core/pod-template.ts')},
  pod_v1: {load: () => import('./core/pod.ts'), old: 'pod'},
  priority_class_v1: {load: () => import('./policy/priority-class.ts'), old: 'priority_class'},
  priority_level_configuration_v1: {load: () => import('./policy/priority-level-configuration.ts')},
  replica_set_v1: {load: () => import('./apps/replica-set.ts')},
  replication_controller_v1: {load: () => import('./core/replication-controller.ts'), old: 'replication_controller'},
  resource_claim_template_v1: {load: () => import('./devices/resource-claim-template.ts')},
  resource_claim_v1: {load: () => import('./devices/resource-claim.ts')},
  resource_quota_v1: {load: () => import('./core/resource-quota.ts'), old: 'resource_quota'},
  role_binding_v1: {load: () => import('./rbac/role-binding.ts'), old: 'role_binding'},
  role_v1: {load: () => import('./rbac/role.ts'), old: 'role'},
  runtime_class_v1: {load: () => import('./cluster/runtime-class.ts')},
  secret_v1: {load: () => import('./core/secret.ts'), old: 'secret'},
  service_account_v1: {load: () => import('./core/service-account.ts'), old: 'service_account'},
  service_cidr_v1: {load: () => import('./networking/service-cidr.ts')},
  service_v1: {load: () => import('./core/service.ts'), old: 'service'},
  stateful_set_v1: {load: () => import('./apps/stateful-set.ts'), old: 'stateful_set'},
  storage_class_v1: {load: () => import('./storage/storage-class.ts'), old: 'storage_class'},
  validating_admission_policy_binding_v1: {load: () => import('./admission/validating-admission-policy-binding.ts')},
  validating_admission_policy_v1: {load: () => import('./admission/validating-admission-policy.ts')},
  validating_webhook_configuration_v1: {
    load: () => import('./admission/validating-webhook-configuration.ts'),
    old: 'validating_webhook_configuration',
  },
  volume_attributes_class_v1: {load: () => import('./storage/volume-attributes-class.ts')},
};

/** The declaration of a built-in kind, whose facts hold for a manifest of it too. */
export async function declarationOf(api: KindName): Promise<Kind | undefined> {
  const version = api.apiVersion.replace(/.*\/|(alpha|beta)\d+$/g, '');
  return builtInKind(api) ? (await own(kinds, `${snakeCase(api.kind)}_${version}`)?.load())?.default : undefined;
}

export const fieldFactsFor = async (api: KindName) => (await declarationOf(api))?.fieldFacts;

/** The types whose identity has version 1 in the incumbent. The rest have none there, or version 0. */
export const IDENTITY_VERSION_1 = new Set(
  `cluster_role cluster_role_v1 cluster_role_binding cluster_role_binding_v1 config_map config_map_v1 cron_job_v1
   daemonset daemon_set_v1 default_service_account default_service_account_v1 deployment deployment_v1
   horizontal_pod_autoscaler_v2 ingress_class ingress_class_v1 ingress_v1 job job_v1 mutating_webhook_configuration_v1
   namespace namespace_v1 network_policy network_policy_v1 pod pod_v1 role role_v1 role_binding role_binding_v1 secret
   secret_v1 service service_v1 service_account service_account_v1 stateful_set stateful_set_v1
   validating_webhook_configuration_v1`.split(/\s+/),
);
