import type {V1MutatingAdmissionPolicyBinding, V1MutatingAdmissionPolicyBindingSpec} from '@kubernetes/client-node';
import {block, clusterWide, resource, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {matchResources} from './match-resources.ts';
import {paramRef} from './policy-inputs.ts';
import {ADMISSION} from './webhook.ts';

const spec = shape<V1MutatingAdmissionPolicyBindingSpec>({
  policyName: string('The MutatingAdmissionPolicy.').required(),
  matchResources: block('Narrows the requests whose objects the policy changes.', matchResources),
  paramRef: block("The objects that hold the policy's parameters.", paramRef),
});

export default resource<V1MutatingAdmissionPolicyBinding>({
  doc: 'A MutatingAdmissionPolicyBinding: puts a mutating policy into force. It needs Kubernetes 1.36.',
  api: clusterWide(ADMISSION, 'MutatingAdmissionPolicyBinding', 'mutatingadmissionpolicybindings'),
  fields: {metadata: clusterMetadata(), spec: block('The policy, and where it applies.', spec).required()},
});
