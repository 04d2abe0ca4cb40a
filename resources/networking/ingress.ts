import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  int,
  list,
  namespaced,
  oneOf,
  resource,
  rules,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {ingressStatus, missingAddress} from '../shared/load-balancer.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {typedReference} from '../shared/references.ts';

const port = shape<k8s.V1ServiceBackendPort>(
  {name: string("The port's name."), number: int("The port's number.", rules.portNumber)},
  {union: ['name', 'number']},
);

const service = shape<k8s.V1IngressServiceBackend>({
  name: string("The Service's name.").required(),
  port: block('One of its ports, by name or by number.', port).required(),
});

const backend = shape<k8s.V1IngressBackend>(
  {
    service: block('A Service in the same namespace.', service),
    resource: block('Another object that the controller can serve from.', typedReference),
  },
  {union: ['service', 'resource']},
);

const path = shape<k8s.V1HTTPIngressPath>({
  path: string('The path of the request.'),
  pathType: oneOf('How the path is compared.', 'ImplementationSpecific', 'Prefix', 'Exact').default(
    'ImplementationSpecific',
  ),
  backend: block('Where matching requests go.', backend),
});

const http = shape<k8s.V1HTTPIngressRuleValue>({
  paths: blocks('Routes by path.', path, 'path').named('path').required(),
});

const rule = shape<k8s.V1IngressRule>({
  host: string('The host name of the request; unset for all.'),
  http: block('The routes of that host.', http),
});

const tls = shape<k8s.V1IngressTLS>({
  hosts: list('The names in the certificate.'),
  secretName: string('The Secret with the certificate and its key.'),
});

const spec = shape<k8s.V1IngressSpec>({
  ingressClassName: string('The class whose controller serves it. Unset, the default class.').serverDefault(),
  defaultBackend: block('Where requests go that no rule matches.', backend),
  rules: blocks('Routes by host.', rule, 'host').named('rule'),
  tls: blocks('Certificates to serve.', tls),
});

export default resource<k8s.V1Ingress>({
  doc: 'An Ingress: routes HTTP from outside the cluster to Services.',
  api: namespaced('networking.k8s.io/v1', 'Ingress', 'ingresses'),
  fields: {metadata: namespacedMetadata(), spec: block('The routes.', spec).required()},
  extra: {
    status: ingressStatus,
    waitForLoadBalancer: bool('Waits until the Ingress has an address.').default(false).local(),
  },
  wait: {on: ['create', 'update'], option: 'wait_for_load_balancer', fills: missingAddress},
});
