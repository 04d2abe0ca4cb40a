import {isIP} from 'node:net';
import test from 'ava';
import {balancerAddress} from './load-balancers.ts';

test('addresses differ within and between clusters, and lead nowhere', (t) => {
  const addresses = [12_000, 12_001, 12_256, 29_999].flatMap((port) =>
    [1, 2, 254, 255, 900].map((n) => balancerAddress(port, n)),
  );
  t.is(new Set(addresses).size, addresses.length);
  t.true(addresses.every((address) => isIP(address) && /^(127\.|2001:db8:)/.test(address)));
});
