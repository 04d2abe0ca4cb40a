import type {
  V1CrossVersionObjectReference,
  V1HorizontalPodAutoscaler,
  V1HorizontalPodAutoscalerSpec,
} from '@kubernetes/client-node';
import {block, int, namespaced, resource, rules, shape, string} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';

export const scalableReference = shape<V1CrossVersionObjectReference>({
  apiVersion: string('Its API version.'),
  kind: string('Its kind.').required(),
  name: string('Its name.').required(),
});

export const bounds = {
  scaleTargetRef: block('The workload to scale.', scalableReference).required(),
  minReplicas: int('The fewest pods.', rules.nonNegative).default(1),
  maxReplicas: int('The most pods.', rules.positive).required(),
};

export const cpuTarget = int(
  "The average CPU use to aim for, as a percentage of the pods' requests.",
  rules.positive,
).serverDefault();

const spec = shape<V1HorizontalPodAutoscalerSpec>({...bounds, targetCPUUtilizationPercentage: cpuTarget});

export default resource<V1HorizontalPodAutoscaler>({
  doc: 'A HorizontalPodAutoscaler that scales a workload by its CPU use.',
  api: namespaced('autoscaling/v1', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers'),
  fields: {metadata: namespacedMetadata(), spec: block('The workload and the aim.', spec).required()},
});
