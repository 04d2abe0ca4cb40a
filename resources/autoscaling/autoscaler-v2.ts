import type * as k8s from '@kubernetes/client-node';
import {
  arrayOf,
  block,
  blockAt,
  blocks,
  dig,
  int,
  hasUnknownLength,
  isBlank,
  itemsOf,
  namespaced,
  objectOf,
  oneOf,
  quantity,
  resource,
  rules,
  sameValue,
  shape,
  string,
  UNKNOWN,
  valueAt,
  type Conversion,
  type Json,
  type KindOptions,
  type State,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {labelSelector} from '../shared/selectors.ts';
import {bounds, cpuTarget, scalableReference} from './autoscaler-v1.ts';

const target = block(
  'The level to aim for.',
  shape<k8s.V2MetricTarget>({
    type: oneOf('Which of the values applies.', 'Utilization', 'AverageValue', 'Value').required(),
    averageUtilization: int('An average over the pods, as a percentage of their requests.', rules.positive),
    averageValue: quantity('An average over the pods.'),
    value: quantity('A total.'),
  }),
);

const identifier = shape<k8s.V2MetricIdentifier>({
  name: string("The metric's name.").required(),
  selector: labelSelector('Picks among its series.').unbounded(),
});
const named = {metric: block('The metric.', identifier).required(), target};
const resourceName = string('`cpu` or `memory`.').required();

const sources = {
  resource: block("The pods' use of a resource.", shape<k8s.V2ResourceMetricSource>({name: resourceName, target})),
  containerResource: block(
    "One container's use of a resource.",
    shape<k8s.V2ContainerResourceMetricSource>({
      name: resourceName,
      container: string("The container's name.").required(),
      target,
    }),
  ),
  pods: block('A metric that each pod has.', shape<k8s.V2PodsMetricSource>(named)),
  object: block(
    'A metric of another object.',
    shape<k8s.V2ObjectMetricSource>({...named, describedObject: block('That object.', scalableReference).required()}),
  ),
  external: block('A metric from outside the cluster.', shape<k8s.V2ExternalMetricSource>(named)),
};

const metric = shape<k8s.V2MetricSpec>(
  {
    type: oneOf(
      'Which of the blocks applies.',
      'Resource',
      'ContainerResource',
      'Pods',
      'Object',
      'External',
    ).required(),
    ...sources,
  },
  {union: Object.keys(sources)},
);

const policy = shape<k8s.V2HPAScalingPolicy>({
  type: oneOf('The unit of the value.', 'Pods', 'Percent').required(),
  value: int('The largest change within the period.', rules.positive).required(),
  periodSeconds: int('The period.', rules.between(1, 1800)).required(),
});

const pace = shape<k8s.V2HPAScalingRules>({
  policies: blocks('Limits on the change.', policy).named('policy').serverDefault(),
  selectPolicy: oneOf('Which of those limits counts.', 'Max', 'Min', 'Disabled').serverDefault(),
  stabilizationWindowSeconds: int('How far back recommendations are considered.', rules.between(0, 3600))
    .default(0)
    .sendsZero()
    .serverDefault(),
  tolerance: quantity('The relative miss of the target that is ignored, such as "0.05".').bowlineOnly(),
});

const behavior = shape<k8s.V2HorizontalPodAutoscalerBehavior>({
  scaleUp: block('The pace upwards.', pace).unbounded().serverDefault(),
  scaleDown: block('The pace downwards.', pace).unbounded().serverDefault(),
});

const CPU_TARGET = 'target_cpu_utilization_percentage';
const setsAnother = (prior: State, config: State) => {
  const wanted = valueAt(config, 'spec', CPU_TARGET);
  return !isBlank(wanted) && !sameValue(wanted, valueAt(prior, 'spec', CPU_TARGET));
};

const spec = shape<k8s.V2HorizontalPodAutoscalerSpec>(
  {
    ...bounds,
    metrics: blocks('What to scale by. The metric that asks for the most pods wins.', metric)
      .named('metric')
      .serverDefault()
      .refilledWhen(setsAnother),
    behavior: block('How fast to scale.', behavior).legacyComputed(),
  },
  {
    extra: {targetCPUUtilizationPercentage: cpuTarget.omitFromGeneratedConfig()},
    check(config, report) {
      if (!itemsOf(config.metric).length || typeof config[CPU_TARGET] !== 'number' || !config[CPU_TARGET]) return;
      report.warn(`"${CPU_TARGET}" has no effect`, 'It applies only when there is no metric block.', [CPU_TARGET]);
    },
  },
);

const cpuMetric = (averageUtilization: Json) => ({
  type: 'Resource',
  resource: {name: 'cpu', target: {type: 'Utilization', averageUtilization}},
});

/** The CPU target of v1 is a short way to write one metric. Without metric blocks, the two are kept in step. */
const convert: Conversion = {
  toApi(model) {
    const {targetCPUUtilizationPercentage: cpu, ...rest} = objectOf(model.spec);
    return {...model, spec: {...rest, metrics: rest.metrics ?? (cpu ? [cpuMetric(cpu)] : undefined)}};
  },
  fromApi(object) {
    const [only, ...others] = arrayOf(dig(object, 'spec', 'metrics'));
    const isCpu = !others.length && dig(only, 'resource', 'name') === 'cpu';
    const cpu = isCpu ? dig(only, 'resource', 'target', 'averageUtilization') : undefined;
    return {...object, spec: {...objectOf(object.spec), targetCPUUtilizationPercentage: cpu}};
  },
};

/** What mirrors the other spelling is unknown once that spelling changes. */
const adjustPlan: KindOptions['adjustPlan'] = (planned, {prior, config}) => {
  const metrics = valueAt(config, 'spec', 'metric');
  const overruled = hasUnknownLength(metrics) || itemsOf(metrics).length > 0;
  const metricsChange = prior && !sameValue(valueAt(planned, 'spec', 'metric'), valueAt(prior, 'spec', 'metric'));
  if (!overruled && (!metricsChange || !isBlank(valueAt(config, 'spec', CPU_TARGET)))) return planned;
  const mirrored = prior && !metricsChange ? valueAt(prior, 'spec', CPU_TARGET) : UNKNOWN;
  return {...planned, spec: [{...blockAt(planned, 'spec'), [CPU_TARGET]: mirrored}]};
};

export default resource<k8s.V2HorizontalPodAutoscaler>({
  doc: 'A HorizontalPodAutoscaler: scales a workload by any number of metrics.',
  api: namespaced('autoscaling/v2', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers'),
  fields: {metadata: namespacedMetadata(), spec: block('The workload and the aims.', spec).required()},
  convert,
  adjustPlan,
});
