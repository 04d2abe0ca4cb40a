import type {V1VolumeAttributesClass} from '@kubernetes/client-node';
import {clusterWide, map, resource, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

export default resource<V1VolumeAttributesClass>({
  doc: 'A VolumeAttributesClass: settings such as throughput, which a claim can change by naming another class.',
  api: clusterWide('storage.k8s.io/v1', 'VolumeAttributesClass', 'volumeattributesclasses'),
  fields: {
    metadata: clusterMetadata(),
    driverName: string('The CSI driver that applies the settings.').required().immutable(),
    parameters: map('The settings.').required().immutable(),
  },
});
