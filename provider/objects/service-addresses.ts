// The addresses and node ports that the server allocates to a Service.
import {BlockList, isIPv4} from 'node:net';

/** How the server refuses one that is taken. */
export const ALREADY_ALLOCATED = /already allocated/;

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
