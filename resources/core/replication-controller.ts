import type {V1ReplicationController, V1ReplicationControllerSpec} from '@kubernetes/client-node';
import {replicasExist} from '../../provider/objects/readiness.ts';
import {
  amend,
  block,
  dig,
  int,
  labels,
  namespaced,
  resource,
  rules,
  shape,
  within,
  type Field,
} from '../../provider/schema/index.ts';
import {isBlank, textMapOf, valueAt} from '../../provider/schema/state.ts';
import {hasUnknown, sameValue, type State} from '../../provider/terraform/value.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podSpec} from '../shared/pod/spec.ts';
import {podTemplate, workloadState} from '../shared/pod/template.ts';
import {flatTemplateLayout} from './replication-controller-flat.ts';

/** In this one kind the incumbent computes these, so adopted state holds whatever the cluster had. */
const COMPUTED = ['dnsPolicy', 'hostIPC', 'hostNetwork', 'hostPID', 'restartPolicy', 'terminationGracePeriodSeconds'];
const LEGACY_COMPUTED = [
  'activeDeadlineSeconds',
  'hostAliases',
  'securityContext',
  'nodeSelector',
  'priorityClassName',
  'runtimeClassName',
  'subdomain',
];

const controlledPodSpec = amend(podSpec, {
  ...Object.fromEntries(COMPUTED.map((api) => [api, (field: Field) => field.serverDefault()])),
  ...Object.fromEntries(LEGACY_COMPUTED.map((api) => [api, (field: Field) => field.legacyComputed()])),
});

const spec = shape<V1ReplicationControllerSpec>({
  replicas: int('How many pods to keep.', rules.nonNegative).default(1).keepLiveWhenUnset(),
  minReadySeconds: int('For how long a pod must be ready to count as available.', rules.nonNegative).default(0),
  selector: labels("The labels of the pods that it manages. The template's labels must include them.")
    .atomic()
    .required(),
  // The controller never updates a pod that exists, so only a replacement makes a new pod spec take effect.
  template: within({spec: (field) => field.with({shape: controlledPodSpec}).immutable('ineffective')})(podTemplate),
});

/** The server copies the template's labels to a controller that has none, and never revises a copy that stays. */
function outdatesCopiedLabels(prior: State, config: State): boolean {
  const [was, is] = [prior, config].map((state) => valueAt(state, 'spec', 'template', 'metadata', 'labels'));
  const own = textMapOf(valueAt(prior, 'metadata', 'labels'));
  return !isBlank(own) && sameValue(own, textMapOf(was)) && (hasUnknown(is) || !sameValue(own, textMapOf(is)));
}

const canonical = resource<V1ReplicationController>({
  doc: 'A ReplicationController: keeps a number of identical pods running. A Deployment also rolls changes out.',
  api: namespaced('v1', 'ReplicationController', 'replicationcontrollers'),
  ...workloadState,
  fields: {
    metadata: within({
      labels: (field) =>
        field
          .serverFills((_metadata, object) => dig(object, 'spec', 'template', 'metadata', 'labels'))
          .refilledWhen(outdatesCopiedLabels),
    })(namespacedMetadata()),
    spec: block('The pods and their number.', spec).required(),
  },
  timeouts: {create: 10, update: 10, delete: 10},
  wait: {on: ['create', 'update'], until: replicasExist},
  deletesInForeground: true,
});

export default {...canonical, legacyLayout: flatTemplateLayout(canonical.shape, controlledPodSpec)};
