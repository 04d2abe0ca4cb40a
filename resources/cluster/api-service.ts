import type {V1APIService, V1APIServiceSpec} from '@kubernetes/client-node';
import {
  amend,
  block,
  bool,
  clusterWide,
  dig,
  int,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {caBundle, serviceReference} from '../admission/webhook.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const spec = shape<V1APIServiceSpec>({
  group: string('The API group that is served.').required(),
  version: string('Its version.').required(),
  groupPriorityMinimum: int('Ranks the group in discovery; higher comes first.', rules.between(0, 20000)).required(),
  versionPriority: int('Ranks the version within its group.', rules.nonNegative).required(),
  service: block(
    'The Service that serves it. Without one, the API server does.',
    amend(serviceReference, {path: undefined}),
  ),
  caBundle,
  insecureSkipTLSVerify: bool("Skips verifying that Service's certificate.").default(false),
});

export default resource<V1APIService>({
  doc: 'An APIService: hands one API group version to another server. Its name is VERSION.GROUP.',
  api: clusterWide('apiregistration.k8s.io/v1', 'APIService', 'apiservices'),
  fields: {metadata: clusterMetadata(rules.pathSegment), spec: block('The API and its server.', spec).required()},
  builtIn: (object) => dig(object, 'metadata', 'labels', 'kube-aggregator.kubernetes.io/automanaged') !== undefined,
});
