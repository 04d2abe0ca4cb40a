// Every typed resource, by name without the "kubernetes_" prefix. A declaration is loaded when it is first used.
import type {Steps} from '../provider/engine/write/typed-write.ts';
import type {Kind} from '../provider/schema/index.ts';

export interface Entry {
  load(): Promise<{default: Kind & Steps}>;
  /** The deprecated name of the same type. */
  old?: string;
  /** For an old name with a declaration of its own: the type to move to. */
  supersededBy?: string;
}

export const kinds: Record<string, Entry> = {
  config_map_v1: {load: () => import('./core/config-map.ts'), old: 'config_map'},
  default_service_account_v1: {
    load: () => import('./custom/default-service-account.ts'),
    old: 'default_service_account',
  },
  deployment_v1: {load: () => import('./apps/deployment.ts'), old: 'deployment'},
  namespace_v1: {load: () => import('./custom/namespace.ts'), old: 'namespace'},
  pod_v1: {load: () => import('./core/pod.ts'), old: 'pod'},
  replication_controller_v1: {load: () => import('./core/replication-controller.ts'), old: 'replication_controller'},
  secret_v1: {load: () => import('./core/secret.ts'), old: 'secret'},
  service_account_v1: {load: () => import('./core/service-account.ts'), old: 'service_account'},
  service_v1: {load: () => import('./core/service.ts'), old: 'service'},
};

/** The types whose identity has version 1 in the incumbent. The rest have none there, or version 0. */
export const IDENTITY_VERSION_1 = new Set(
  `cluster_role cluster_role_v1 cluster_role_binding cluster_role_binding_v1 config_map config_map_v1 cron_job_v1
   daemonset daemon_set_v1 default_service_account default_service_account_v1 deployment deployment_v1
   horizontal_pod_autoscaler_v2 ingress_class ingress_class_v1 ingress_v1 job job_v1 mutating_webhook_configuration_v1
   namespace namespace_v1 network_policy network_policy_v1 pod pod_v1 role role_v1 role_binding role_binding_v1 secret
   secret_v1 service service_v1 service_account service_account_v1 stateful_set stateful_set_v1
   validating_webhook_configuration_v1`.split(/\s+/),
);
