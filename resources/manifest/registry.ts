import type {Registry} from '../../provider/config/registry.ts';

export const manifests: Partial<Registry> = {
  resources: {kubernetes_manifest: async () => (await import('./resource.ts')).manifestResource},
  dataSources: {
    kubernetes_resource: async () => (await import('../data-sources/any-kind.ts')).oneObject,
    kubernetes_resources: async () => (await import('../data-sources/any-kind.ts')).manyObjects,
  },
  functions: {
    manifest_decode: async () => (await import('../functions/manifest-yaml.ts')).decode,
    manifest_decode_multi: async () => (await import('../functions/manifest-yaml.ts')).decodeMany,
    manifest_encode: async () => (await import('../functions/manifest-yaml.ts')).encode,
  },
};
