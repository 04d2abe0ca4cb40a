import type {V1ReplicaSet, V1ReplicaSetSpec} from '@kubernetes/client-node';
import {block, namespaced, resource, shape, within} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate} from '../shared/pod/template.ts';
import {checkSelectsOwnPods} from '../shared/selector-matching.ts';
import {awaitsRollout, minReadySeconds, podSelector, replicas} from '../shared/workload.ts';

const spec = shape<V1ReplicaSetSpec>(
  {
    replicas,
    selector: podSelector.required(),
    // The controller never updates a pod that exists, so only a replacement makes a new pod spec take effect.
    template: within({spec: (field) => field.required().immutable('ineffective')})(podTemplate),
    minReadySeconds,
  },
  {check: checkSelectsOwnPods},
);

export default resource<V1ReplicaSet>({
  doc: 'A ReplicaSet: keeps a number of identical pods running. A Deployment also rolls changes out.',
  api: namespaced('apps/v1', 'ReplicaSet', 'replicasets'),
  ...awaitsRollout,
  fields: {metadata: namespacedMetadata(), spec: block('The pods and their number.', spec).required()},
  deletesInForeground: true,
});
