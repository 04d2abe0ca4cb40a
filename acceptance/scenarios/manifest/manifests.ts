// Builds configurations of manifests from plain objects.
import type {JsonObject} from '../../../provider/support/json.ts';

export const manifest = (name: string, object: JsonObject, more = ''): string =>
  `resource "kubernetes_manifest" "${name}" {\nmanifest = ${JSON.stringify(object)}\n${more}\n}\n`;

export const configMap = (namespace: string, name: string, data: JsonObject): JsonObject => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: {name, namespace},
  data,
});

export const deployment = (namespace: string, container: JsonObject = {}, spec: JsonObject = {}, app = 'web') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {name: 'web', namespace},
  spec: {
    selector: {matchLabels: {app}},
    template: {metadata: {labels: {app}}, spec: {containers: [{name: 'app', image: 'app:1', ...container}]}},
    ...spec,
  },
});

export const importBlock = (name: string, apiVersion: string, kind: string, namespace: string): string =>
  `import {\nto = kubernetes_manifest.${name}\nid = "apiVersion=${apiVersion},kind=${kind},namespace=${namespace},name=${name}"\n}\n`;

/** Defines the kind Queue in a group. */
export const definition = (group: string, spec: JsonObject, scope = 'Namespaced'): JsonObject => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: {name: `queues.${group}`},
  spec: {
    group,
    scope,
    names: {kind: 'Queue', plural: 'queues'},
    versions: [
      {name: 'v1', served: true, storage: true, schema: {openAPIV3Schema: {type: 'object', properties: {spec}}}},
    ],
  },
});
