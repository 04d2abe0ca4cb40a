import type {V1ResourceRequirements} from '@kubernetes/client-node';
import {parseQuantity} from '../quantity.ts';

const storage = 'ephemeral-storage';
const mebibyte = 2 ** 20;
const gibibyte = 2 ** 30;

export const profiles = {
  workload: {defaults: {cpu: '500m', memory: '2Gi', [storage]: '1Gi'}, minimum: {cpu: '50m', memory: '52Mi'}},
  daemonSet: {defaults: {cpu: '50m', memory: '100Mi', [storage]: '100Mi'}, minimum: {cpu: '1m', memory: '2Mi'}},
};
export type Profile = (typeof profiles)[keyof typeof profiles];

const gibibytesPerCore = {least: 1, most: 6.5};

/** Rounds up, but not on account of floating-point noise. */
const ceiling = (value: number) => Math.ceil(value - 1e-6);

/** A container's resources as Autopilot would store them. Applying it twice changes nothing more. */
export function adjustResources(given: V1ResourceRequirements | undefined, profile: Profile): V1ResourceRequirements {
  const limits = {...given?.limits};
  const requests = {...profile.defaults, ...limits, ...given?.requests};
  const raise = (name: 'cpu' | 'memory', floor: string) => {
    if (parseQuantity(requests[name]) < parseQuantity(floor)) requests[name] = floor;
    const limit = limits[name];
    if (limit && parseQuantity(limit) < parseQuantity(requests[name])) limits[name] = requests[name];
  };
  raise('cpu', profile.minimum.cpu);
  raise('memory', profile.minimum.memory);
  if (profile === profiles.workload) {
    raise('cpu', `${ceiling((parseQuantity(requests.memory) / gibibyte / gibibytesPerCore.most) * 1000)}m`);
    raise('memory', `${ceiling((parseQuantity(requests.cpu) * gibibytesPerCore.least * gibibyte) / mebibyte)}Mi`);
  }
  return {...given, requests, limits: {...limits, [storage]: requests[storage]}};
}
