import type {
  V1DaemonSet,
  V1DaemonSetSpec,
  V1DaemonSetUpdateStrategy,
  V1RollingUpdateDaemonSet,
} from '@kubernetes/client-node';
import {block, namespaced, oneOf, resource, shape} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate, workloadState} from '../shared/pod/template.ts';
import {checkSelectsOwnPods} from '../shared/selector-matching.ts';
import {
  awaitsRollout,
  maxSurge,
  maxUnavailable,
  minReadySeconds,
  podSelector,
  revisionHistoryLimit,
} from '../shared/workload.ts';

const rollingUpdate = shape<V1RollingUpdateDaemonSet>({
  maxSurge: maxSurge.default('0'),
  maxUnavailable: maxUnavailable.default('1'),
});

const strategy = shape<V1DaemonSetUpdateStrategy>({
  type: oneOf(
    'Whether the controller replaces old pods, or waits for them to be deleted.',
    'RollingUpdate',
    'OnDelete',
  ).default('RollingUpdate'),
  rollingUpdate: block('The pace of a rolling update.', rollingUpdate)
    .serverDefault()
    .filledOnlyWhen('type', 'RollingUpdate'),
});

const spec = shape<V1DaemonSetSpec>(
  {
    selector: podSelector,
    template: podTemplate,
    updateStrategy: block('How pods are replaced.', strategy).named('strategy').legacyComputed(),
    minReadySeconds,
    revisionHistoryLimit,
  },
  {check: checkSelectsOwnPods},
);

export default resource<V1DaemonSet>({
  doc: 'A DaemonSet: runs one pod on every node that fits.',
  api: namespaced('apps/v1', 'DaemonSet', 'daemonsets'),
  ...workloadState,
  ...awaitsRollout,
  fields: {metadata: namespacedMetadata(), spec: block('The pods and how they are replaced.', spec).required()},
});
