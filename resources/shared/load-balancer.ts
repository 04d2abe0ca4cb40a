import {block, blocks, itemsOf, looseShape, string, valueAt, type State} from '../../provider/schema/index.ts';

const address = {ip: string('Its IP address.'), hostname: string('Its host name.')};

function status(fields: Parameters<typeof looseShape>[0]) {
  const ingress = blocks('The addresses at which the load balancer listens.', looseShape(fields));
  const loadBalancer = block('The load balancer in front of the object.', looseShape({ingress}));
  return block('What the cluster reports.', looseShape({loadBalancer})).readOnly();
}

/** A wait leaves an address that is there as it is, so what refers to that has no diff. */
export const missingAddress = (planned: State): string[] =>
  itemsOf(valueAt(planned, 'status', 'load_balancer', 'ingress')).length ? [] : ['status'];

export const ingressStatus = status(address);
export const serviceStatus = status({
  ...address,
  ipMode: string('Whether traffic arrives at that address or through a proxy.'),
});
