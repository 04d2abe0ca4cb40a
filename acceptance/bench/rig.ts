// One cluster, one relay and the three providers, and the measuring of one command on them.
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {get} from 'node:https';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {zipName} from '../../cli/install/portable.ts';
import {dig, type JsonObject} from '../../provider/support/json.ts';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';
import {buildMirror} from '../../scripts/build/package.ts';
import {buildPackages} from '../../scripts/release/packages.ts';
import {platformsIn} from '../../scripts/release/whole.ts';
import {startCluster} from '../../test-cluster/index.ts';
import {resolveProvider, type ProviderName} from '../../test-cluster/tools/provider.ts';
import {run} from '../../test-cluster/tools/run.ts';
import {cleanEnvironment, mirrorSettings, resolveCli} from '../../test-cluster/tools/terraform.ts';
import {Kube} from '../harness/kube.ts';
import {startRelay} from './relay.ts';
import {childrenCpuSeconds, followPlugins, type Usage} from './usage.ts';

const ROUND_TRIP_MS = 30;

export type Contender = 'incumbent' | 'bowline' | 'whole' | 'floor' | 'kubectl' | 'helm';

const HELM: [ProviderName, string] = ['helm', '3.1.2'];
/** The providers that Bowline is measured against: each one's name and release. */
const PEERS: Partial<Record<Contender, [ProviderName, string]>> = {
  incumbent: ['kubernetes', '3.1.0'],
  kubectl: ['kubectl', '2.1.3'],
  helm: HELM,
};

export interface Measurement extends Usage {
  seconds: number;
  requests: number;
  connections: number;
  trafficMegabytes: number;
  /** Of the CLI, its plugins and their programs. */
  allCpuSeconds: number;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
export type Project = Awaited<ReturnType<Rig['project']>>;

export async function startRig() {
  const scratch = mkdtempSync(join(tmpdir(), 'bowline-bench-'));
  process.on('exit', () => rmSync(scratch, {recursive: true, force: true}));
  const [cli, cluster] = await Promise.all([
    resolveCli(process.env.TF),
    startCluster({nodes: 2}),
    buildMirror(join(scratch, 'bowline')),
    buildMirror(join(scratch, 'floor'), 'acceptance/bench/floor.ts'),
  ]);
  const kube = new Kube(cluster.kubeconfig, 'default');
  const relay = await startRelay(Number(new URL(cluster.server).port), ROUND_TRIP_MS);
  const admin = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8')) as JsonObject;
  const ca = Buffer.from(
    String(dig(admin, 'clusters', 0, 'cluster', 'certificate-authority-data')),
    'base64',
  ).toString();
  const token = await countedAccount(kube);

  /** The server counts the requests of each flow schema, and the account has one to itself. */
  async function requestsSoFar(): Promise<number> {
    const headers = {authorization: `Bearer ${dig(admin, 'users', 0, 'user', 'token')}`};
    const metrics = await new Promise<string>((resolve, reject) =>
      get(`${cluster.server}/metrics`, {ca, headers}, (response) => resolve(text(response))).on('error', reject),
    );
    return Number(
      /^apiserver_flowcontrol_dispatched_requests_total\{flow_schema="bench".* (\S+)$/m.exec(metrics)?.[1] ?? 0,
    );
  }

  let projects = 0;
  /** `beside` is a peer that the configuration also declares, as for a chart. */
  async function project(contender: Contender, config: string, files: Record<string, string> = {}, beside?: 'helm') {
    if (contender === 'whole') await mirrorWholePackage(join(scratch, contender));
    const namespace = `bench-${projects++}`;
    const cwd = join(scratch, namespace);
    mkdirSync(cwd);
    await kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: namespace}});
    const peer = PEERS[contender];
    const [name, source] = peer ? [peer[0], `registry.terraform.io/hashicorp/${peer[0]}`] : ['kubernetes', ADDRESS];
    const connection = {host: `https://127.0.0.1:${relay.port}`, token, cluster_ca_certificate: ca};
    const further = name === 'kubectl' ? {load_config_file: false} : {ignore_annotations: ['^cloud.google.com/']};
    const settings = {
      terraform: {
        required_providers: {[name]: {source}, ...(beside && {helm: {source: 'registry.terraform.io/hashicorp/helm'}})},
      },
      variable: {namespace: {default: namespace}},
      provider: {[name]: name === 'helm' ? {kubernetes: connection} : {...connection, ...further}},
    };
    writeFileSync(join(cwd, 'settings.tf.json'), JSON.stringify(settings));
    for (const [file, text] of Object.entries({...files, 'main.tf': config})) writeFileSync(join(cwd, file), text);
    writeFileSync(
      join(cwd, 'cli.tfrc'),
      mirrorSettings(
        peer ? await resolveProvider(...peer) : join(scratch, contender),
        ...(beside ? [await resolveProvider(...HELM)] : []),
      ),
    );
    const homes = ['CACHE', 'CONFIG', 'DATA'].map((name) => [`HELM_${name}_HOME`, join(cwd, '.helm')]);
    const env = {...cleanEnvironment(), ...Object.fromEntries(homes), TF_CLI_CONFIG_FILE: join(cwd, 'cli.tfrc')};

