import type {V1IngressClass, V1IngressClassParametersReference, V1IngressClassSpec} from '@kubernetes/client-node';
import {block, clusterWide, oneOf, resource, shape, string} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const parameters = shape<V1IngressClassParametersReference>({
  apiGroup: string('Its API group; unset for the core group.'),
  kind: string('Its kind.').required(),
  name: string('Its name.').required(),
  scope: oneOf('Whether it is in a namespace.', 'Cluster', 'Namespace').serverDefault(),
  namespace: string('That namespace.'),
});

const spec = shape<V1IngressClassSpec>({
  controller: string('The controller that serves Ingresses of this class.').immutable(),
  parameters: block('An object with settings for that controller.', parameters).unbounded(),
});

export default resource<V1IngressClass>({
  doc: 'An IngressClass: names a controller for Ingresses to choose.',
  api: clusterWide('networking.k8s.io/v1', 'IngressClass', 'ingressclasses'),
  fields: {metadata: clusterMetadata(), spec: block('The controller.', spec).required()},
});
