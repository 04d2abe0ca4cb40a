// Small objects in a scenario's namespace. Each function returns one that takes the object's name.
import type {JsonObject} from '../../provider/support/json.ts';
import type {Scenario} from '../harness/index.ts';

export const objectIn =
  (s: Scenario, apiVersion: string, kind: string, content: JsonObject, metadata: JsonObject = {}) =>
  (name: string): JsonObject => ({apiVersion, kind, metadata: {name, namespace: s.ns, ...metadata}, ...content});

export const configMap = (s: Scenario, data: JsonObject, metadata?: JsonObject) =>
  objectIn(s, 'v1', 'ConfigMap', {data}, metadata);

export const secret = (s: Scenario, content: JsonObject, metadata?: JsonObject) =>
  objectIn(s, 'v1', 'Secret', content, metadata);

/** The class binds at once, and allows expansion. */
const claimSpec = (storage: string, spec: JsonObject = {}): JsonObject => ({
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'standard',
  resources: {requests: {storage}},
  ...spec,
});

export const claim = (s: Scenario, storage: string, spec?: JsonObject, metadata?: JsonObject) =>
  objectIn(s, 'v1', 'PersistentVolumeClaim', {spec: claimSpec(storage, spec)}, metadata);

export const podTemplate = (app: string, spec: JsonObject = {}, image = 'app:1'): JsonObject => ({
  metadata: {labels: {app}},
  spec: {containers: [{name: 'app', image}], ...spec},
});

export const deployment =
  (s: Scenario, spec: JsonObject = {}, metadata?: JsonObject) =>
  (name: string): JsonObject => {
    const whole = {replicas: 0, selector: {matchLabels: {app: 'shop'}}, template: podTemplate('shop'), ...spec};
    return objectIn(s, 'apps/v1', 'Deployment', {spec: whole}, metadata)(name);
  };

export const statefulSet =
  (s: Scenario, storage: string, spec: JsonObject = {}, metadata?: JsonObject) =>
  (name: string): JsonObject => {
    const whole = {
      serviceName: 'store',
      selector: {matchLabels: {app: name}},
      template: podTemplate(name),
      volumeClaimTemplates: [{metadata: {name: 'data'}, spec: claimSpec(storage)}],
      ...spec,
    };
    return objectIn(s, 'apps/v1', 'StatefulSet', {spec: whole}, metadata)(name);
  };

export const namesOf = async (s: Scenario, kind: string): Promise<string[]> =>
  (await s.kube.list(kind)).map(({metadata}) => String(metadata.name)).filter((name) => name !== 'kube-root-ca.crt');
