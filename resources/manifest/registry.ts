import type {Registry} from '../../provider/engine/provider.ts';

export const manifests: Partial<Registry> = {
  resources: {kubernetes_manifest: async () => (await import('./resource.ts')).manifestResource},
  dataSources: {
    kubernetes_resource: async () => (await import('./data-sources.ts')).oneObject,
    kubernetes_resources: async () => (await import('./data-sources.ts')).manyObjects,
  },
  functions: {
    manifest_decode: async () => (await import('./functions.ts')).decode,
    manifest_decode_multi: async () => (await import('./functions.ts')).decodeMany,
    manifest_encode: async () => (await import('./functions.ts')).encode,
  },
};
