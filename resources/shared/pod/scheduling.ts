import type {
  V1Affinity,
  V1NodeAffinity,
  V1PodAffinity,
  V1PodAffinityTerm,
  V1PreferredSchedulingTerm,
  V1Toleration,
  V1TopologySpreadConstraint,
  V1WeightedPodAffinityTerm,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  int,
  intAsString,
  list,
  oneOf,
  rules,
  set,
  shape,
  string,
} from '../../../provider/schema/index.ts';
import {labelSelector, nodeSelector, nodeSelectorTerm} from '../selectors.ts';

const weight = int('How much this preference counts.', rules.between(1, 100)).required();

const preferredNodes = shape<V1PreferredSchedulingTerm>({
  weight,
  preference: block('The nodes that are preferred.', nodeSelectorTerm).atomic().required(),
});

const nodeAffinity = shape<V1NodeAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: nodeSelector('The only nodes on which the pod may start.'),
  preferredDuringSchedulingIgnoredDuringExecution: blocks('Nodes on which it had better start.', preferredNodes),
});

const podTerm = shape<V1PodAffinityTerm>({
  topologyKey: string('The node label whose value defines "the same place".').required(),
  labelSelector: labelSelector('The other pods.').unbounded(),
  namespaces: set("Namespaces to look in. Without these and a selector, the pod's own."),
  namespaceSelector: labelSelector('Further namespaces to look in.').unbounded(),
  matchLabelKeys: list('Labels in which the other pods must agree with this one.').bowlineOnly(),
  mismatchLabelKeys: list('Labels in which they must differ from it.').bowlineOnly(),
});

const weightedPodTerm = shape<V1WeightedPodAffinityTerm>({
  weight,
  podAffinityTerm: block('The pods and the place.', podTerm).required(),
});

const podAffinity = shape<V1PodAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: blocks('Terms that must all hold when the pod starts.', podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: blocks('Terms that had better hold.', weightedPodTerm),
});

export const affinity = shape<V1Affinity>({
  nodeAffinity: block('Draws the pod to nodes.', nodeAffinity).emptyIsAbsent(),
  podAffinity: block('Draws the pod to other pods.', podAffinity).emptyIsAbsent(),
  podAntiAffinity: block('Keeps the pod away from other pods.', podAffinity).emptyIsAbsent(),
});

const taintEffect = oneOf('What the taint does to pods.', 'NoSchedule', 'PreferNoSchedule', 'NoExecute');

export const toleration = shape<V1Toleration>({
  key: string("The taint's key; unset for all."),
  operator: oneOf('How its value is tested. `Lt` and `Gt` need Kubernetes 1.35.', 'Equal', 'Exists', 'Lt', 'Gt')
    .default('Equal')
    .equalsUnset('Equal'),
  value: string("The taint's value."),
  effect: taintEffect,
  tolerationSeconds: intAsString('For how long a `NoExecute` taint is borne; unset for ever.'),
});

export const spreadConstraint = shape<V1TopologySpreadConstraint>({
  topologyKey: string('The node label whose values are the domains to spread over.'),
  maxSkew: int('By how many pods two domains may differ.', rules.positive).default(1),
  minDomains: int('With fewer domains than this, the missing ones count as empty.', rules.positive),
  whenUnsatisfiable: oneOf(
    'What happens to a pod that would break the spread.',
    'DoNotSchedule',
    'ScheduleAnyway',
  ).default('DoNotSchedule'),
  labelSelector: labelSelector('The pods that are counted.').unbounded(),
  matchLabelKeys: set('Labels in which counted pods must agree with this one.'),
  nodeAffinityPolicy: oneOf("Whether nodes outside the pod's affinity are left out.", 'Honor', 'Ignore'),
  nodeTaintsPolicy: oneOf('Whether nodes with taints that it does not tolerate are left out.', 'Honor', 'Ignore'),
});
