import {scenario} from '../harness/index.ts';
import {workload} from './workloads.ts';

const ON_DELETE = 'type = "OnDelete"\n';
const PACE = 'rolling_update { max_unavailable = "2" }';

/** A strategy, the next one, and what the object then has. */
const EDITS = {
  filled: ['', ON_DELETE, {type: 'OnDelete'}],
  paced: [ON_DELETE, PACE, {type: 'RollingUpdate', rollingUpdate: {maxSurge: 0, maxUnavailable: 2}}],
  configured: [PACE, ON_DELETE + PACE, {type: 'OnDelete', rollingUpdate: {maxSurge: 0, maxUnavailable: 2}}],
  dropped: [ON_DELETE + PACE, ON_DELETE, {type: 'OnDelete'}],
  unset: [ON_DELETE, '', {type: 'RollingUpdate', rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}],
  unknown: ['', 'type = terraform_data.on_delete.output', {type: 'OnDelete'}],
};

scenario('OnDelete drops the pace that the server filled, and keeps a configured one', async (s) => {
  const rows = Object.entries(EDITS);
  const common = {top: 'wait_for_rollout = false', pod: 'node_selector = { pool = "none" }'};
  const config = (step) =>
    rows.map(([name, row]) => workload(s, 'daemon_set', {...common, name, spec: `strategy {\n${row[step]}\n}`}));
  await s.apply(config(0).join(''));
  s.t.truthy((await s.kube.get('DaemonSet', 'filled')).spec.updateStrategy.rollingUpdate);
  await s.apply(`${config(1).join('')}resource "terraform_data" "on_delete" { input = "OnDelete" }`);
  for (const [name, [, , expected]] of rows)
    s.t.deepEqual((await s.kube.get('DaemonSet', name)).spec.updateStrategy, expected, name);
});
