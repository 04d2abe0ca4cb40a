import type {
  V1ClientIPConfig,
  V1Service,
  V1ServicePort,
  V1ServiceSpec,
  V1SessionAffinityConfig,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  choice,
  dig,
  int,
  intOrString,
  isBlank,
  labels,
  list,
  namespaced,
  oneOf,
  resource,
  rules,
  sameValue,
  set,
  shape,
  string,
  UNKNOWN,
  valueAt,
  type Edit,
  type State,
  type Value,
} from '../../provider/schema/index.ts';
import {serviceStatus} from '../shared/load-balancer.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {protocol} from '../shared/pod/container.ts';
import {hasAddress, READY} from '../../provider/objects/readiness.ts';

const typeOf = (state: State) => valueAt(state, 'spec', 'type') || 'ClusterIP';

/** Whether the change of type crosses the line between the given types and the rest. */
const crosses =
  (...types: Value[]) =>
  (prior: State, config: State) =>
    typeOf(config) === UNKNOWN || types.includes(typeOf(prior)) !== types.includes(typeOf(config));

const changes = (name: string) => (prior: State, config: State) => {
  const wanted = valueAt(config, 'spec', name);
  return !isBlank(wanted) && !sameValue(wanted, valueAt(prior, 'spec', name));
};

const anyOf =
  (...tests: ((prior: State, config: State) => boolean)[]) =>
  (prior: State, config: State) =>
    tests.some((test) => test(prior, config));

const gainsOrLosesAddress = crosses('ExternalName');
const gainsOrLosesNodePorts = crosses('NodePort', 'LoadBalancer');
const changesFamilies = anyOf(
  gainsOrLosesAddress,
  changes('ip_family_policy'),
  changes('ip_families'),
  changes('cluster_ips'),
);

/** An allocation can be made or given up in place, but not moved. */
const moved =
  (name: string) =>
  ({before, after, config}: Edit) => {
    const first = (json: Edit['before']) => (Array.isArray(json) ? json[0] : json);
    return Boolean(first(before)) && !isBlank(valueAt(config, 'spec', name)) && first(before) !== first(after);
  };
const MOVED = 'when it is set to another value';

const port = shape<V1ServicePort>({
  port: int('The port on which the Service listens.', rules.portNumber).required(),
  name: string('Tells the ports apart, when there are several.', rules.dnsLabel),
  protocol,
  appProtocol: string('The protocol spoken on it, as a hint to proxies.'),
  targetPort: intOrString(
    "The pods' port, by number or name. Unset, the same as `port`.",
    rules.portNumberOrName,
  ).serverDefault(),
  nodePort: int('The port on every node.', rules.portNumber).allocated().refilledWhen(gainsOrLosesNodePorts),
});

const clientIP = shape<V1ClientIPConfig>({
  timeoutSeconds: int('For how long a client stays with its pod.', rules.between(1, 86400)).serverDefault(),
});

const spec = shape<V1ServiceSpec>({
  type: oneOf(
    'From where the Service can be reached.',
    'ClusterIP',
    'NodePort',
    'LoadBalancer',
    'ExternalName',
  ).default('ClusterIP'),
  selector: labels('The labels of the pods that get the traffic.').atomic(),
  ports: blocks('The ports of the Service.', port, 'port', 'protocol').named('port'),
  clusterIP: string('Its address in the cluster, or "None" for a headless Service.')
    .allocated()
    .refilledWhen(gainsOrLosesAddress)
    .immutableWhen(MOVED, moved('cluster_ip'))
    .incidental((address) => address !== 'None'),
  clusterIPs: list('Its addresses, one for each IP family.')
    .named('cluster_ips')
    .allocated()
    .refilledWhen(changesFamilies)
    .immutableWhen('when the first is set to another value', moved('cluster_ips'))
    .incidental(),
  ipFamilies: list('The families of those addresses.', choice('IPv4', 'IPv6'))
    .allocated()
    .refilledWhen(changesFamilies)
    .immutableWhen('when the first is set to another value', moved('ip_families')),
  ipFamilyPolicy: oneOf('How many families it uses.', 'SingleStack', 'PreferDualStack', 'RequireDualStack')
    .serverDefault()
    .refilledWhen(gainsOrLosesAddress),
  externalIPs: set('Addresses outside the cluster for which nodes accept its traffic.').named('external_ips'),
  externalName: string('The DNS name that an `ExternalName` Service stands for.'),
  externalTrafficPolicy: oneOf('Whether outside traffic may be passed to another node.', 'Cluster', 'Local')
    .serverDefault()
    .refilledWhen(anyOf(gainsOrLosesNodePorts, togglesExternalIPs)),
  internalTrafficPolicy: oneOf('Whether inside traffic may be passed to another node.', 'Cluster', 'Local')
    .serverDefault()
    .refilledWhen(gainsOrLosesAddress),
  trafficDistribution: string('Prefers endpoints near the client, such as `PreferClose`.').newer(),
  healthCheckNodePort: int('Where a load balancer asks whether a node has pods.', rules.portNumber)
    .allocated()
    .refilledWhen(anyOf(crosses('LoadBalancer'), changes('external_traffic_policy')))
    .immutableWhen(MOVED, moved('health_check_node_port'))
    .incidental(),
  allocateLoadBalancerNodePorts: bool('Gives a `LoadBalancer` Service node ports.')
    .default(true)
    .onlyWhen('type', 'LoadBalancer'),
  loadBalancerClass: string('The implementation that provides the load balancer.').immutableWhen(
    'unless the type changes too',
    ({prior, config}) =>
      typeOf(prior) === 'LoadBalancer' && (typeOf(config) === 'LoadBalancer' || typeOf(config) === UNKNOWN),
  ),
  loadBalancerIP: string('The address to ask the load balancer for.'),
  loadBalancerSourceRanges: set('The only client networks that the load balancer admits.'),
  publishNotReadyAddresses: bool('Lists pods as endpoints before they are ready.').default(false),
  sessionAffinity: oneOf('Whether a client stays with one pod.', 'None', 'ClientIP').default('None'),
  sessionAffinityConfig: block(
    'Tunes that.',
    shape<V1SessionAffinityConfig>({clientIP: block('For `ClientIP`.', clientIP).serverDefault()}),
  )
    .serverDefault()
    .onlyWhen('sessionAffinity', 'ClientIP'),
});

function togglesExternalIPs(prior: State, config: State): boolean {
  const has = (state: State) => !isBlank(valueAt(state, 'spec', 'external_ips'));
  return (
    typeOf(config) === 'ClusterIP' &&
    (valueAt(config, 'spec', 'external_ips') === UNKNOWN || has(prior) !== has(config))
  );
}

export default resource<V1Service>({
  doc: 'A Service: one stable address for a set of pods.',
  api: namespaced('v1', 'Service', 'services'),
  version: 1,
  fields: {
    metadata: namespacedMetadata(rules.dnsLabel),
    spec: block('What the Service exposes, and how.', spec).required(),
  },
  extra: {
    status: serviceStatus.refilledWhen(crosses('LoadBalancer')),
    waitForLoadBalancer: bool('Waits until a new `LoadBalancer` Service has an address.').default(true).local(),
  },
  timeouts: {create: 10},
  wait: {
    on: ['create'],
    option: 'wait_for_load_balancer',
    until: (object) => (dig(object, 'spec', 'type') === 'LoadBalancer' ? hasAddress(object) : READY),
  },
});
