import type {Registry} from '../../provider/config/registry.ts';

const facts = () => import('./cluster-facts.ts');
const anyKind = () => import('./any-kind.ts');

/** The data sources that are not the lookup of one typed kind. */
export const otherDataSources: Registry['dataSources'] = {
  kubernetes_all_namespaces: async () => (await facts()).allNamespaces,
  kubernetes_nodes: async () => (await facts()).nodes,
  kubernetes_resource: async () => (await anyKind()).oneObject,
  kubernetes_resources: async () => (await anyKind()).manyObjects,
  kubernetes_server_version: async () => (await facts()).serverVersion,
};
