import type {V1PodSpec} from '@kubernetes/client-node';
import {parseQuantity} from '../quantity.ts';

const allowedCapabilities = new Set(
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE NET_RAW SETFCAP SETGID SETPCAP SETUID SYS_CHROOT SYS_PTRACE'.split(
    ' ',
  ),
);
const maximumRequests = {cpu: '30', memory: '110Gi'};

/** Why Autopilot would refuse a pod. */
export function violationsOf(spec: V1PodSpec): string[] {
  const violations = (['hostNetwork', 'hostPID', 'hostIPC'] as const)
    .filter((field) => spec[field])
    .map((field) => `${field} is not allowed`);
  const containers = spec.containers ?? [];
  const hostPaths = new Set(spec.volumes?.filter((volume) => volume.hostPath).map((volume) => volume.name));
  for (const {name, securityContext, volumeMounts = []} of [...(spec.initContainers ?? []), ...containers]) {
    if (securityContext?.privileged) violations.push(`container ${name} is privileged`);
    for (const capability of securityContext?.capabilities?.add ?? []) {
      if (!allowedCapabilities.has(capability)) violations.push(`container ${name} adds the capability ${capability}`);
    }
    for (const mount of volumeMounts) {
      if (hostPaths.has(mount.name) && !mount.readOnly) {
        violations.push(`container ${name} can write to the hostPath volume ${mount.name}`);
      }
    }
  }
  for (const [resource, maximum] of Object.entries(maximumRequests)) {
    const total = containers.reduce(
      (sum, {resources}) => sum + parseQuantity(resources?.requests?.[resource] ?? '0'),
      0,
    );
    if (total > parseQuantity(maximum)) violations.push(`the pod requests more than ${maximum} of ${resource}`);
  }
  return violations;
}
