import type * as k8s from '@kubernetes/client-node';
import {
  amend,
  block,
  blocks,
  bool,
  dig,
  intAsString,
  list,
  namespaced,
  oneOf,
  resource,
  shape,
  string,
  unsupported,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {protocol} from '../shared/pod/container.ts';
import {objectReference} from '../shared/references.ts';

const conditions = shape<k8s.V1EndpointConditions>({
  ready: bool('Whether it takes traffic. Unset counts as true.').sendsZero(),
  serving: bool('The same, but true even while it terminates.').sendsZero(),
  terminating: bool('Whether it is going away.').sendsZero(),
});

const place = shape<k8s.V1ForZone>({name: string('Its name.').required()});

const hints = shape<k8s.V1EndpointHints>({
  forZones: blocks('Zones whose clients should use it.', place, 'name'),
  forNodes: blocks('Nodes whose clients should use it.', place, 'name'),
});

const endpoint = shape<k8s.V1Endpoint>({
  addresses: list('Its addresses, of which proxies use the first.').required(),
  conditions: block('Its health.', conditions).named('condition').emptyIsAbsent(),
  hostname: string('Its name in DNS.'),
  nodeName: string('The node that it is on.'),
  zone: string('The zone that it is in.'),
  targetRef: block('The object behind it.', amend(objectReference, {namespace: (field) => field.default('default')})),
  hints: block('For routing by topology.', hints).bowlineOnly(),
  deprecatedTopology: unsupported('The server ignores writes to it.'),
});

const port = shape<k8s.DiscoveryV1EndpointPort>({
  name: string("The name of the Service's port that it serves."),
  port: intAsString('The port.'),
  protocol,
  appProtocol: string('The protocol spoken on it, as a hint to proxies.'),
});

export default resource<k8s.V1EndpointSlice>({
  doc: 'An EndpointSlice: some of the addresses behind a Service.',
  api: namespaced('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices'),
  fields: {
    metadata: namespacedMetadata(),
    addressType: oneOf('The kind of all its addresses.', 'IPv4', 'IPv6', 'FQDN').required().immutable(),
    endpoints: blocks('The backends.', endpoint, 'addresses').named('endpoint'),
    ports: blocks('Ports that all of them have.', port, 'name').named('port'),
  },
  builtIn: (object) =>
    String(dig(object, 'metadata', 'labels', 'endpointslice.kubernetes.io/managed-by')).endsWith('.k8s.io'),
});
