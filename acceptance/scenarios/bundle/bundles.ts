// Builds bundles from plain objects, and looks at what became of them.
import type {JsonObject} from '../../../provider/support/json.ts';
import type {Scenario} from '../../harness/index.ts';
import {podTemplate} from '../objects.ts';

/** A bundle that reads NAME.json, which this writes. */
export function bundle(s: Scenario, objects: JsonObject[], more = '', name = 'shop'): string {
  s.tf.write(`${name}.json`, objects.map((object) => JSON.stringify(object)).join('\n---\n'));
  return `resource "kubernetes_bundle" "${name}" {\nname = "${name}"\nnamespace = "${s.ns}"\nfiles = ["${name}.json"]\n${more}\n}\n`;
}

export const workload = (name: string, container: JsonObject = {}, spec: JsonObject = {}): JsonObject => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {name},
  spec: {
    replicas: 1,
    selector: {matchLabels: {app: name}},
    template: podTemplate(name, {containers: [{name: 'app', image: 'app:1', ...container}]}),
    ...spec,
  },
});

export const job = (name: string, image: string, spec: JsonObject = {}): JsonObject => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: {name},
  spec: {backoffLimit: 0, template: podTemplate(name, {restartPolicy: 'Never'}, image), ...spec},
});

export const uidOf = async (s: Scenario, kind: string, name: string): Promise<string | undefined> =>
  (await s.kube.find(kind, name))?.metadata.uid;
