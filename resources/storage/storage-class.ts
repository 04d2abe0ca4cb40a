import type {V1StorageClass, V1TopologySelectorLabelRequirement, V1TopologySelectorTerm} from '@kubernetes/client-node';
import {blocks, bool, clusterWide, map, oneOf, resource, set, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const requirement = shape<V1TopologySelectorLabelRequirement>({
  key: string('A node label.'),
  values: set('The values that it may have.'),
});

const topology = shape<V1TopologySelectorTerm>({
  matchLabelExpressions: blocks('Tests that must all hold.', requirement, 'key'),
});

export default resource<V1StorageClass>({
  doc: 'A StorageClass: a kind of storage that claims can have provisioned.',
  api: clusterWide('storage.k8s.io/v1', 'StorageClass', 'storageclasses'),
  fields: {
    metadata: clusterMetadata(),
    provisioner: string('The driver that makes the volumes.').named('storage_provisioner').required().immutable(),
    parameters: map('Passed to that driver.').immutable(),
    reclaimPolicy: oneOf('What happens to a volume when its claim is deleted.', 'Delete', 'Retain', 'Recycle')
      .default('Delete')
      .immutable(),
    volumeBindingMode: oneOf(
      'Whether a volume is made at once or for the first pod.',
      'Immediate',
      'WaitForFirstConsumer',
    )
      .default('Immediate')
      .immutable(),
    allowVolumeExpansion: bool('Lets claims grow.').default(true),
    mountOptions: set('Options for mounting the volumes.'),
    allowedTopologies: blocks('Where volumes may be made. Any one block is enough.', topology).atomic(),
  },
});
