import test from 'ava';
import fc from 'fast-check';
import {adjustResources, profiles} from './resources.ts';

for (const [given, cpu, memory] of [
  [{}, '500m', '2Gi'],
  [{requests: {cpu: '10m', memory: '1Mi'}}, '50m', '52Mi'],
  [{requests: {cpu: '100m', memory: '100Mi'}}, '100m', '103Mi'],
  [{requests: {cpu: '0.1', memory: '13Gi'}}, '2000m', '13Gi'],
  [{limits: {cpu: '1', memory: '2e9'}}, '1', '2e9'],
]) {
  test(`${JSON.stringify(given)} requests ${cpu} and ${memory}`, (t) => {
    t.deepEqual(adjustResources(given, profiles.workload).requests, {cpu, memory, 'ephemeral-storage': '1Gi'});
  });
}

test('a limit rises with its request', (t) => {
  t.is(adjustResources({limits: {cpu: '10m', memory: '64Mi'}}, profiles.workload).limits.cpu, '50m');
});

test('adjusting twice changes nothing more', (t) => {
  fc.assert(
    fc.property(fc.nat(30_000), fc.nat(100_000), (cpu, memory) => {
      const once = adjustResources({requests: {cpu: `${cpu}m`, memory: `${memory}Mi`}}, profiles.workload);
      t.deepEqual(adjustResources(once, profiles.workload), once);
    }),
  );
});
