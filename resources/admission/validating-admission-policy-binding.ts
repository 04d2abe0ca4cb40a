import type {
  V1ParamRef,
  V1ValidatingAdmissionPolicyBinding,
  V1ValidatingAdmissionPolicyBindingSpec,
} from '@kubernetes/client-node';
import {block, choice, clusterWide, oneOf, resource, set, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {labelSelector} from '../shared/selectors.ts';
import {matchResources} from './match-resources.ts';
import {ADMISSION} from './webhook.ts';

const paramRef = shape<V1ParamRef>(
  {
    name: string('One object, by name.'),
    selector: labelSelector('Any number of objects, by label.'),
    namespace: string("Their namespace. Unset, the request's."),
    parameterNotFoundAction: oneOf('What happens to a request when there is none.', 'Allow', 'Deny').required(),
  },
  {union: ['name', 'selector']},
);

const spec = shape<V1ValidatingAdmissionPolicyBindingSpec>({
  policyName: string('The ValidatingAdmissionPolicy.').required(),
  validationActions: set('What a failed validation does.', choice('Deny', 'Warn', 'Audit')).required(),
  matchResources: block('Narrows the requests that the policy judges.', matchResources),
  paramRef: block("The objects that hold the policy's parameters.", paramRef),
});

export default resource<V1ValidatingAdmissionPolicyBinding>({
  doc: 'A ValidatingAdmissionPolicyBinding: puts a policy into force.',
  api: clusterWide(ADMISSION, 'ValidatingAdmissionPolicyBinding', 'validatingadmissionpolicybindings'),
  fields: {metadata: clusterMetadata(), spec: block('The policy, and where it applies.', spec).required()},
});
