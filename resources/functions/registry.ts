import type {Registry} from '../../provider/config/registry.ts';

const manifestYaml = () => import('./manifest-yaml.ts');

export const functions: Registry['functions'] = {
  manifest_decode: async () => (await manifestYaml()).decodeFunction,
  manifest_decode_multi: async () => (await manifestYaml()).decodeMultiFunction(),
  manifest_encode: async () => (await manifestYaml()).encodeFunction,
};
