import type {V1ServiceCIDR, V1ServiceCIDRSpec} from '@kubernetes/client-node';
import {arrayOf, block, clusterWide, dig, list, resource, shape} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const spec = shape<V1ServiceCIDRSpec>({
  cidrs: list('One network, or one of each IP family.')
    .required()
    .immutable({
      when: 'unless it adds the second family',
      // Older clusters refuse that too.
      test: ({after, live}) => (arrayOf(live).length === 1 && dig(after, 0) === dig(live, 0) ? 'unsure' : true),
    }),
});

export default resource<V1ServiceCIDR>({
  doc: 'A ServiceCIDR: a further range from which Services get their cluster addresses.',
  api: clusterWide('networking.k8s.io/v1', 'ServiceCIDR', 'servicecidrs'),
  fields: {metadata: clusterMetadata(), spec: block('The range.', spec).required()},
});
