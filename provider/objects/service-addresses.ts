// The addresses and node ports that the server allocates to a Service.
import {BlockList, isIPv4} from 'node:net';
import {arrayOf, dig, objectOf, type JsonObject} from '../support/json.ts';

/** A node port that a new Service asks for twice. Only the protocols of one port may share one. */
export function repeatedNodePort({apiVersion, kind, spec}: JsonObject): string | undefined {
  if (apiVersion !== 'v1' || kind !== 'Service') return undefined;
  const uses = [...arrayOf(dig(spec, 'ports')).map(objectOf), {nodePort: dig(spec, 'healthCheckNodePort')}]
    .filter(({nodePort}) => Number(nodePort))
    .map(({nodePort, port, protocol}: JsonObject) => [nodePort, port, protocol ?? 'TCP'].map(String));
  return uses.find(([nodePort, port, protocol], i) =>
    uses.slice(0, i).some((other) => other[0] === nodePort && (other[1] !== port || other[2] === protocol)),
  )?.[0];
}

/** Whether a Service may have an address of this range. Its first is reserved, and with IPv4 its last too. */
export function isAllocatable(address: string, cidr: string): boolean {
  const [network = '', bits] = cidr.split('/');
  if (isIPv4(network) !== isIPv4(address)) return false;
  const family = isIPv4(address) ? 'ipv4' : 'ipv6';
  const isWithin = (prefix: number) => {
    const range = new BlockList();
    range.addSubnet(network, prefix, family);
    return range.check(address, family);
  };
  if (family === 'ipv6') return isWithin(Number(bits)) && !isWithin(128);
  const following = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0) + 1;
  return isWithin(Number(bits)) && !isWithin(32) && following % 2 ** (32 - Number(bits)) !== 0;
}
