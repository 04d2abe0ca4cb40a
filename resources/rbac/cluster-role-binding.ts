import type {V1ClusterRoleBinding} from '@kubernetes/client-node';
import {clusterWide, resource, rules} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {bindingFields, isBootstrapped, RBAC} from './shared.ts';

export default resource<V1ClusterRoleBinding>({
  doc: 'A ClusterRoleBinding: grants a ClusterRole in every namespace.',
  api: clusterWide(RBAC, 'ClusterRoleBinding', 'clusterrolebindings'),
  fields: {metadata: clusterMetadata(rules.pathSegment), ...bindingFields},
  builtIn: isBootstrapped,
});
