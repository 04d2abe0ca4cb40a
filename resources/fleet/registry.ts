import type {Registry} from '../../provider/config/registry.ts';

export const fleet: Partial<Registry> = {
  fleetDataSources: {
    kubernetes_fleet_endpoints: async () => (await import('./endpoints.ts')).default,
    kubernetes_placement: async () => (await import('./placement.ts')).default,
  },
};
