import type {V1ValidatingAdmissionPolicyBinding, V1ValidatingAdmissionPolicyBindingSpec} from '@kubernetes/client-node';
import {block, choice, clusterWide, resource, set, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {matchResources} from './match-resources.ts';
import {paramRef} from './policy-inputs.ts';
import {ADMISSION} from './webhook.ts';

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
