import type {Registry} from '../../provider/config/registry.ts';

const signing = () => import('./certificate-signing-request.ts');
const tokens = () => import('./token-request.ts');

export const credentials: Partial<Registry> = {
  resources: {
    kubernetes_certificate_signing_request: async () => (await signing()).old,
    kubernetes_certificate_signing_request_v1: async () => (await signing()).current,
    kubernetes_token_request_v1: async () => (await tokens()).tokenRequest,
  },

  ephemerals: {
    kubernetes_certificate_signing_request_v1: async () => (await signing()).ephemeral,
    kubernetes_token_request_v1: async () => (await tokens()).ephemeralToken,
  },
};
