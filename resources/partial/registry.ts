import type {Registry} from '../../provider/config/registry.ts';

export const partials: Partial<Registry> = {
  resources: {
    kubernetes_annotations: async () => (await import('./annotations.ts')).default,
    kubernetes_config_map_v1_data: async () => (await import('./data.ts')).configMapData,
    kubernetes_env: async () => (await import('./env.ts')).default,
    kubernetes_labels: async () => (await import('./labels.ts')).default,
    kubernetes_node_taint: async () => (await import('./node-taint.ts')).default,
    kubernetes_secret_v1_data: async () => (await import('./data.ts')).secretData,
  },
};
