// `make demo`: applies examples/hcl/demo to a fresh test cluster, and stops all that it started.
import {spawn, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import {cpSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {basename, join} from 'node:path';
import {dig} from '../provider/support/json.ts';
import {ROOT} from '../scripts/build/bundle.ts';
import {buildMirror} from '../scripts/build/package.ts';
import {startCluster} from '../test-cluster/index.ts';
import {cleanEnvironment, mirrorSettings, resolveCli} from '../test-cluster/tools/terraform.ts';
import {Kube} from './harness/kube.ts';

const heading = (text: string) => console.log(`\n== ${text}\n`);

const directory = mkdtempSync(join(tmpdir(), 'bowline-demo-'));
let running: ChildProcess | undefined;
// The cluster stops itself when this process exits, however that comes about.
process.on('exit', () => {
  running?.kill('SIGKILL');
  rmSync(directory, {recursive: true, force: true, maxRetries: 3});
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));

heading('Building the provider and starting a cluster: a real control plane with simulated nodes');
const mirror = join(directory, 'mirror');
const [cli, cluster] = await Promise.all([
  resolveCli(process.env.TF, console.log),
  startCluster({nodes: 3, onProgress: console.log}),
  buildMirror(mirror),
]);
for (const name of ['main.tf', 'releases'])
  cpSync(join(ROOT, 'examples/hcl/demo', name), join(directory, name), {recursive: true});
writeFileSync(join(directory, 'cli.tfrc'), mirrorSettings(mirror));
const env = {
  ...cleanEnvironment(),
  TF_CLI_CONFIG_FILE: join(directory, 'cli.tfrc'),
  TF_VAR_kubeconfig: cluster.kubeconfig,
};

async function terraform(args: string[], stdout: 'inherit' | 'ignore' = 'inherit'): Promise<void> {
  heading(`${basename(cli)} ${args.join(' ')}`);
  running = spawn(cli, args, {cwd: directory, env, stdio: ['ignore', stdout, 'inherit']});
  const [code] = (await once(running, 'exit')) as [number | null];
  running = undefined;
  if (code !== 0) process.exit(1);
}

await terraform(['init'], 'ignore');
await terraform(['apply', '-auto-approve', '-compact-warnings']);

heading('The pods');
const pods = await new Kube(cluster.kubeconfig, 'demo').list('Pod');
console.table(
  pods.map((pod) => ({
    name: pod.metadata.name,
    phase: dig(pod, 'status', 'phase'),
    init: dig(pod, 'status', 'initContainerStatuses', 0, 'state', 'terminated', 'reason') ?? '',
    cpu: dig(pod, 'spec', 'containers', 0, 'resources', 'requests', 'cpu'),
    node: dig(pod, 'spec', 'nodeName'),
  })),
);

await terraform(['plan', '-detailed-exitcode']);
heading("The bundle's next release: the plan has the values that change, and no others");
await terraform(['plan', '-var=release=v2']);
await terraform(['destroy', '-auto-approve'], 'ignore');
await cluster.stop();
console.log('Destroyed, and the cluster is stopped.');
process.exit(0);
