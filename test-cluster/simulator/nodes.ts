import type {V1Node} from '@kubernetes/client-node';
import {loopback} from '../network.ts';
import type {Context} from './controller.ts';

const region = 'us-central1';
export const zones = [`${region}-a`, `${region}-b`, `${region}-c`] as const;
export const zoneLabel = 'topology.gke.io/zone';

const machineType = 'e2-standard-32';
const leases = '/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases';

const nodeName = (index: number) => `gke-bowline-default-pool-${String(index).padStart(3, '0')}`;

/** The first three octets of a node's pod addresses. Endpoints refuse loopback, so this is the benchmarking range. */
export const podNetwork = (node: string): string => `198.18.${Number(/\d+$/.exec(node)?.[0] ?? 0) % 256}`;

function node(index: number, kubeletVersion: string): V1Node {
  const name = nodeName(index);
  const zone = zones[index % zones.length] ?? zones[0];
  const now = new Date();
  const condition = (type: string, status: string, reason: string) => ({
    type,
    status,
    reason,
    lastHeartbeatTime: now,
    lastTransitionTime: now,
  });
  return {
    metadata: {
      name,
      labels: {
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': 'amd64',
        'node.kubernetes.io/instance-type': machineType,
        'topology.kubernetes.io/region': region,
        'topology.kubernetes.io/zone': zone,
        'failure-domain.beta.kubernetes.io/region': region,
        'failure-domain.beta.kubernetes.io/zone': zone,
        [zoneLabel]: zone,
        'cloud.google.com/gke-nodepool': 'default-pool',
        'cloud.google.com/gke-os-distribution': 'cos',
        'cloud.google.com/gke-container-runtime': 'containerd',
        'cloud.google.com/machine-family': 'e2',
      },
    },
    spec: {podCIDR: `${podNetwork(name)}.0/24`, providerID: `gce://bowline/${zone}/${name}`},
    status: {
      capacity: {cpu: '32', memory: '128Gi', 'ephemeral-storage': '500Gi', pods: '110'},
      allocatable: {cpu: '31850m', memory: '118Gi', 'ephemeral-storage': '350Gi', pods: '110'},
      addresses: [
        {type: 'InternalIP', address: loopback},
        {type: 'Hostname', address: name},
      ],
      conditions: [
        condition('MemoryPressure', 'False', 'KubeletHasSufficientMemory'),
        condition('DiskPressure', 'False', 'KubeletHasNoDiskPressure'),
        condition('PIDPressure', 'False', 'KubeletHasSufficientPID'),
        condition('Ready', 'True', 'KubeletReady'),
      ],
      nodeInfo: {
        architecture: 'amd64',
        operatingSystem: 'linux',
        osImage: 'Simulated node',
        kernelVersion: 'simulated',
        containerRuntimeVersion: 'simulated://0',
        kubeletVersion,
        kubeProxyVersion: kubeletVersion,
        machineID: name,
        systemUUID: name,
        bootID: name,
      },
    },
  };
}

/** Registers the nodes and keeps their leases fresh. */
export async function runNodes({api, signal, log}: Context, count: number): Promise<void> {
  const {gitVersion} = await api.get<{gitVersion: string}>('/version');
  const names = Array.from({length: count}, (_, index) => nodeName(index));
  // A lease's time must have six decimal places.
  const renewal = () => ({renewTime: new Date().toISOString().replace('Z', '000Z')});
  await Promise.all(
    names.map(async (name, index) => {
      await api.create('/api/v1/nodes', node(index, gitVersion), 'kubelet');
      const spec = {holderIdentity: name, leaseDurationSeconds: 40, ...renewal()};
      await api.create(leases, {metadata: {name}, spec}, 'kubelet');
    }),
  );
  const timer = setInterval(() => {
    Promise.all(names.map((name) => api.patch(`${leases}/${name}`, {spec: renewal()}, 'kubelet'))).catch((error) =>
      log(`renewing leases: ${String(error)}`),
    );
  }, 10_000);
  signal.addEventListener('abort', () => clearInterval(timer));
}
