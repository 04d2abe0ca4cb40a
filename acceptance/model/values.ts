// Values that the server mostly accepts, by a field's API name.
// None makes a webhook or a policy match a built-in kind, or names an account or a class that is missing.
import {ADDRESSES, NODE_PORTS, SERVICE_RANGE} from './placeholders.ts';
import type {Field, Primitive} from './subject.ts';

const schema = (type: string) => JSON.stringify({type: 'object', properties: {spec: {type}}});

/** A row's names may start with that of the block around the field. */
const ROWS: [names: string, ...values: Primitive[]][] = [
  ['apiGroup apiGroups group', 'example.com', 'example.org'],
  ['roleRef.apiGroup subjects.apiGroup', 'rbac.authorization.k8s.io'],
  ['apiVersion apiVersions admissionReviewVersions conversionReviewVersions version versions.name', 'v1', 'v1beta1'],
  ['fieldRef.apiVersion', 'v1'],
  ['kind listKind', 'Probe', 'Other'],
  ['roleRef.kind', 'Role', 'ClusterRole'],
  ['subjects.kind', 'User', 'Group'],
  ['verbs', 'get', 'watch'],
  ['finalizers', 'example.com/one', 'example.com/two'],
  ['driver driverName provisioner', 'one.example.com', 'two.example.com'],
  ['signerName managedBy controller loadBalancerClass', 'example.com/one', 'example.com/two'],
  ['extendedResourceName matchAttribute distinctAttribute', 'example.com/one', 'example.com/two'],
  ['webhooks.name host hosts externalName', 'one.example.com', 'two.example.com'],
  ['path mountPath devicePath workingDir terminationMessagePath nonResourceURLs', '/probe', '/other'],
  ['items.path serviceAccountToken.path clusterTrustBundle.path', 'probe', 'other'],
  ['ip hostIP addresses nameservers externalIPs loadBalancerIP', '192.0.2.1', '192.0.2.2'],
  ['cidr loadBalancerSourceRanges', '192.0.2.0/24', '192.0.0.0/16'],
  ['except', '192.0.2.0/28', '192.0.2.16/28'],
  ['cidrs', SERVICE_RANGE, 'fd00:97::/112', 'fd00:98::/112'],
  ['clusterIP clusterIPs', ...ADDRESSES, 'None'],
  ['nodePort', ...NODE_PORTS.slice(0, 2)],
  ['healthCheckNodePort', ...NODE_PORTS.slice(1)],
  ['trafficDistribution', 'PreferClose'],
  ['schedule', '1 2 * * *', '@daily'],
  ['timeZone', 'Etc/UTC', 'Asia/Tokyo'],
  ['fieldPath', 'metadata.name', 'metadata.namespace'],
  ['resourceFieldRef.resource', 'limits.memory', 'requests.memory'],
  ['divisor', '1', '1Mi'],
  ['medium', 'Memory'],
  ['mode defaultMode', '0600', '0644'],
  ['requests limits capacity hard podFixed min max default defaultRequest sizeLimit', '1Gi', '20Gi', '15Gi', '1024Mi'],
  ['maxLimitRequestRatio averageValue target.value tolerance', '2', '2500m'],
  ['maxSurge maxUnavailable minAvailable', '1', '2', '25%'],
  ['ports.port httpGet.port tcpSocket.port targetPort', '80', '8080', 80, 8080],
  ['replicas', '0', '2', 0, 2],
  ['completions parallelism successThreshold', 1, 2, 3],
  ['expirationSeconds maxExpirationSeconds progressDeadlineSeconds', 3600, 7200],
  ['nodeAllocatableUpdatePeriodSeconds', 30, 60],
  ['succeededIndexes', '0', '0-1'],
  ['onPodConditions.status', 'True', 'False'],
  ['expression', 'true', '1 < 2'],
  ['messageExpression valueExpression', "'probe'", "'other'"],
  ['url', 'https://one.example.com/review', 'https://two.example.com/review'],
  ['openAPIV3Schema', schema('object'), schema('string')],
  ['specReplicasPath jsonPath', '.spec.depth', '.spec.size'],
  ['statusReplicasPath labelSelectorPath', '.status.depth', '.status.size'],
  ['format', 'int32', 'date'],
  ['opaque.parameters', '{"a":1}', '{"a":2}'],
  ['iqn initiatorName', 'iqn.2001-04.com.example:one', 'iqn.2001-04.com.example:two'],
  ['registry monitors targetPortal portals', 'one.example.com:3260', 'two.example.com:3260'],
  ['diskURI', 'https://one.example.com/disk', 'https://two.example.com/disk'],
  ['cachingMode', 'None', 'ReadWrite'],
  ['azureDisk.kind', 'Shared', 'Dedicated'],
  ['acquireTime renewTime', '2030-01-31T12:00:00Z', '2031-01-31T12:00:00Z'],
  ['binaryData caBundle', 'cHJvYmU=', '/w=='],
  ['secret_v1.type', 'Opaque', 'example.com/token'],
  // A default class would change every pod on the server.
  ['globalDefault', false],
];

const BY_NAME = new Map(ROWS.flatMap(([names, ...values]) => names.split(' ').map((name) => [name, values] as const)));
const BY_TYPE = {
  string: [
    ['probe', 'other'],
    ['7', '9', '0'],
  ],
  number: [
    [7, 9, 0],
    [700, 900],
  ],
  bool: [[true, false]],
};

export function valuesFor(field: Field, parent: string): Primitive[] {
  const {type = 'string', api, choices} = field;
  const fits = (value: Primitive) => (typeof value).startsWith(type) && field.accepts(value);
  const pools = [choices, BY_NAME.get(`${parent}.${api}`), BY_NAME.get(api), ...BY_TYPE[type]];
  return pools.map((pool) => [...(pool ?? [])].filter(fits)).find((pool) => pool.length) ?? [];
}

export function keysFor(field: Field, parent: string, subject: string): string[] {
  if (field.api === 'binaryData') return ['bytes', 'more-bytes'];
  if (!valuesFor(field, parent).some((value) => value === '1Gi' || value === '2500m')) return ['probe', 'other'];
  return subject.startsWith('persistent_volume') ? ['storage'] : ['memory', 'ephemeral-storage'];
}
