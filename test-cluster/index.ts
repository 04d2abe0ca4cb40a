import {appendFileSync, mkdirSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {kubeconfigFor} from './api.ts';
import {runCanary} from './canary.ts';
import {resolveBinaries, startControlPlane, type Binaries} from './control-plane/index.ts';
import {scratchDirectory} from './control-plane/processes.ts';
import {startSimulator} from './simulator/index.ts';
import {Teardown} from './teardown.ts';

export interface ClusterOptions {
  /** Where the kubeconfig and the logs go. By default a temporary directory, which goes when the cluster does. */
  directory?: string;
  /** Each holds 110 pods. */
  nodes?: number;
  /** Autopilot in every namespace, not only in those labelled `bowline.test/autopilot=true`. */
  autopilot?: boolean;
  onProgress?: (line: string) => void;
}

export interface Cluster {
  /** The path of a JSON kubeconfig with an embedded CA and an administrator's token. */
  kubeconfig: string;
  directory: string;
  server: string;
  stop(): Promise<void>;
  /** Kills the API server and starts it again on the same port. */
  restartApiServer(): Promise<void>;
}

/** Starts a real control plane with simulated nodes. The nodes live in this process, so do not block its event loop. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const {nodes = 12} = options;
  if (!Number.isInteger(nodes) || nodes < 1 || nodes > 250)
    throw new Error(`A cluster has 1 to 250 nodes, not ${nodes}.`);
  const binaries = await resolveBinaries(options.onProgress);
  for (let attempt = 1; ; attempt++) {
    const teardown = new Teardown();
    try {
      return await assemble(binaries, {...options, nodes}, teardown);
    } catch (error) {
      await teardown.run();
      // Another process can take a port between our finding it free and a component binding it.
      if (attempt === 3 || !String(error).includes('address already in use')) throw error;
    }
  }
}

async function assemble(
  binaries: Binaries,
  options: ClusterOptions & {nodes: number},
  teardown: Teardown,
): Promise<Cluster> {
  const {nodes, autopilot = false, onProgress} = options;
  const scratch = scratchDirectory();
  teardown.add(scratch.remove);
  const directory = path.resolve(options.directory ?? scratch.path);
  mkdirSync(directory, {recursive: true});

  onProgress?.('Starting the control plane');
  const controlPlane = await startControlPlane(binaries, {scratch: scratch.path, logs: directory}, teardown);

  onProgress?.(`Starting ${nodes} simulated nodes`);
  const logFile = path.join(directory, 'simulator.log');
  writeFileSync(logFile, '');
  const log = (line: string) => {
    try {
      appendFileSync(logFile, `${new Date().toISOString()} ${line}\n`);
    } catch {
      // A caller that removes the directory early loses the log, not the cluster.
    }
  };
  await startSimulator(controlPlane, {nodes, autopilot, log}, teardown);
  await runCanary(controlPlane);

  const {connection, restartApiServer} = controlPlane;
  const kubeconfig = path.join(directory, 'kubeconfig');
  writeFileSync(kubeconfig, `${JSON.stringify(kubeconfigFor(connection), null, 2)}\n`, {mode: 0o600});
  teardown.add(() => rmSync(kubeconfig, {force: true}));
  onProgress?.(`The cluster is ready at ${connection.server}`);
  return {kubeconfig, directory, server: connection.server, restartApiServer, stop: () => teardown.run()};
}
