import {block, blocks, looseShape, string} from '../../provider/schema/index.ts';

const address = {ip: string('Its IP address.'), hostname: string('Its host name.')};

function status(fields: Parameters<typeof looseShape>[0]) {
  const ingress = blocks('The addresses at which the load balancer listens.', looseShape(fields));
  const loadBalancer = block('The load balancer in front of the object.', looseShape({ingress}));
  return block('What the cluster reports.', looseShape({loadBalancer})).readOnly();
}

export const ingressStatus = status(address);
export const serviceStatus = status({
  ...address,
  ipMode: string('Whether traffic arrives at that address or through a proxy.'),
});
