import {randomBytes} from 'node:crypto';
import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {Api, kubeconfigFor, type Connection} from '../api.ts';
import {freePort, loopback} from '../network.ts';
import type {Teardown} from '../teardown.ts';
import {resolveTool} from '../tools/index.ts';
import {waitFor} from '../wait.ts';
import {issueCertificates, type KeyPair} from './certificates.ts';
import {refuseEgress} from './egress.ts';
import {startComponent, type Component} from './processes.ts';

export type Binaries = Record<'etcd' | 'kube-apiserver' | 'kube-controller-manager' | 'kube-scheduler', string>;

export async function resolveBinaries(onProgress?: (line: string) => void): Promise<Binaries> {
  // In turn, because three of them come from one conda package.
  return {
    etcd: await resolveTool('etcd', {onProgress}),
    'kube-apiserver': await resolveTool('kube-apiserver', {onProgress}),
    'kube-controller-manager': await resolveTool('kube-controller-manager', {onProgress}),
    'kube-scheduler': await resolveTool('kube-scheduler', {onProgress}),
  };
}

export interface ControlPlane {
  api: Api;
  connection: Connection;
  serving: KeyPair;
  assertRunning(): void;
  restartApiServer(): Promise<void>;
}

type Flags = Record<string, string | number | boolean>;

/** Starts the four programs, with their keys and data in `scratch` and their logs in `logs`. */
export async function startControlPlane(
  binaries: Binaries,
  {scratch, logs, apiServer}: {scratch: string; logs: string; apiServer?: Flags},
  teardown: Teardown,
): Promise<ControlPlane> {
  const save = (name: string, content: string | object) => {
    const file = path.join(scratch, name);
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), {mode: 0o600});
    return file;
  };
  const egress = await refuseEgress(path.join(scratch, 'egress.sock'));
  teardown.add(egress.stop);

  const components = new Map<string, Component>();
  teardown.add(() => Promise.all([...components.values()].map((component) => component.stop())));
  const assertRunning = () => components.forEach((component) => component.assertRunning());
  const launch = (name: keyof Binaries, flags: Flags, env?: NodeJS.ProcessEnv) => {
    const log = path.join(logs, `${name}.log`);
    if (!components.has(name)) rmSync(log, {force: true});
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    components.set(name, startComponent(binaries[name], args, log, env));
  };

  const {authority, serving, tokenKey} = await issueCertificates();
  const port = await freePort();
  const connection = {
    server: `https://${loopback}:${port}`,
    ca: authority.cert,
    token: randomBytes(24).toString('hex'),
  };
  const api = new Api(connection);
  teardown.add(() => api.close());

  const etcdUrl = `http://${loopback}:${await freePort()}`;
  const peerUrl = `http://${loopback}:${await freePort()}`;
  launch('etcd', {
    'data-dir': path.join(scratch, 'etcd'),
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    'unsafe-no-fsync': true,
    'heartbeat-interval': 100,
    'election-timeout': 500,
  });

  const authorityFile = save('ca.crt', authority.cert);
  const tokenKeyFile = save('tokens.key', tokenKey);
  const apiServerFlags = {
    'etcd-servers': etcdUrl,
    'bind-address': loopback,
    'advertise-address': loopback,
    'secure-port': port,
    'tls-cert-file': save('serving.crt', serving.cert),
    'tls-private-key-file': save('serving.key', serving.key),
    'client-ca-file': authorityFile,
    'token-auth-file': save('tokens.csv', `${connection.token},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': tokenKeyFile,
    'service-account-signing-key-file': tokenKeyFile,
    'service-cluster-ip-range': '127.96.0.0/16',
    'endpoint-reconciler-type': 'none',
    'egress-selector-config-file': save('egress.json', egress.selectorConfiguration),
    'allow-privileged': true,
    ...apiServer,
  };
  const startApiServer = async () => {
    launch('kube-apiserver', apiServerFlags, egress.env);
    await waitFor('the API server', () => {
      assertRunning();
      return api.isReady();
    });
  };
  await startApiServer();

  const clientFlags = {
    kubeconfig: save('components.kubeconfig', kubeconfigFor(connection)),
    'leader-elect': false,
    'secure-port': 0,
    // At the default rate, 1,000 replicas take more than twice as long.
    'kube-api-qps': 1000,
    'kube-api-burst': 2000,
  };
  launch('kube-scheduler', clientFlags);
  launch('kube-controller-manager', {
    ...clientFlags,
    'root-ca-file': authorityFile,
    'service-account-private-key-file': tokenKeyFile,
    'cluster-signing-cert-file': authorityFile,
    'cluster-signing-key-file': save('ca.key', authority.key),
    // The default is a system directory, which it would create.
    'flex-volume-plugin-dir': path.join(scratch, 'volume-plugins'),
    // A busy or suspended machine must not make the simulated nodes look dead.
    'node-monitor-grace-period': '1h',
  });

  return {
    api,
    connection,
    serving,
    assertRunning,
    async restartApiServer() {
      components.get('etcd')?.assertRunning();
      await components.get('kube-apiserver')?.stop();
      await startApiServer();
    },
  };
}
