// Why one pod is not running and ready, from its status and its events.
import {parseQuantity} from '../../objects/quantity.ts';
import {conditionOf, explanationOf} from '../../objects/readiness.ts';
import {arrayOf, dig, objectOf, type Json, type JsonObject} from '../../support/json.ts';

const STARTING = ['ContainerCreating', 'PodInitializing'];

const text = (json: Json | undefined, ...path: string[]) => String(dig(json, ...path) ?? '');

export const isSettled = (pod: JsonObject): boolean =>
  conditionOf(pod, 'Ready').status === 'True' || dig(pod, 'status', 'phase') === 'Succeeded';

/** `warning` is the pod's latest warning event, which is where the node reports mounts and probes. */
export function causeOfPod(pod: JsonObject, warning = ''): string {
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled.status === 'False') return `cannot be scheduled: ${text(scheduled, 'message')}${initRequestNote(pod)}`;
  for (const [list, noun] of [
    ['initContainerStatuses', 'init container'],
    ['containerStatuses', 'container'],
  ] as const) {
    for (const status of arrayOf(dig(pod, 'status', list))) {
      const cause = causeOfContainer(objectOf(status), warning);
      if (cause) return `${noun} "${text(status, 'name')}" ${cause}`;
    }
  }
  if (dig(pod, 'status', 'phase') === 'Failed') return `failed: ${explanationOf(objectOf(pod.status))}`;
  if (dig(pod, 'metadata', 'deletionTimestamp')) return 'is being deleted';
  if (warning) return `cannot start: ${warning}`;
  const init = arrayOf(dig(pod, 'status', 'initContainerStatuses')).find((status) => dig(status, 'state', 'running'));
  if (init && dig(pod, 'status', 'phase') === 'Pending')
    return `init container "${text(init, 'name')}" is still running`;
  return `is ${text(pod, 'status', 'phase') || 'Pending'}: ${text(conditionOf(pod, 'Ready'), 'message') || 'not ready yet'}`;
}

function causeOfContainer(status: JsonObject, warning: string): string | undefined {
  const {waiting, terminated, running} = objectOf(status.state);
  const ended = terminated ?? (status.ready ? undefined : dig(status, 'lastState', 'terminated'));
  const code = dig(ended, 'exitCode');
  if (code) {
    const how =
      text(ended, 'reason') === 'OOMKilled' ? 'was killed for exceeding its memory limit (OOMKilled)' : 'failed';
    const looping = status.restartCount ? `, and has restarted ${status.restartCount} times (CrashLoopBackOff)` : '';
    return `${how} with exit code ${code}${looping}`;
  }
  const reason = text(waiting, 'reason');
  if (/Image/.test(reason))
    return `cannot pull the image "${text(status, 'image')}": ${explanationOf(objectOf(waiting))}`;
  if (reason && !STARTING.includes(reason)) return `cannot start: ${explanationOf(objectOf(waiting))}`;
  if (running && !status.ready && /probe/i.test(warning)) return `is running but not ready: ${warning}`;
  return undefined;
}

/** The scheduler reserves the larger of two sums, which surprises people when the init container's is the larger. */
function initRequestNote(pod: JsonObject): string {
  const message = text(conditionOf(pod, 'PodScheduled'), 'message');
  return [...message.matchAll(/Insufficient ([\w./-]*\w)/g)]
    .map(([, resource = '']) => {
      const {total, running, decidedBy} = effectiveRequest(objectOf(pod.spec), resource);
      if (!decidedBy) return '';
      const [needed, steady] = [total, running].map((amount) => formatAmount(resource, amount));
      return ` The pod's effective ${resource} request is ${needed} because of init container "${decidedBy}"; once started it needs ${steady}.`;
    })
    .join('');
}

/** Sidecars run beside every later init container and beside the containers. Amounts are in billionths. */
export function effectiveRequest(spec: JsonObject, resource: string) {
  const request = (container: Json) => parseQuantity(text(container, 'resources', 'requests', resource)) ?? 0n;
  let sidecars = 0n;
  let peak = {amount: 0n, name: ''};
  for (const init of arrayOf(spec.initContainers)) {
    const amount = sidecars + request(init);
    if (dig(init, 'restartPolicy') === 'Always') sidecars = amount;
    else if (amount > peak.amount) peak = {amount, name: text(init, 'name')};
  }
  const running = arrayOf(spec.containers).reduce<bigint>((sum, container) => sum + request(container), sidecars);
  return peak.amount > running ? {total: peak.amount, running, decidedBy: peak.name} : {total: running, running};
}

function formatAmount(resource: string, billionths: bigint): string {
  if (billionths % 1_000_000_000n) return `${billionths / 1_000_000n}m`;
  let whole = billionths / 1_000_000_000n;
  let unit = '';
  for (const larger of resource === 'cpu' ? [] : ['Ki', 'Mi', 'Gi', 'Ti']) {
    if (!whole || whole % 1024n) break;
    [whole, unit] = [whole / 1024n, larger];
  }
  return `${whole}${unit}`;
}
