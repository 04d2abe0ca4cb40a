import type {V1ResourceClaimTemplate, V1ResourceClaimTemplateSpec} from '@kubernetes/client-node';
import {block, namespaced, resource, shape} from '../../provider/schema/index.ts';
import {labelsAndAnnotations, namespacedMetadata} from '../shared/metadata.ts';
import {deviceClaimSpec, DEVICES} from './shared.ts';

const spec = shape<V1ResourceClaimTemplateSpec>({metadata: labelsAndAnnotations, spec: deviceClaimSpec});

export default resource<V1ResourceClaimTemplate>({
  doc: 'A ResourceClaimTemplate: gives each pod that names it a ResourceClaim of its own.',
  api: namespaced(DEVICES, 'ResourceClaimTemplate', 'resourceclaimtemplates'),
  fields: {metadata: namespacedMetadata(), spec: block('The claims to make.', spec).required().immutable()},
});
