import type {StorageV1TokenRequest, V1CSIDriver, V1CSIDriverSpec} from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  choice,
  clusterWide,
  int,
  list,
  oneOf,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const tokenRequest = shape<StorageV1TokenRequest>({
  audience: string('Whom the token is for; "" for the API server.').required(),
  expirationSeconds: int('Its lifetime.', rules.between(600)),
});

const spec = shape<V1CSIDriverSpec>({
  attachRequired: bool('Whether a volume must be attached to the node before it is mounted.')
    .required()
    .sendsZero()
    .serverFills(true)
    .immutable(),
  podInfoOnMount: bool('Tells the driver which pod a mount is for.').default(false).equalsUnset(false),
  volumeLifecycleModes: list('The kinds of volume that it supports.', choice('Persistent', 'Ephemeral'))
    .serverDefault(['Persistent'])
    .immutable(),
  fsGroupPolicy: oneOf(
    "When a pod's fs_group changes the ownership of a volume.",
    'ReadWriteOnceWithFSType',
    'File',
    'None',
  )
    .serverDefault()
    .bowlineOnly(),
  requiresRepublish: bool('Has mounts renewed from time to time.').bowlineOnly(),
  seLinuxMount: bool('Whether it can mount with an SELinux context.').bowlineOnly(),
  storageCapacity: bool('Has the scheduler consider the capacity that it reports.').bowlineOnly(),
  tokenRequests: blocks("Tokens of the pod's account to pass to the driver.", tokenRequest, 'audience').bowlineOnly(),
  serviceAccountTokenInSecrets: bool(
    'Passes those tokens as secrets of the mount, and not in its context. Since Kubernetes 1.35.',
  ).bowlineOnly(),
  preventPodSchedulingIfMissing: bool(
    'Keeps pods that need the driver away from nodes without it. Behind a feature gate of Kubernetes 1.36.',
  ).bowlineOnly(),
  nodeAllocatableUpdatePeriodSeconds: int(
    "Seconds between updates of a node's volume limit.",
    rules.between(10),
  ).bowlineOnly(),
});

export default resource<V1CSIDriver>({
  doc: 'A CSIDriver: tells Kubernetes how to work with a storage driver.',
  api: clusterWide('storage.k8s.io/v1', 'CSIDriver', 'csidrivers'),
  fields: {
    metadata: clusterMetadata(rules.pathSegment),
    spec: block('What the driver needs and supports.', spec).serverDefault(),
  },
});
