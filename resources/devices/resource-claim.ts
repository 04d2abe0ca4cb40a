import type {ResourceV1ResourceClaim} from '@kubernetes/client-node';
import {namespaced, resource} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {deviceClaimSpec, DEVICES} from './shared.ts';

export default resource<ResourceV1ResourceClaim>({
  doc: 'A ResourceClaim: a request for devices that pods can share.',
  api: namespaced(DEVICES, 'ResourceClaim', 'resourceclaims'),
  fields: {metadata: namespacedMetadata(), spec: deviceClaimSpec.immutable()},
});
