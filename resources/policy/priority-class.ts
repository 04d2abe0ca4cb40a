import type {V1PriorityClass} from '@kubernetes/client-node';
import {bool, clusterWide, int, oneOf, resource, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

export default resource<V1PriorityClass>({
  doc: 'A PriorityClass: a rank by which pods are scheduled and evicted.',
  api: clusterWide('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses'),
  fields: {
    metadata: clusterMetadata(),
    value: int('The rank. Higher goes first.').required().sendsZero().immutable(),
    description: string('Tells people when to use it.').default(''),
    globalDefault: bool('Applies it to pods that name no class.').default(false),
    preemptionPolicy: oneOf('Whether its pods push lower ones out.', 'PreemptLowerPriority', 'Never')
      .default('PreemptLowerPriority')
      .immutable(),
  },
});
