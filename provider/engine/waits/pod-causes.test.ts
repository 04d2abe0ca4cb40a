import test from 'ava';
import {effectiveRequest} from './pod-causes.ts';

const asking = (name, cpu, restartPolicy?) => ({name, restartPolicy, resources: {requests: {cpu}}});
const cores = (count) => BigInt(count) * 1_000_000_000n;

test('a sidecar counts beside later init containers and beside the containers, but not beside earlier ones', (t) => {
  const containers = [asking('a', '1'), asking('b', '1')];
  const [sidecar, setup] = [asking('proxy', '2', 'Always'), asking('setup', '3')];
  t.deepEqual(effectiveRequest({containers, initContainers: [sidecar, setup]}, 'cpu'), {
    total: cores(5),
    running: cores(4),
    decidedBy: 'setup',
  });
  t.deepEqual(effectiveRequest({containers, initContainers: [setup, sidecar]}, 'cpu'), {
    total: cores(4),
    running: cores(4),
  });
});
