import test from 'ava';
import {isFreeText} from './free-text.ts';
import {parsePath} from './path.ts';

const POD = 'spec.template.spec';
const WEB = `${POD}.containers[0]`;

for (const [apiVersion, kind, plain, free] of [
  [
    'apps/v1',
    'Deployment',
    [
      'kind',
      'metadata.name',
      'metadata.labels["example.com/tier"]',
      'spec.selector.matchLabels.app',
      'spec.selector.matchExpressions[0].values[1]',
      'spec.strategy.rollingUpdate.maxSurge',
      'spec.template.metadata.labels.data',
      `${POD}.serviceAccountName`,
      `${POD}.tolerations[0].value`,
      `${POD}.volumes[0].hostPath.path`,
      `${WEB}.image`,
      `${WEB}.env[0].name`,
      `${WEB}.env[0].valueFrom.secretKeyRef.key`,
      `${WEB}.resources.limits["example.com/gpu"]`,
      `${WEB}.securityContext.capabilities.add[0]`,
    ],
    [
      'metadata.annotations.name',
      'spec.template.metadata.annotations.image',
      'spec.newField',
      `${POD}.volumes[0].csi.volumeAttributes.secretName`,
      `${POD}.volumes[0].flexVolume.options.key`,
      `${POD}.volumes[0].gitRepo.repository`,
      `${WEB}.env[0].value`,
      `${WEB}.args[2]`,
      `${WEB}.command[0]`,
      `${WEB}.livenessProbe.exec.command[1]`,
      `${WEB}.livenessProbe.httpGet.path`,
      `${WEB}.livenessProbe.httpGet.httpHeaders[0].value`,
      `${WEB}.lifecycle.preStop.exec.command[0]`,
    ],
  ],
  ['v1', 'ConfigMap', ['metadata.namespace'], ['data.name', 'data["metadata.name"]', 'binaryData.key']],
  ['v1', 'Secret', ['type'], ['data.type', 'stringData.key']],
  ['v1', 'Service', ['spec.selector.app', 'spec.ports[0].targetPort', 'spec.type'], []],
  ['rbac.authorization.k8s.io/v1', 'Role', ['rules[0].verbs[0]', 'rules[0].resources[0]'], []],
  ['rbac.authorization.k8s.io/v1', 'RoleBinding', ['roleRef.name', 'subjects[0].kind'], []],
  ['networking.k8s.io/v1', 'Ingress', ['spec.rules[0].host', 'spec.rules[0].http.paths[0].path'], []],
  ['storage.k8s.io/v1', 'StorageClass', ['provisioner'], ['parameters.type', 'mountOptions[0]']],
  [
    'admissionregistration.k8s.io/v1',
    'MutatingWebhookConfiguration',
    ['webhooks[0].failurePolicy', 'webhooks[0].rules[0].operations[0]'],
    ['webhooks[0].clientConfig.url', 'webhooks[0].clientConfig.caBundle'],
  ],
  ['resource.k8s.io/v1', 'DeviceClass', [], ['spec.config[0].opaque.parameters.login.name']],
  [
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    ['spec.versions[0].schema.openAPIV3Schema.properties.data.description'],
    ['metadata.annotations.note'],
  ],
  [
    'example.com/v1',
    'Deployment',
    ['apiVersion', 'metadata.name', 'metadata.labels.app'],
    ['spec.name', `${WEB}.image`, 'spec.metadata.labels.app', 'metadata.annotations.note'],
  ],
]) {
  test(`the free text of ${apiVersion} ${kind}`, (t) =>
    t.deepEqual(
      [...plain, ...free].filter((path) => isFreeText({apiVersion, kind}, parsePath(path))),
      free,
    ));
}
