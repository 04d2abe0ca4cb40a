import type {
  V1ClientIPConfig,
  V1Service,
  V1ServicePort,
  V1ServiceSpec,
  V1SessionAffinityConfig,
} from '@kubernetes/client-node';
import {sameScalar} from '../../provider/objects/spelling.ts';
import type {ImmutableWhen} from '../../provider/schema/field.ts';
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
  type Json,
  type JsonObject,
  type State,
  type Value,
} from '../../provider/schema/index.ts';
import {missingAddress, serviceStatus} from '../shared/load-balancer.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {protocol} from '../shared/pod/container.ts';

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
const allocatesNodePorts = (config: State) =>
  typeOf(config) === 'NodePort' ||
  (typeOf(config) === 'LoadBalancer' && valueAt(config, 'spec', 'allocate_load_balancer_node_ports') !== false);
/** On a cluster with one IP family, only a headless Service without a selector may have both. */
const headlessGainsSelector = (prior: State, config: State) =>
  valueAt(prior, 'spec', 'cluster_ip') === 'None' &&
  isBlank(valueAt(prior, 'spec', 'selector')) &&
  !isBlank(valueAt(config, 'spec', 'selector'));
const headlessChangesFamilies = (prior: State, config: State) =>
  valueAt(prior, 'spec', 'cluster_ip') === 'None' && changes('ip_families')(prior, config);
const changesFamilies = anyOf(
  gainsOrLosesAddress,
  changes('ip_family_policy'),
  changes('ip_families'),
  changes('cluster_ips'),
);

/** An allocation can be made or given up in place, but not moved. */
const moved = (when: string): ImmutableWhen => ({
  when,
  test({after, live}) {
    const [from, to] = [live, after].map((json) => (Array.isArray(json) ? json[0] : json));
    // The server keeps the address of a Service whose update names none, even if that is "None".
    return from === 'None' && to === undefined ? 'ineffective' : Boolean(from && to) && !sameScalar(from, to);
  },
});

/** "None" is a choice, where any other address is the cluster's. */
const isAllocated = (address: Json | undefined) => (Array.isArray(address) ? address[0] : address) !== 'None';

/** An ExternalName Service has no address, so a change to that type gives up whatever it had. */
const movedAddress = (when: string): ImmutableWhen => ({
  when,
  test: (edit) => dig(edit.object.after, 'spec', 'type') !== 'ExternalName' && moved(when).test(edit),
});

const movedFamily: ImmutableWhen = {
  when: 'when the first is set to another value, unless the Service is headless',
  test: (edit) => isAllocated(dig(edit.object.live, 'spec', 'clusterIP')) && movedAddress('').test(edit),
};

const isLoadBalancer = (service: JsonObject) =>
  dig(service, 'spec', 'type') === 'LoadBalancer' || dig(service, 'spec', 'type') === UNKNOWN;

const port = shape<V1ServicePort>({
  port: int('The port on which the Service listens.', rules.portNumber).required(),
  name: string('Tells the ports apart, when there are several.', rules.dnsLabel),
  protocol,
  appProtocol: string('The protocol spoken on it, as a hint to proxies.'),
  targetPort: intOrString(
    "The pods' port, by number or name. Unset, the same as `port`.",
    rules.portNumberOrName,
  ).serverDefault(),
  nodePort: int('The port on every node.', rules.portNumber)
    .serverDefault()
    .keepLiveWhenUnset()
    .refilledWhen(gainsOrLosesNodePorts)
    .neverEmptyWhen((_port, config) => allocatesNodePorts(config)),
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
    .serverDefault()
    .serverFills(null)
    .keepLiveWhenUnset(isAllocated)
    .refilledWhen(gainsOrLosesAddress)
    .immutable(movedAddress('when it is set to another value, or "None" is dropped'))
    .omitFromGeneratedConfig(isAllocated),
  clusterIPs: list('Its addresses, one for each IP family.')
    .named('cluster_ips')
    .serverDefault()
    .keepLiveWhenUnset()
    .refilledWhen(changesFamilies)
    .immutable(movedAddress('when the first is set to another value'))
    .omitFromGeneratedConfig(),
  ipFamilies: list('The families of those addresses.', choice('IPv4', 'IPv6'))
    .serverDefault()
    .keepLiveWhenUnset()
    .refilledWhen(anyOf(changesFamilies, headlessGainsSelector))
    .immutable(movedFamily),
  ipFamilyPolicy: oneOf('How many families it uses.', 'SingleStack', 'PreferDualStack', 'RequireDualStack')
    .serverDefault()
    // The server keeps it through an update that names none, so that no address is given up unasked.
    .keepLiveWhenUnset()
    .refilledWhen(anyOf(gainsOrLosesAddress, headlessGainsSelector, headlessChangesFamilies)),
  externalIPs: set('Addresses outside the cluster for which nodes accept its traffic.').named('external_ips'),
  externalName: string('The DNS name that an `ExternalName` Service stands for.'),
  externalTrafficPolicy: oneOf('Whether outside traffic may be passed to another node.', 'Cluster', 'Local')
    .serverDefault()
    .refilledWhen(anyOf(gainsOrLosesNodePorts, gainsOrLosesAddress, togglesExternalIPs)),
  internalTrafficPolicy: oneOf('Whether inside traffic may be passed to another node.', 'Cluster', 'Local')
    .serverDefault()
    .refilledWhen(gainsOrLosesAddress),
  trafficDistribution: string('Prefers endpoints near the client, such as `PreferClose`.').bowlineOnly(),
  healthCheckNodePort: int('Where a load balancer asks whether a node has pods.', rules.portNumber)
    .serverDefault()
    .keepLiveWhenUnset()
    .refilledWhen(anyOf(crosses('LoadBalancer'), changes('external_traffic_policy')))
    .immutable(moved('when it is set to another value'))
    .omitFromGeneratedConfig(),
  allocateLoadBalancerNodePorts: bool('Gives a `LoadBalancer` Service node ports.')
    .default(true)
    .onlyWhen('type', 'LoadBalancer'),
  loadBalancerClass: string('The implementation that provides the load balancer.').immutable({
    when: 'unless the type changes too',
    test: ({object}) => isLoadBalancer(object.live) && isLoadBalancer(object.after),
  }),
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
    waitForLoadBalancer: bool('Waits until a `LoadBalancer` Service has an address.').default(true).local(),
  },
  timeouts: {create: 10},
  wait: {
    on: ['create', 'update'],
    option: 'wait_for_load_balancer',
    fills: (planned) => (valueAt(planned, 'spec', 'type') === 'LoadBalancer' ? missingAddress(planned) : []),
  },
});
