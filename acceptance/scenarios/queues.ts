// A custom kind of the scenario's own, Queue, and what its operator would do.
import type {KubeObject} from '../../provider/kube/index.ts';
import {objectOf, type JsonObject} from '../../provider/support/json.ts';
import {eventually, type Scenario} from '../harness/index.ts';
import {definition} from './manifest/manifests.ts';
import {objectIn} from './objects.ts';

export const FREE_FORM = {type: 'object', 'x-kubernetes-preserve-unknown-fields': true};

export const queueKind = (s: Scenario, version = 'v1'): string => `${s.ns}.example.com/${version}/Queue`;

export const queue = (s: Scenario, spec: JsonObject, version = 'v1') =>
  objectIn(s, `${s.ns}.example.com/${version}`, 'Queue', {spec});

/** The last of the versions is the stored one. */
export function queueDefinition(s: Scenario, properties: JsonObject, versions = ['v1'], scope?: string): KubeObject {
  const whole = definition(`${s.ns}.example.com`, {}, scope);
  const schema = {type: 'object', properties: {spec: {type: 'object', properties}, status: FREE_FORM}};
  const served = versions.map((name) => ({
    name,
    served: true,
    storage: name === versions.at(-1),
    subresources: {status: {}},
    schema: {openAPIV3Schema: schema},
  }));
  return {...whole, spec: {...objectOf(whole.spec), versions: served}} as JsonObject as KubeObject;
}

export async function installQueues(s: Scenario, ...rest: [JsonObject, string[]?, string?]): Promise<void> {
  const {metadata} = await s.kube.create(queueDefinition(s, ...rest));
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', String(metadata.name)));
  await eventually('the kind', () => s.kube.api(queueKind(s, rest[1]?.at(-1))).catch(() => undefined));
}

/** Writes a queue's status, once it has reached that generation. */
export async function reportStatus(s: Scenario, name: string, generation: number, status: JsonObject): Promise<void> {
  const live = await eventually(`generation ${generation} of ${name}`, async () => {
    const found = await s.kube.find(queueKind(s), name);
    return found?.metadata.generation === generation && found;
  });
  const options = {...s.kube.options, fieldManager: 'operator', subresource: 'status'};
  await s.kube.client.replace(await s.kube.ref(queueKind(s), name), {...live, status}, options);
}
