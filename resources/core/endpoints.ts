import type {CoreV1EndpointPort, V1EndpointAddress, V1Endpoints, V1EndpointSubset} from '@kubernetes/client-node';
import {block, blockSet, int, namespaced, resource, rules, shape, string} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {protocol} from '../shared/pod/container.ts';
import {objectReference} from '../shared/references.ts';

const address = shape<V1EndpointAddress>({
  ip: string('The address.').required(),
  hostname: string('Its name in DNS.'),
  nodeName: string('The node that it is on.'),
  targetRef: block('The object behind it.', objectReference).bowlineOnly(),
});

const port = shape<CoreV1EndpointPort>({
  port: int('The port.', rules.portNumber).required(),
  name: string("The name of the Service's port that it serves."),
  protocol,
  appProtocol: string('The protocol spoken on it, as a hint to proxies.').bowlineOnly(),
});

const subset = shape<V1EndpointSubset>({
  addresses: blockSet('Addresses that take traffic.', address, 'ip').named('address'),
  notReadyAddresses: blockSet('Addresses that do not yet.', address, 'ip').named('not_ready_address'),
  ports: blockSet('Ports that all of them have.', port, 'name').named('port'),
});

export default resource<V1Endpoints>({
  doc: 'An Endpoints object: the addresses behind a Service that has no selector.',
  api: namespaced('v1', 'Endpoints', 'endpoints'),
  fields: {
    metadata: namespacedMetadata(),
    subsets: blockSet('Groups of addresses with the same ports.', subset).named('subset'),
  },
});
