import {isIP} from 'node:net';
import type {V1Ingress, V1Service} from '@kubernetes/client-node';
import {Controller, type Context} from './controller.ts';
import {backendsOf, groupName, negStatus, negStatusAnnotation} from './endpoint-groups.ts';
import {mark, NumberPool, pathOf} from './objects.ts';

const networking = '/apis/networking.k8s.io/v1';
const cloudController = 'cloud-controller-manager';
const ingressController = 'glbc';
const cleanupFinalizer = 'service.kubernetes.io/load-balancer-cleanup';
const ingressFinalizer = 'networking.gke.io/ingress-finalizer-V2';
const provisioningMs = 300;

/** The API server's port is part of each address, so clusters that run together never share one. */
export function balancerAddress(apiPort: number, number: number): string {
  return number < 255
    ? `127.${128 + ((apiPort >> 8) % 128)}.${apiPort % 256}.${number}`
    : `2001:db8:${apiPort.toString(16)}::${number.toString(16)}`;
}

function isInternal({metadata}: V1Service): boolean {
  const annotations = metadata?.annotations ?? {};
  const type =
    annotations['networking.gke.io/load-balancer-type'] ?? annotations['cloud.google.com/load-balancer-type'];
  return type?.toLowerCase() === 'internal';
}

/** Ingresses of any other class get an address only, as if their controller were installed. */
function belongsToGke({metadata, spec}: V1Ingress): boolean {
  const className = metadata?.annotations?.['kubernetes.io/ingress.class'] ?? spec?.ingressClassName ?? 'gce';
  return !metadata?.deletionTimestamp && ['gce', 'gce-internal'].includes(className);
}

function ingressAnnotations(ingress: V1Ingress): Record<string, string> {
  const {namespace, name} = ingress.metadata ?? {};
  const groups = backendsOf(ingress).map(({name, port}) => groupName(namespace, name, port?.number ?? port?.name));
  return {
    'ingress.kubernetes.io/backends': JSON.stringify(Object.fromEntries(groups.map((group) => [group, 'HEALTHY']))),
    'ingress.kubernetes.io/forwarding-rule': `k8s2-fr-bowline-${namespace}-${name}`,
    'ingress.kubernetes.io/target-proxy': `k8s2-tp-bowline-${namespace}-${name}`,
    'ingress.kubernetes.io/url-map': `k8s2-um-bowline-${namespace}-${name}`,
  };
}

/** GKE's controllers for LoadBalancer Services, Ingresses and network endpoint groups. */
export function runLoadBalancers(context: Context, apiPort: number): void {
  const {api} = context;
  const addresses = new NumberPool(65_535);
  const readyAt = new Map<string | undefined, number>();

  function release({metadata}: V1Service | V1Ingress): void {
    addresses.release(metadata?.uid);
    readyAt.delete(metadata?.uid);
  }

  /** Writes the address once the balancer has had time to come up; until then, returns the time left. */
  async function publish(path: string, object: V1Service | V1Ingress, manager: string, requested = '') {
    const {uid, resourceVersion} = object.metadata ?? {};
    if (!readyAt.has(uid)) readyAt.set(uid, Date.now() + provisioningMs);
    const remaining = (readyAt.get(uid) ?? 0) - Date.now();
    if (remaining > 0) return remaining;
    const ip = isIP(requested) ? requested : balancerAddress(apiPort, addresses.take(uid));
    if (object.status?.loadBalancer?.ingress?.[0]?.ip !== ip) {
      await api.patch(
        `${path}/status`,
        {metadata: {resourceVersion}, status: {loadBalancer: {ingress: [{ip}]}}},
        manager,
      );
    }
    return undefined;
  }

  const services: Controller<V1Service> = new Controller<V1Service>(context, '/api/v1/services', {
    forget: release,
    async reconcile(seen: V1Service) {
      const path = pathOf(seen, 'services');
      const {spec, metadata} = seen;
      const alive = !metadata?.deletionTimestamp;
      const balanced = alive && spec?.type === 'LoadBalancer' && !spec.loadBalancerClass;
      // The server itself clears the address of a Service that changes type.
      if (!balanced) release(seen);
      const finalizers = {
        [cleanupFinalizer]: balanced,
        'gke.networking.io/l4-netlb-v1': balanced && !isInternal(seen),
        'gke.networking.io/l4-ilb-v1': balanced && isInternal(seen),
      };
      let service = await mark(api, path, seen, cloudController, {finalizers});
      if (!alive) return undefined;
      const status = negStatus(service, ingresses.objectsIn(metadata?.namespace).filter(belongsToGke));
      service = await mark(api, path, service, ingressController, {annotations: {[negStatusAnnotation]: status}});
      return balanced ? publish(path, service, cloudController, spec.loadBalancerIP) : undefined;
    },
  });

  const ingresses: Controller<V1Ingress> = new Controller(context, `${networking}/ingresses`, {
    forget(ingress: V1Ingress) {
      release(ingress);
      services.revisit(ingress.metadata?.namespace);
    },
    async reconcile(seen: V1Ingress) {
      services.revisit(seen.metadata?.namespace);
      const path = pathOf(seen, 'ingresses', networking);
      const ours = belongsToGke(seen);
      const ingress = await mark(api, path, seen, ingressController, {
        finalizers: {[ingressFinalizer]: ours},
        annotations: ours ? ingressAnnotations(seen) : {},
      });
      if (ingress.metadata?.deletionTimestamp) return undefined;
      return publish(path, ingress, ours ? ingressController : 'ingress-controller');
    },
  });
}
