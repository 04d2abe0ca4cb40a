import type * as k8s from '@kubernetes/client-node';
import {block, blocks, clusterWide, oneOf, resource, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {matchResources} from './match-resources.ts';
import {paramKind, variable} from './policy-inputs.ts';
import {ADMISSION, failurePolicy, matchCondition} from './webhook.ts';

const applyConfiguration = shape<k8s.V1ApplyConfiguration>({
  expression: string('A CEL expression that gives an `Object` with the fields to set.').required(),
});

const jsonPatch = shape<k8s.V1JSONPatch>({
  expression: string('A CEL expression that gives a list of `JSONPatch` operations.').required(),
});

const mutation = shape<k8s.V1Mutation>(
  {
    patchType: oneOf('Which of the two blocks says what to change.', 'ApplyConfiguration', 'JSONPatch').required(),
    applyConfiguration: block('Fields to merge into the object.', applyConfiguration),
    jsonPatch: block('Operations on the object.', jsonPatch),
  },
  {union: ['applyConfiguration', 'jsonPatch']},
);

const spec = shape<k8s.V1MutatingAdmissionPolicySpec>({
  matchConstraints: block('The requests whose objects the policy can change.', matchResources).required(),
  matchConditions: blocks('Further tests that must all hold.', matchCondition, 'name'),
  paramKind: block('The kind of object from which a binding gives it parameters.', paramKind),
  variables: blocks('Values for the other expressions to use.', variable, 'name'),
  mutations: blocks('The changes, which are made in this order.', mutation).required(),
  failurePolicy: failurePolicy.default('Fail'),
  reinvocationPolicy: oneOf(
    'Whether it runs again after something else has changed the object.',
    'Never',
    'IfNeeded',
  ).default('Never'),
});

export default resource<k8s.V1MutatingAdmissionPolicy>({
  doc: 'A MutatingAdmissionPolicy: CEL rules that change objects as they are written. It takes effect through a binding, and needs Kubernetes 1.36.',
  api: clusterWide(ADMISSION, 'MutatingAdmissionPolicy', 'mutatingadmissionpolicies'),
  fields: {metadata: clusterMetadata(), spec: block('The rules.', spec).required()},
});
