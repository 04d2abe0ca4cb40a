import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  choice,
  int,
  intOrString,
  list,
  namespaced,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {protocol} from '../shared/pod/container.ts';
import {labelSelector} from '../shared/selectors.ts';

const port = shape<k8s.V1NetworkPolicyPort>({
  port: intOrString('The port, by number or name; unset for all.', rules.portNumberOrName),
  endPort: int('Makes it a range up to this port.', rules.portNumber),
  protocol,
});

const ipBlock = shape<k8s.V1IPBlock>({
  cidr: string('A network, such as `192.0.2.0/24`.'),
  except: list('Parts of it that are left out.'),
});

const peer = shape<k8s.V1NetworkPolicyPeer>({
  podSelector: labelSelector('Pods, in this namespace unless `namespace_selector` says otherwise.'),
  namespaceSelector: labelSelector('Namespaces. An empty block means all.'),
  ipBlock: block('Addresses.', ipBlock),
});

const ports = blocks('The ports that are allowed; none for all.', port);

const spec = shape<k8s.V1NetworkPolicySpec>({
  podSelector: labelSelector('The pods that it applies to. An empty block means all in the namespace.').required(),
  policyTypes: list('The directions in which it limits traffic.', choice('Ingress', 'Egress')).required(),
  ingress: blocks(
    'Traffic that may come in.',
    shape<k8s.V1NetworkPolicyIngressRule>({from: blocks('Its sources; none for all.', peer), ports}),
  ),
  egress: blocks(
    'Traffic that may go out.',
    shape<k8s.V1NetworkPolicyEgressRule>({to: blocks('Its destinations; none for all.', peer), ports}),
  ),
});

export default resource<k8s.V1NetworkPolicy>({
  doc: 'A NetworkPolicy: the traffic that a set of pods may receive and send.',
  api: namespaced('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'),
  fields: {
    metadata: namespacedMetadata(),
    spec: block('The pods and their rules.', spec).required().foreignAdditions('show'),
  },
});
