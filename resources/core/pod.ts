import type {V1Pod} from '@kubernetes/client-node';
import {podInPhase} from '../../provider/objects/readiness.ts';
import {includes, sameContent} from '../../provider/objects/spelling.ts';
import {
  amend,
  arrayOf,
  block,
  choice,
  containsUnknown,
  dig,
  isBlank,
  list,
  namespaced,
  objectOf,
  omit,
  resource,
  textsOf,
  within,
  type Json,
  type JsonObject,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podSpec} from '../shared/pod/spec.ts';
import {podMetadata, podRules, workloadState} from '../shared/pod/template.ts';

/** As admission writes them. One that a person wrote for a failing node has another time. */
function isAdmittedToleration(item: Json): boolean {
  const key = String(dig(item, 'key')).replace('node.kubernetes.io/', '/');
  return (
    key === '/memory-pressure' ||
    (['/not-ready', '/unreachable'].includes(key) && dig(item, 'tolerationSeconds') === 300)
  );
}

const isTokenVolume = (item: Json) => /^kube-api-access|-token-[a-z0-9]{5}$/.test(String(dig(item, 'name')));

const podContainers = within({
  image: (field) => field.immutable(false),
  volumeMounts: (field) => field.ignoreEntries(isTokenVolume),
  resources: within({requests: (field) => field.serverFills(({limits}) => limits)}),
});

/** The items of `all` that `others` lacks. */
const missingFrom = (others: Json | undefined, all: Json | undefined, ignoring: string[] = []) =>
  arrayOf(all).filter(
    (item) =>
      !arrayOf(others).some((other) => sameContent(omit(objectOf(other), ignoring), omit(objectOf(item), ignoring))),
  );

/** Whether a pod with these tolerations is spared admission's own for a failing node, by a wider one. */
const sparesAdmitted = (tolerations: Json | undefined) =>
  arrayOf(tolerations).some((item) => {
    const [key, effect] = [dig(item, 'key'), dig(item, 'effect')];
    return key
      ? /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(String(key)) && !effect
      : !effect || effect === 'NoExecute';
  });

const isGated = (pod: JsonObject) => arrayOf(dig(pod, 'spec', 'schedulingGates')).length > 0;

/** Admission gives every pod a token volume and tolerations for a failing node. */
const spec = amend(podSpec, {
  containers: podContainers,
  initContainers: podContainers,
  volumes: (field) => field.ignoreEntries(isTokenVolume),
  // Admission copies it from the pod's class.
  preemptionPolicy: (field) => field.serverDefault().omitFromGeneratedConfig(),
  serviceAccountName: (field) => field.serverFills('default'),
  tolerations: (field) =>
    field.ignoreEntries(isAdmittedToleration).immutable({
      when: 'when one is removed or changed, or takes the place of those that the cluster added',
      test({before, after}) {
        if (containsUnknown(after)) return true;
        // Admission's cannot be removed from a pod, and would go on counting.
        if (sparesAdmitted(after) && !sparesAdmitted(before)) return 'ineffective';
        return !missingFrom(after, before, ['tolerationSeconds']).every(isAdmittedToleration);
      },
    }),
  schedulingGates: (field) =>
    field.immutable({
      when: 'when one is added',
      test: ({after, live}) => containsUnknown(after) || missingFrom(live, after).length > 0,
    }),
  nodeSelector: (field) =>
    field.immutable({
      when: 'unless it only gains labels while a scheduling gate holds the pod',
      test: ({before, after, object}) => !isGated(object.live) || !includes(after, before),
    }),
  affinity: within({
    nodeAffinity: (field) =>
      field.immutable({
        when: 'unless it only narrows the choice while a scheduling gate holds the pod',
        test: ({live, object}) => !isGated(object.live) || (live !== undefined && 'unsure'),
      }),
  }),
  nodeName: (field) => field.keepLiveWhenUnset().omitFromGeneratedConfig(),
  activeDeadlineSeconds: (field) =>
    field.immutable({
      when: 'when it is raised or removed',
      test: ({after, live}) => live !== undefined && !(Number(after) <= Number(live)),
    }),
});

export default resource<V1Pod>({
  doc: 'A Pod: containers that run together on one node. Nothing replaces it if it fails; a Deployment or Job does that.',
  api: namespaced('v1', 'Pod', 'pods'),
  ...workloadState,
  ...podRules,
  fields: {
    metadata: podMetadata(namespacedMetadata()),
    spec: block('What the pod runs, and where.', spec).required().immutable(),
  },
  extra: {
    targetState: list(
      'Phases that end the wait for a new pod. Defaults to `Running`.',
      choice('Pending', 'Running', 'Succeeded', 'Failed', 'Unknown'),
    ).local(),
  },
  timeouts: {create: 5, delete: 5},
  wait: {
    on: ['create'],
    until: (pod, state) => podInPhase(pod, isBlank(state.target_state) ? undefined : textsOf(state.target_state)),
  },
});
