import type {V1ConfigMap, V1Pod, V1PodStatus} from '@kubernetes/client-node';
import {ignoring, type Api} from '../../api.ts';
import {loopback} from '../../network.ts';
import {Controller, type Context, type Reconciler} from '../controller.ts';
import {podNetwork} from '../nodes.ts';
import {NumberPool, pathOf} from '../objects.ts';
import {findBlockers, type Blockers, type SourceKind} from './references.ts';
import {digest, SimulatedPod, type Step} from './simulated-pod.ts';

const blockedRetryMs = 500;

interface Tracked {
  life: SimulatedPod;
  blockers?: Blockers;
  writtenStatus?: string;
  networked?: boolean;
  warned: Set<string>;
}

const isBlocked = (blockers: Blockers) => blockers.volume !== undefined || blockers.environment.size > 0;
const hasEnded = (pod: V1Pod) => pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';

/** Times that we set come back from the server rounded, which is no reason to write again. */
const fingerprint = (status: V1PodStatus) =>
  JSON.stringify(status, (key, value: unknown) => (key === 'lastTransitionTime' ? undefined : value));

/** Plays the kubelet and the network plugin of every node. */
class Kubelet implements Reconciler<V1Pod> {
  readonly #api: Api;
  readonly #pods = new Map<string | undefined, Tracked>();
  readonly #addressesByNode = new Map<string, NumberPool>();

  constructor(api: Api) {
    this.#api = api;
  }

  async reconcile(pod: V1Pod): Promise<number | undefined> {
    const {uid, deletionTimestamp, deletionGracePeriodSeconds, finalizers} = pod.metadata ?? {};
    if (hasEnded(pod)) this.forget(pod);
    // Only someone who holds a finalizer, such as the Job controller, will see how a deleted pod ended.
    else if (!deletionTimestamp || finalizers?.length) {
      const delay = await this.#advance(pod);
      if (!deletionTimestamp) return delay;
    }
    if (deletionTimestamp && deletionGracePeriodSeconds !== 0) {
      await this.#api.call('DELETE', pathOf(pod, 'pods'), {gracePeriodSeconds: 0, preconditions: {uid}}, 'kubelet');
    }
    return undefined;
  }

  forget({metadata, spec}: V1Pod): void {
    this.#pods.delete(metadata?.uid);
    this.#addressesByNode.get(spec?.nodeName ?? '')?.release(metadata?.uid);
  }

  async #advance(seen: V1Pod): Promise<number | undefined> {
    let pod = seen;
    const tracked = this.#pods.get(pod.metadata?.uid) ?? {life: new SimulatedPod(Date.now()), warned: new Set()};
    this.#pods.set(pod.metadata?.uid, tracked);
    if (!tracked.blockers || isBlocked(tracked.blockers)) {
      tracked.blockers = await findBlockers(pod, (kind, name) => this.#keysOf(seen, kind, name));
    }
    const podIP = tracked.blockers.volume ? undefined : this.#addressOf(pod);
    if (podIP && !tracked.networked && !pod.spec?.hostNetwork) {
      pod = await this.#annotateAsCalico(pod, podIP);
      tracked.networked = true;
    }

    const step = tracked.life.step(pod, tracked.blockers, Date.now());
    const status: V1PodStatus = {
      ...step.status,
      observedGeneration: pod.metadata?.generation,
      hostIP: loopback,
      hostIPs: [{ip: loopback}],
      ...(podIP && {podIP, podIPs: [{ip: podIP}]}),
    };
    // Events go first, so that whoever sees the status can find its explanation.
    await this.#warn(pod, step.warnings, tracked.warned);
    if (fingerprint(status) !== tracked.writtenStatus) {
      const body = {...pod, status: {...pod.status, ...status}};
      await this.#api.call('PUT', `${pathOf(pod, 'pods')}/status`, body, 'kubelet');
      tracked.writtenStatus = fingerprint(status);
    }
    const untilChange = (step.changesAt ?? Infinity) - Date.now();
    const delay = Math.min(untilChange, isBlocked(tracked.blockers) ? blockedRetryMs : Infinity);
    return delay === Infinity ? undefined : delay;
  }

  #addressOf({metadata, spec}: V1Pod): string {
    if (spec?.hostNetwork) return loopback;
    const node = spec?.nodeName ?? '';
    const pool = this.#addressesByNode.get(node) ?? new NumberPool(254);
    this.#addressesByNode.set(node, pool);
    return `${podNetwork(node)}.${pool.take(metadata?.uid)}`;
  }

  #annotateAsCalico(pod: V1Pod, podIP: string): Promise<V1Pod> {
    const uid = pod.metadata?.uid;
    const annotations = {
      'cni.projectcalico.org/containerID': digest(`${uid}/sandbox`),
      'cni.projectcalico.org/podIP': `${podIP}/32`,
      'cni.projectcalico.org/podIPs': `${podIP}/32`,
    };
    return this.#api.patch(`${pathOf(pod, 'pods')}/status`, {metadata: {uid, annotations}}, 'calico');
  }

  async #keysOf(pod: V1Pod, kind: SourceKind, name: string): Promise<string[] | undefined> {
    const collection = `/api/v1/namespaces/${pod.metadata?.namespace}/${kind.toLowerCase()}s`;
    const source = await this.#api.find<V1ConfigMap>(`${collection}/${encodeURIComponent(name)}`);
    return source && Object.keys({...source.data, ...source.binaryData});
  }

  async #warn(pod: V1Pod, warnings: Step['warnings'], warned: Set<string>): Promise<void> {
    const {name, namespace, uid} = pod.metadata ?? {};
    for (const {reason, message, fieldPath} of warnings) {
      const key = `${fieldPath} ${message}`;
      if (warned.has(key)) continue;
      const now = new Date();
      const event = {
        metadata: {name: `${name?.slice(0, 200)}.${digest(`${uid} ${key}`).slice(0, 16)}`},
        involvedObject: {apiVersion: 'v1', kind: 'Pod', name, namespace, uid, fieldPath},
        type: 'Warning',
        reason,
        message,
        count: 1,
        firstTimestamp: now,
        lastTimestamp: now,
        source: {component: 'kubelet', host: pod.spec?.nodeName},
      };
      // A namespace that is being deleted takes no new events.
      await this.#api.create(`/api/v1/namespaces/${namespace}/events`, event, 'kubelet').catch(ignoring(403, 409));
      warned.add(key);
    }
  }
}

export function runKubelets(context: Context): void {
  new Controller(context, '/api/v1/pods?fieldSelector=spec.nodeName!%3D', new Kubelet(context.api));
}
