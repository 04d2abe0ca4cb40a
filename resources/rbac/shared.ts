import type {RbacV1Subject, V1PolicyRule, V1RoleRef} from '@kubernetes/client-node';
import {block, blocks, dig, oneOf, shape, string, type JsonObject, type list} from '../../provider/schema/index.ts';

export const RBAC = 'rbac.authorization.k8s.io/v1';

/** A Role holds these as sets in the incumbent, and a ClusterRole as lists. */
export const policyRule = (collection: typeof list) =>
  shape<V1PolicyRule>({
    verbs: collection('What may be done, such as `get`.').required(),
    apiGroups: collection('The API groups; "" is the core group.'),
    resources: collection('The resources in them, such as `pods` or `pods/log`.'),
    resourceNames: collection('Limits the rule to objects of these names.'),
    nonResourceURLs: collection('Paths that are no resource, such as `/healthz`.').named('non_resource_urls'),
  });

const subject = shape<RbacV1Subject>({
  kind: string('`User`, `Group` or `ServiceAccount`.').required(),
  name: string('Its name.').required(),
  namespace: string("A service account's namespace.").default('default'),
  apiGroup: string('The API group of that kind.').serverDefault(),
});

const roleRef = shape<V1RoleRef>({
  apiGroup: oneOf('The API group of roles.', 'rbac.authorization.k8s.io')
    .required()
    .serverFills('rbac.authorization.k8s.io'),
  kind: oneOf('The kind of role.', 'Role', 'ClusterRole').required(),
  name: string("The role's name.").required(),
});

export const bindingFields = {
  roleRef: block('The role that is granted.', roleRef).required().immutable(),
  subjects: blocks('Who gets it.', subject, 'kind', 'name').named('subject').foreignAdditions('show'),
};

export const isBootstrapped = (object: JsonObject) =>
  dig(object, 'metadata', 'labels', 'kubernetes.io/bootstrapping') !== undefined;
