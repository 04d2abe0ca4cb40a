import {setMaxListeners} from 'node:events';
import type {ControlPlane} from '../control-plane/index.ts';
import type {Teardown} from '../teardown.ts';
import {waitFor} from '../wait.ts';
import {runDiskDriver} from './disks.ts';
import {runLoadBalancers} from './load-balancers.ts';
import {runNodes} from './nodes.ts';
import {runKubelets} from './pods/kubelet.ts';
import {runWebhooks} from './webhooks.ts';

export interface SimulatorOptions {
  nodes: number;
  autopilot: boolean;
  log(line: string): void;
}

/** Starts everything that stands in for GKE's nodes and cloud controllers. */
export async function startSimulator(controlPlane: ControlPlane, options: SimulatorOptions, teardown: Teardown) {
  const {api, connection} = controlPlane;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  teardown.add(() => stopping.abort());
  const context = {api, signal: stopping.signal, log: options.log};

  await waitFor('the system namespaces', () => api.find('/api/v1/namespaces/kube-node-lease'));
  await runWebhooks(controlPlane, options.autopilot, teardown);
  await runNodes(context, options.nodes);
  await runDiskDriver(context);
  runKubelets(context);
  runLoadBalancers(context, Number(new URL(connection.server).port));
}
