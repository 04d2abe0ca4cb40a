import test from 'ava';
import {isAllocatable, repeatedNodePort} from './service-addresses.ts';

for (const [address, cidr, expected] of [
  ['10.96.0.1', '10.96.0.0/16', true],
  ['10.96.0.255', '10.96.0.0/16', true],
  ['10.96.0.0', '10.96.0.0/16', false],
  ['10.96.255.255', '10.96.0.0/16', false],
  ['10.97.0.1', '10.96.0.0/16', false],
  ['10.96.0.1', 'fd00::/112', false],
  ['fd00::ffff', 'fd00::/112', true],
  ['fd00:0::0', 'fd00::/112', false],
  ['fd00::1:1', 'fd00::/112', false],
]) {
  test(`${cidr} ${expected ? 'has' : 'does not have'} ${address} to give`, (t) => {
    t.is(isAllocatable(address, cidr), expected);
  });
}

const dns = {port: 53, nodePort: 30053};

for (const [title, spec, expected] of [
  ['two protocols of one port may share a node port', {ports: [dns, {...dns, protocol: 'UDP'}]}, undefined],
  ['ports without a node port repeat none', {ports: [{port: 80}, {port: 81, nodePort: 0}]}, undefined],
  ['two ports may not share a node port', {ports: [dns, {...dns, port: 54, protocol: 'UDP'}]}, '30053'],
  ['the health check may not share a node port', {ports: [dns], healthCheckNodePort: '30053'}, '30053'],
]) {
  test(title, (t) => t.is(repeatedNodePort({apiVersion: 'v1', kind: 'Service', spec}), expected));
}
