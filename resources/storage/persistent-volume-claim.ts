import type {V1PersistentVolumeClaim} from '@kubernetes/client-node';
import type {FieldEdit, Immutability} from '../../provider/objects/field-facts.ts';
import {sameContent} from '../../provider/objects/spelling.ts';
import {isGrownByOthers, sizeOf} from '../../provider/objects/storage.ts';
import {
  amend,
  block,
  bool,
  containsUnknown,
  dig,
  Field,
  mapFields,
  namespaced,
  objectOf,
  omit,
  parseQuantity,
  resource,
  within,
  type ApiType,
  type Json,
} from '../../provider/schema/index.ts';
import {claimSpec, ONCE_SET} from '../shared/claim-spec.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {claimHooks} from './persistent-volume-claim.hooks.ts';

/** A bound claim can grow. It can be lowered again only to a size above what its volume has reached. */
function resize({after, live: requests, object: {live}}: FieldEdit): Immutability {
  const size = dig(after, 'storage');

  if (containsUnknown(after) || isGrownByOthers(live, size)) return false;
  const others = (json: Json | undefined) => omit(objectOf(json), ['storage']);
  if (!sameContent(others(requests), others(after), ['requests'])) return true;
  const wanted = parseQuantity(String(size)) ?? 0n;
  const isBound = dig(live, 'status', 'phase')
    ? dig(live, 'status', 'phase') === 'Bound'
    : dig(live, 'spec', 'volumeName');
  if (wanted >= sizeOf(live)) return false;
  const capacity = parseQuantity(String(dig(live, 'status', 'capacity', 'storage')));
  return isBound && (capacity === undefined || wanted > capacity) ? 'unsure' : true;
}

/** It matters only while the volume is being made. */
const onlyAtCreation = <T extends ApiType>(field: Field<T>) => field.keepLiveWhenUnset();

const spec = amend(
  mapFields(claimSpec, (field) => field.immutable()),
  {
    resources: within({
      requests: (field) =>
        field.immutable({when: 'when the size shrinks to what the volume has, or less', test: resize}),
    }),
    storageClassName: (field) => field.immutable(ONCE_SET),
    volumeName: (field) => field.immutable(ONCE_SET),

    dataSource: onlyAtCreation,
    dataSourceRef: onlyAtCreation,
    volumeAttributesClassName: (field) => field.immutable(false),
  },
);

const claim = resource<V1PersistentVolumeClaim>({
  doc: 'A PersistentVolumeClaim: a request for storage that outlives pods.',
  api: namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims'),
  fields: {metadata: namespacedMetadata(), spec: block('What the claim asks for.', spec).required()},
  extra: {
    waitUntilBound: bool('Waits until the claim has a volume, unless its class binds only for a first consumer.')
      .default(true)
      .local(),
  },
  timeouts: {create: 5},
  wait: {on: ['create'], option: 'wait_until_bound'},
});

export default {...claim, ...claimHooks};
