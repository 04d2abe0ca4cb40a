// Builds the provider, starts the cluster and runs the acceptance tests. Arguments go to ava.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {VERSION} from '../provider/support/release.ts';
import {ROOT} from '../scripts/build/bundle.ts';
import {buildMirror} from '../scripts/build/package.ts';
import {startCluster} from '../test-cluster/index.ts';
import {resolveCli} from '../test-cluster/tools/terraform.ts';

const progress = (line: string) => console.error(line);
const ownCluster = process.env.BOWLINE_ACC_KUBECONFIG;
// A test cluster that is already up, as from `make cluster-up`, saves starting one.
const running = process.env.BOWLINE_ACC_CLUSTER_KUBECONFIG;

const scratch = mkdtempSync(join(tmpdir(), 'bowline-acc-'));
process.on('exit', () => rmSync(scratch, {recursive: true, force: true}));
const mirror = join(scratch, 'mirror');
const [cli, built] = await Promise.all([resolveCli(process.env.TF, progress), buildMirror(mirror)]);
const launcher = join(built, `terraform-provider-kubernetes_v${VERSION}`);
const prelude = readFileSync(join(ROOT, 'acceptance/harness/launcher-prelude.sh'), 'utf8');
writeFileSync(launcher, prelude + readFileSync(launcher, 'utf8'));
const cluster = ownCluster || running ? undefined : await startCluster({onProgress: progress});

const args = process.argv.slice(2);
const ava = spawn(join(ROOT, 'node_modules/.bin/ava'), ['--config', 'ava.acceptance.config.js', ...args], {
  cwd: ROOT,
  stdio: 'inherit',
  env: {
    ...process.env,
    BOWLINE_ACC_CLI: cli,
    BOWLINE_ACC_MIRROR: mirror,
    BOWLINE_ACC_SCRATCH: scratch,
    ...(ownCluster
      ? {BOWLINE_ACC_KUBECONFIG: resolve(ownCluster)}
      : {BOWLINE_ACC_CLUSTER_KUBECONFIG: cluster?.kubeconfig ?? running}),
  },
});
const [code] = (await once(ava, 'exit')) as [number | null];
await cluster?.stop();
process.exit(code ?? 1);
