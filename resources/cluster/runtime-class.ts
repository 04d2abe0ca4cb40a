import type {V1Overhead, V1RuntimeClass, V1Scheduling} from '@kubernetes/client-node';
import {
  block,
  blocks,
  clusterWide,
  labels,
  quantities,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {toleration} from '../shared/pod/scheduling.ts';

const scheduling = shape<V1Scheduling>({
  nodeSelector: labels("Added to each pod's node selector.").atomic(),
  tolerations: blocks("Added to each pod's tolerations.", toleration, 'key', 'effect').named('toleration'),
});

export default resource<V1RuntimeClass>({
  doc: 'A RuntimeClass: a container runtime that pods can choose.',
  api: clusterWide('node.k8s.io/v1', 'RuntimeClass', 'runtimeclasses'),
  fields: {
    metadata: clusterMetadata(),
    handler: string("The runtime's name in the nodes' configuration.", rules.dnsLabel).required().immutable(),
    overhead: block(
      'What the runtime itself uses.',
      shape<V1Overhead>({podFixed: quantities("Added to each pod's requests.")}),
    ).bowlineOnly(),
    scheduling: block('Keeps its pods on nodes that have the runtime.', scheduling).bowlineOnly(),
  },
});
