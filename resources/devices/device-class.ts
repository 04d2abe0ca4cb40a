import type {V1DeviceClass, V1DeviceClassConfiguration, V1DeviceClassSpec} from '@kubernetes/client-node';
import {block, blocks, clusterWide, resource, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {DEVICES, deviceSelectors, opaque} from './shared.ts';

const spec = shape<V1DeviceClassSpec>({
  selectors: deviceSelectors,
  config: blocks(
    'Settings for every device that is claimed through the class.',
    shape<V1DeviceClassConfiguration>({opaque}),
  ),
  extendedResourceName: string('A resource name under which containers can request these devices.').bowlineOnly(),
});

export default resource<V1DeviceClass>({
  doc: 'A DeviceClass: a kind of device, such as a GPU, that claims can ask for.',
  api: clusterWide(DEVICES, 'DeviceClass', 'deviceclasses'),
  fields: {metadata: clusterMetadata(), spec: block('The devices in the class.', spec).required()},
});
