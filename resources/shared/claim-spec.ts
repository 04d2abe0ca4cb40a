import type {
  V1PersistentVolumeClaimSpec,
  V1TypedObjectReference,
  V1VolumeResourceRequirements,
} from '@kubernetes/client-node';
import type {ImmutableWhen} from '../../provider/schema/field.ts';
import {block, choice, oneOf, quantities, set, shape, string} from '../../provider/schema/index.ts';
import {typedReference} from './references.ts';
import {labelSelector} from './selectors.ts';

export const ONCE_SET: ImmutableWhen = {when: 'once it is set', test: ({live}) => live !== undefined};

export const accessModes = set(
  'How the volume may be mounted.',
  choice('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'),
).required();

export const volumeMode = oneOf('Whether the volume holds a file system or is a raw device.', 'Filesystem', 'Block');

const volumeResources = shape<V1VolumeResourceRequirements>({
  requests: quantities('The least that the volume must offer, such as `storage = "10Gi"`.'),
  limits: quantities('The most that it may offer.'),
});

const anyReference = shape<V1TypedObjectReference>({
  apiGroup: string('Its API group; unset for the core group.'),
  kind: string('Its kind.').required(),
  name: string('Its name.').required(),
  namespace: string('Its namespace, if another.'),
});

export const claimSpec = shape<V1PersistentVolumeClaimSpec>({
  accessModes,
  resources: block('The size of the volume.', volumeResources).required(),
  selector: labelSelector('Limits the existing volumes that may be bound.'),
  storageClassName: string('The class to provision from. `""` asks for a volume without one.')
    .serverDefault()
    .keepLiveWhenUnset()
    .sendsZero('on create'),
  volumeMode: volumeMode.serverDefault().keepLiveWhenUnset(),
  volumeName: string('The volume to bind.')
    .serverDefault()
    .keepLiveWhenUnset()
    .omitFromGeneratedConfig((name) => String(name).startsWith('pvc-')),
  // The server copies each of these two to the other.
  dataSource: block('A snapshot or claim to copy the data from.', typedReference).serverDefault().bowlineOnly(),
  dataSourceRef: block('Any object from which a populator fills the volume.', anyReference)
    .serverDefault()
    .bowlineOnly(),
  volumeAttributesClassName: string('The class of tunable attributes for the volume.').bowlineOnly(),
});
