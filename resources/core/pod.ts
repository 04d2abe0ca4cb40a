import type {V1Pod} from '@kubernetes/client-node';
import {
  amend,
  block,
  choice,
  dig,
  list,
  namespaced,
  resource,
  textsOf,
  within,
  type Json,
  type JsonObject,
  type Readiness,
  type State,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podSpec} from '../shared/pod/spec.ts';
import {podMetadata, podRules, workloadState} from '../shared/pod/template.ts';
import {hopeless, inPhase} from '../../provider/objects/readiness.ts';

/** As admission writes them. One that a person wrote for a failing node has another time. */
function isAdmittedToleration(item: Json): boolean {
  const key = String(dig(item, 'key')).replace('node.kubernetes.io/', '/');
  return (
    key === '/memory-pressure' ||
    (['/not-ready', '/unreachable'].includes(key) && dig(item, 'tolerationSeconds') === 300)
  );
}

const isTokenVolume = (item: Json) => /^kube-api-access|-token-[a-z0-9]{5}$/.test(String(dig(item, 'name')));
const withoutTokenMount = within({volumeMounts: (field) => field.hiding(isTokenVolume)});

/** Admission gives every pod a token volume and tolerations for a failing node. */
const spec = amend(podSpec, {
  containers: withoutTokenMount,
  initContainers: withoutTokenMount,
  volumes: (field) => field.hiding(isTokenVolume),
  tolerations: (field) => field.hiding(isAdmittedToleration),
  nodeName: (field) => field.allocated().incidental(),
  activeDeadlineSeconds: (field) =>
    field.immutableWhen(
      'when it is raised or removed',
      ({before, after}) => before !== undefined && !(Number(after) <= Number(before)),
    ),
});

function inTargetPhase(object: JsonObject, state: State): Readiness {
  const targets = textsOf(state.target_state);
  const readiness = inPhase(object, ...(targets.length ? targets : ['Running']));
  const phase = dig(object, 'status', 'phase');
  // A pod that has run to its end was Running on the way, however briefly.
  if (phase === 'Succeeded' && (!targets.length || targets.includes('Running'))) return {ready: true};
  return !readiness.ready && (phase === 'Failed' || phase === 'Succeeded')
    ? hopeless(`It ended: ${readiness.reason}`)
    : readiness;
}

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
  wait: {on: ['create'], until: inTargetPhase},
});
