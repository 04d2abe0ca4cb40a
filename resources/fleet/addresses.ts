// What one cluster says about a Service or an Ingress: where it is reached, and whether anything answers there.
import type {Session} from '../../provider/engine/session/session.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {arrayOf, dig, namespaced, type Json, type JsonObject} from '../../provider/schema/index.ts';

const endpointSlices = namespaced('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices');

export const sortedUnique = (values: readonly (Json | undefined)[]): string[] =>
  [...new Set(values.filter((value): value is string => typeof value === 'string' && value !== ''))].sort();

export const addressesOf = (object: JsonObject | undefined, form: 'ip' | 'hostname'): string[] =>
  sortedUnique(arrayOf(dig(object, 'status', 'loadBalancer', 'ingress')).map((entry) => dig(entry, form)));

/** The Services that answer for an object: itself, or the backends of an Ingress. */
export function servicesBehind(object: JsonObject): string[] {
  if (object.kind === 'Service') return sortedUnique([dig(object, 'metadata', 'name')]);
  const paths = arrayOf(dig(object, 'spec', 'rules')).flatMap((rule) => arrayOf(dig(rule, 'http', 'paths')));
  const backends = [dig(object, 'spec', 'defaultBackend'), ...paths.map((path) => dig(path, 'backend'))];
  return sortedUnique(backends.map((backend) => dig(backend, 'service', 'name')));
}

export async function hasReadyEndpoint(object: KubeObject, session: Session): Promise<boolean> {
  const services = servicesBehind(object);
  if (!services.length) return false;
  const labelSelector = `kubernetes.io/service-name in (${services.join(',')})`;
  const {namespace} = object.metadata;
  for await (const {endpoints} of session.client.list(endpointSlices, {...session, namespace, labelSelector})) {
    // The API counts an endpoint that does not say as ready.
    if (arrayOf(endpoints).some((endpoint) => dig(endpoint, 'conditions', 'ready') !== false)) return true;
  }
  return false;
}
