import type {V1PersistentVolumeClaim} from '@kubernetes/client-node';
import {
  amend,
  block,
  bool,
  dig,
  mapFields,
  namespaced,
  objectOf,
  parseQuantity,
  resource,
  sameJson,
  within,
  type Edit,
  type Json,
} from '../../provider/schema/index.ts';
import {claimSpec} from '../shared/claim-spec.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {inPhase} from '../../provider/objects/readiness.ts';

function shrinks({before, after}: Edit): boolean {
  const size = (requests: Json | undefined) => parseQuantity(String(dig(requests, 'storage')));
  const others = (requests: Json | undefined) => ({...objectOf(requests), storage: undefined});
  const [from, to] = [size(before), size(after)];
  // An unknown size is taken to grow. If it shrinks after all, Terraform stops rather than delete the claim unannounced.
  return to !== undefined && ((from !== undefined && to < from) || !sameJson(others(before), others(after)));
}

const spec = amend(
  mapFields(claimSpec, (field) => field.immutable()),
  {
    resources: within({requests: (field) => field.immutableWhen('when the size shrinks', shrinks)}),
    volumeAttributesClassName: (field) => field.updatable(),
  },
);

export default resource<V1PersistentVolumeClaim>({
  doc: 'A PersistentVolumeClaim: a request for storage that outlives pods.',
  api: namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims'),
  fields: {metadata: namespacedMetadata(), spec: block('What the claim asks for.', spec).required()},
  extra: {
    waitUntilBound: bool('Waits until the claim has a volume, unless its class binds only for a first consumer.')
      .default(true)
      .local(),
  },
  timeouts: {create: 5},
  wait: {on: ['create'], option: 'wait_until_bound', until: (object) => inPhase(object, 'Bound')},
});
