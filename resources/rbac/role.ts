import type {V1Role} from '@kubernetes/client-node';
import {amend, blocks, namespaced, resource, rules, set} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {isBootstrapped, policyRule, RBAC} from './shared.ts';

const rule = amend(policyRule(set), {
  apiGroups: (field) => field.required(),
  resources: (field) => field.required(),
  nonResourceURLs: undefined,
});

export default resource<V1Role>({
  doc: 'A Role: permissions within one namespace.',
  api: namespaced(RBAC, 'Role', 'roles'),
  fields: {
    metadata: namespacedMetadata(rules.pathSegment),
    rules: blocks('What it allows.', rule).named('rule').foreignAdditions('show'),
  },
  builtIn: isBootstrapped,
});