    async function measure(args: string[], onOutput?: (text: string) => void): Promise<Measurement> {
      const before = await requestsSoFar();
      let stop = (): Usage => ({cpuSeconds: 0, peakMegabytes: 0, allMegabytes: 0});
      relay.takePeak();
      const [started, bytes, cpu] = [performance.now(), relay.bytes(), childrenCpuSeconds()];
      const {code, stdout, stderr} = await run(cli, [...args, '-no-color'], {
        cwd,
        env,
        onStart(child) {
          stop = followPlugins(child.pid ?? 0);
          if (onOutput) child.stdout?.on('data', onOutput);
        },
      });
      const seconds = (performance.now() - started) / 1000;
      const usage = stop();
      if (code)
        throw new Error(`${contender}: ${args.join(' ')} ended with ${code}:\n${stderr || stdout.slice(-3000)}`);
      console.error(`${contender}: ${args.join(' ')} took ${seconds.toFixed(1)} s`);
      const totals = {trafficMegabytes: (relay.bytes() - bytes) / 1e6, allCpuSeconds: childrenCpuSeconds() - cpu};
      return {seconds, ...usage, ...totals, connections: relay.takePeak(), requests: (await requestsSoFar()) - before};
    }

    async function cpuOf(args: string[]): Promise<number> {
      const before = childrenCpuSeconds();
      const {code, stderr} = await run(cli, args, {cwd, env});
      if (code) throw new Error(`${contender}: ${args.join(' ')} ended with ${code}:\n${stderr}`);
      return childrenCpuSeconds() - before;
    }

    await measure(['init']);
    // Fills the caches of the file system and of V8, as any but a machine's first run finds them.
    await measure(['validate']);
    return {namespace, directory: cwd, measure, cpuOf};
  }

  return {kube, project, stop: () => (relay.close(), cluster.stop())};
}

async function mirrorWholePackage(mirror: string): Promise<void> {
  const platforms = platformsIn(PLATFORM);
  mkdirSync(join(mirror, ADDRESS), {recursive: true});
  for (const {platform, zip} of await buildPackages(platforms, platforms))
    writeFileSync(join(mirror, ADDRESS, zipName(VERSION, platform)), zip);
}

async function countedAccount(kube: Kube): Promise<string> {
  const [rbac, account] = ['rbac.authorization.k8s.io', {name: 'bench', namespace: 'default'}];
  const metadata = {name: 'bench'};
  await kube.create({apiVersion: 'v1', kind: 'ServiceAccount', metadata});
  await kube.create({
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef: {apiGroup: rbac, kind: 'ClusterRole', name: 'cluster-admin'},
    subjects: [{kind: 'ServiceAccount', ...account}],
  });
  const all = ['*'];
  const rule = {
    subjects: [{kind: 'ServiceAccount', serviceAccount: account}],
    resourceRules: [{verbs: all, apiGroups: all, resources: all, namespaces: all, clusterScope: true}],
    nonResourceRules: [{verbs: all, nonResourceURLs: all}],
  };
  await kube.create({
    apiVersion: 'flowcontrol.apiserver.k8s.io/v1',
    kind: 'FlowSchema',
    metadata,
    spec: {matchingPrecedence: 10, priorityLevelConfiguration: {name: 'workload-low'}, rules: [rule]},
  });
  const answer = await kube.client.post(
    await kube.ref('ServiceAccount', 'bench'),
    'token',
    {spec: {expirationSeconds: 86_400}},
    kube.options,
  );
  return String(dig(answer, 'status', 'token'));
}
