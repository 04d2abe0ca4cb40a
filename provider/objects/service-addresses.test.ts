import test from 'ava';
import {isAllocatable} from './service-addresses.ts';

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
