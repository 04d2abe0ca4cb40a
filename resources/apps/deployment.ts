import type {
  V1Deployment,
  V1DeploymentSpec,
  V1DeploymentStrategy,
  V1RollingUpdateDeployment,
} from '@kubernetes/client-node';
import {block, bool, int, namespaced, oneOf, resource, rules, shape} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate, workloadState} from '../shared/pod/template.ts';
import {checkSelectsOwnPods} from '../shared/selector-matching.ts';
import {
  awaitsRollout,
  maxSurge,
  maxUnavailable,
  minReadySeconds,
  podSelector,
  replicas,
  revisionHistoryLimit,
} from '../shared/workload.ts';

const rollingUpdate = shape<V1RollingUpdateDeployment>({
  maxSurge: maxSurge.default('25%'),
  maxUnavailable: maxUnavailable.default('25%'),
});

const strategy = shape<V1DeploymentStrategy>({
  type: oneOf('Whether old pods go one by one, or all before the new ones start.', 'RollingUpdate', 'Recreate').default(
    'RollingUpdate',
  ),
  rollingUpdate: block('The pace of a rolling update.', rollingUpdate)
    .serverDefault()
    .onlyWhen('type', 'RollingUpdate'),
});

const spec = shape<V1DeploymentSpec>(
  {
    replicas,
    selector: podSelector,
    template: podTemplate,
    strategy: block('How pods are replaced.', strategy).legacyComputed(),
    minReadySeconds,
    revisionHistoryLimit,
    paused: bool('Holds rollouts back.').default(false),
    progressDeadlineSeconds: int('Seconds without progress after which a rollout has failed.', rules.positive).default(
      600,
    ),
  },
  {check: checkSelectsOwnPods},
);

export default resource<V1Deployment>({
  doc: 'A Deployment: keeps a number of identical pods running, and rolls changes out to them.',
  api: namespaced('apps/v1', 'Deployment', 'deployments'),
  ...workloadState,
  ...awaitsRollout,
  fields: {
    metadata: namespacedMetadata(),
    spec: block('The pods, their number and how they are replaced.', spec).required(),
  },
});
