import type {V1PodDisruptionBudget, V1PodDisruptionBudgetSpec} from '@kubernetes/client-node';
import {block, intOrString, namespaced, oneOf, resource, rules, shape} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {labelSelector} from '../shared/selectors.ts';
import {maxUnavailable} from '../shared/workload.ts';

const spec = shape<V1PodDisruptionBudgetSpec>(
  {
    selector: labelSelector('The pods that it protects. An empty block means all in the namespace.').required(),
    minAvailable: intOrString('How many pods must stay available, or what percentage.', rules.countOrPercent),
    maxUnavailable,
    unhealthyPodEvictionPolicy: oneOf(
      'When a pod that is not ready may be evicted.',
      'IfHealthyBudget',
      'AlwaysAllow',
    ).bowlineOnly(),
  },
  {union: ['minAvailable', 'maxUnavailable']},
);

export default resource<V1PodDisruptionBudget>({
  doc: 'A PodDisruptionBudget: limits how many pods of a set are evicted at once.',
  api: namespaced('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets'),
  fields: {metadata: namespacedMetadata(rules.pathSegment), spec: block('The pods and the limit.', spec).required()},
});
