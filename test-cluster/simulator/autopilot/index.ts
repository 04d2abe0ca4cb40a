import {isDeepStrictEqual} from 'node:util';
import type {V1Container, V1PodSpec} from '@kubernetes/client-node';
import {annotate, type AdmissionRequest, type Verdict} from '../admission.ts';
import {violationsOf} from './constraints.ts';
import {adjustResources, profiles, type Profile} from './resources.ts';

const adjustmentAnnotation = 'autopilot.gke.io/resource-adjustment';
const architectureToleration = {key: 'kubernetes.io/arch', operator: 'Equal', value: 'amd64', effect: 'NoSchedule'};

const podSpecPaths: Record<string, string[]> = {
  Pod: ['spec'],
  CronJob: ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
};

function adjustContainer(container: V1Container, profile: Profile): V1Container {
  const capabilities = container.securityContext?.capabilities;
  const {add = [], drop = []} = capabilities ?? {};
  const settled = [...add, ...drop].includes('NET_RAW') || drop.includes('ALL');
  return {
    ...container,
    resources: adjustResources(container.resources, profile),
    securityContext: {
      ...container.securityContext,
      capabilities: settled ? capabilities : {...capabilities, drop: [...drop, 'NET_RAW']},
    },
  };
}

function adjustPod(spec: V1PodSpec, profile: Profile): V1PodSpec {
  const {tolerations = []} = spec;
  const tolerated = tolerations.some(({key}) => key === architectureToleration.key);
  return {
    ...spec,
    initContainers: spec.initContainers?.map((container) => adjustContainer(container, profile)),
    containers: (spec.containers ?? []).map((container) => adjustContainer(container, profile)),
    securityContext: {seccompProfile: {type: 'RuntimeDefault'}, ...spec.securityContext},
    tolerations: tolerated ? tolerations : [...tolerations, architectureToleration],
  };
}

function resourcesOf({initContainers, containers = []}: V1PodSpec) {
  const summary = ({name, resources}: V1Container) => ({
    limits: resources?.limits,
    requests: resources?.requests,
    name,
  });
  return {initContainers: initContainers?.map(summary), containers: containers.map(summary)};
}

/** What Autopilot's admission makes of a pod or a workload. */
export function admitToAutopilot({kind: {kind}, object, oldObject}: AdmissionRequest): Verdict {
  const owner = object.metadata?.ownerReferences?.find((reference) => reference.controller);
  // A Deployment whose ReplicaSet differed from its template would make new ones without end.
  if ((owner && kind !== 'Pod') || object.metadata?.deletionTimestamp) return {patch: []};
  const path = podSpecPaths[kind] ?? ['spec', 'template', 'spec'];
  const given = path.reduce<unknown>((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], object);
  if (!given) return {patch: []};

  const spec = given as V1PodSpec;
  const adjusted = adjustPod(spec, [kind, owner?.kind].includes('DaemonSet') ? profiles.daemonSet : profiles.workload);
  const violations = violationsOf(adjusted);
  if (violations.length > 0) return {refusal: `Autopilot refuses this ${kind}: ${violations.join('; ')}`};

  const [input, output] = [resourcesOf(spec), resourcesOf(adjusted)];
  const modified = !isDeepStrictEqual(input, output);
  const earlier = modified ? undefined : oldObject?.metadata?.annotations?.[adjustmentAnnotation];
  return {
    patch: [
      {op: 'replace', path: `/${path.join('/')}`, value: adjusted},
      annotate(object, {
        [adjustmentAnnotation]: earlier ?? JSON.stringify({input, output, modified}),
        'autopilot.gke.io/warden-version': '33.33.21-gke.1',
      }),
    ],
    warnings: modified ? [`Autopilot adjusted the resources of this ${kind} to meet its requirements.`] : undefined,
  };
}
