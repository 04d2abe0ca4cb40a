import type {V1RoleBinding} from '@kubernetes/client-node';
import {namespaced, resource, rules} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {bindingFields, isBootstrapped, RBAC} from './shared.ts';

export default resource<V1RoleBinding>({
  doc: 'A RoleBinding: grants a role within one namespace.',
  api: namespaced(RBAC, 'RoleBinding', 'rolebindings'),
  fields: {metadata: namespacedMetadata(rules.pathSegment), ...bindingFields},
  builtIn: isBootstrapped,
});
