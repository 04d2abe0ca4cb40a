import type {Registry} from '../../provider/config/registry.ts';

const facts = () => import('../data-sources/cluster-facts.ts');
const signing = () => import('./certificate-signing-request.ts');
const tokens = () => import('./token-request.ts');

export const others: Partial<Registry> = {
  resources: {
    kubernetes_certificate_signing_request: async () => (await signing()).old,
    kubernetes_certificate_signing_request_v1: async () => (await signing()).current,
    kubernetes_token_request_v1: async () => (await tokens()).tokenRequest,
  },
  dataSources: {
    kubernetes_all_namespaces: async () => (await facts()).allNamespaces,
    kubernetes_nodes: async () => (await facts()).nodes,
    kubernetes_server_version: async () => (await facts()).serverVersion,
  },
  ephemerals: {
    kubernetes_certificate_signing_request_v1: async () => (await signing()).ephemeral,
    kubernetes_token_request_v1: async () => (await tokens()).ephemeralToken,
  },
};
