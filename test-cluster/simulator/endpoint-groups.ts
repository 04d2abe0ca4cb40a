import type {V1Ingress, V1IngressServiceBackend, V1Service} from '@kubernetes/client-node';
import {z} from 'zod';
import {zones} from './nodes.ts';

export const negAnnotation = 'cloud.google.com/neg';
export const negStatusAnnotation = 'cloud.google.com/neg-status';

const negRequest = z.object({
  ingress: z.boolean().optional(),
  exposed_ports: z.record(z.string(), z.object({name: z.string().optional()})).optional(),
});

function requestOf(service: V1Service): z.infer<typeof negRequest> {
  try {
    return negRequest.parse(JSON.parse(service.metadata?.annotations?.[negAnnotation] ?? '{}'));
  } catch {
    return {};
  }
}

export const backendsOf = ({spec}: V1Ingress): V1IngressServiceBackend[] =>
  [
    spec?.defaultBackend,
    ...(spec?.rules ?? []).flatMap((rule) => rule.http?.paths.map((path) => path.backend) ?? []),
  ].flatMap((backend) => backend?.service ?? []);

export const groupName = (namespace: string | undefined, service: string | undefined, port: unknown): string =>
  `k8s1-bowline-${namespace}-${service}-${String(port)}`;

/** The annotation that lists a Service's network endpoint groups, or nothing when it has none. */
export function negStatus(service: V1Service, ingresses: V1Ingress[]): string | undefined {
  const {name, namespace} = service.metadata ?? {};
  const request = requestOf(service);
  const backends = request.ingress ? ingresses.flatMap(backendsOf).filter((backend) => backend.name === name) : [];
  const groups = (service.spec?.ports ?? []).flatMap(({port, name: portName}) => {
    const exposed = request.exposed_ports?.[port];
    const routed = backends.some(
      (backend) => backend.port?.number === port || (portName && backend.port?.name === portName),
    );
    return exposed || routed ? [[port, exposed?.name ?? groupName(namespace, name, port)] as const] : [];
  });
  return groups.length > 0 ? JSON.stringify({network_endpoint_groups: Object.fromEntries(groups), zones}) : undefined;
}
