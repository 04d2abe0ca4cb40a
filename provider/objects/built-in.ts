// What a plan knows of Kubernetes' own kinds without asking a cluster.
import {own, type Json, type JsonObject} from '../support/json.ts';
import {clusterWide, namespaced} from './reference.ts';

const words = (text: string) => text.split(/\s+/);

const BUILT_IN_GROUP =
  /^([^.]*|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

const CLUSTER_WIDE = new Set(
  words(`APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding ClusterTrustBundle
    CustomResourceDefinition DeviceClass FlowSchema IPAddress IngressClass MutatingAdmissionPolicy
    MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace Node PersistentVolume PriorityClass
    PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass ValidatingAdmissionPolicy
    ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment VolumeAttributesClass`),
);

const NAMESPACED = words(`ConfigMap ControllerRevision CronJob CSIStorageCapacity DaemonSet Deployment EndpointSlice
  Endpoints Event HorizontalPodAutoscaler Ingress Job Lease LimitRange NetworkPolicy PersistentVolumeClaim Pod
  PodDisruptionBudget PodTemplate ReplicaSet ReplicationController ResourceClaim ResourceClaimTemplate ResourceQuota Role
  RoleBinding Secret Service ServiceAccount StatefulSet`);

const KINDS_BY_LOWER_CASE = new Map([...CLUSTER_WIDE, ...NAMESPACED].map((kind) => [kind.toLowerCase(), kind]));

/** The top-level fields of the kinds that have no `spec`. */
const SECTIONS: Readonly<Record<string, string>> = {
  ClusterRole: 'aggregationRule rules',
  ClusterRoleBinding: 'roleRef subjects',
  ConfigMap: 'binaryData data immutable',
  EndpointSlice: 'addressType endpoints ports',
  Endpoints: 'subsets',
  MutatingWebhookConfiguration: 'webhooks',
  PriorityClass: 'description globalDefault preemptionPolicy value',
  Role: 'rules',
  RoleBinding: 'roleRef subjects',
  RuntimeClass: 'handler overhead scheduling',
  Secret: 'data immutable stringData type',
  ServiceAccount: 'automountServiceAccountToken imagePullSecrets secrets',
  StorageClass:
    'allowVolumeExpansion allowedTopologies mountOptions parameters provisioner reclaimPolicy volumeBindingMode',
  ValidatingWebhookConfiguration: 'webhooks',
};

export const CLAIMS = namespaced('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
export const CONFIG_MAPS = namespaced('v1', 'ConfigMap', 'configmaps');
export const DEFINITIONS = clusterWide(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
);
export const EVENTS = namespaced('v1', 'Event', 'events');
export const NAMESPACES = clusterWide('v1', 'Namespace', 'namespaces');
export const NODES = clusterWide('v1', 'Node', 'nodes');
export const PODS = namespaced('v1', 'Pod', 'pods');
export const SECRETS = namespaced('v1', 'Secret', 'secrets');
export const SERVICE_ACCOUNTS = namespaced('v1', 'ServiceAccount', 'serviceaccounts');
export const STORAGE_CLASSES = clusterWide('storage.k8s.io/v1', 'StorageClass', 'storageclasses');

export const groupOf = ({apiVersion}: JsonObject): string => /^(.*)\//.exec(String(apiVersion))?.[1] ?? '';

/** Whether Kubernetes itself serves this group and version. */
export const isBuiltInApi = (apiVersion: Json | undefined): boolean =>
  BUILT_IN_GROUP.test(groupOf({apiVersion})) && /^(.*\/)?v\d/.test(String(apiVersion));

/** The kind's name, unless it is a custom one, which may share its name with one of these. */
export const builtInKind = (object: JsonObject): string => (isBuiltInApi(object.apiVersion) ? String(object.kind) : '');

/** The right spelling of a built-in kind that is in the wrong case, which no cluster will ever serve. */
export function respeltKind(object: JsonObject): string | undefined {
  const kind = KINDS_BY_LOWER_CASE.get(builtInKind(object).toLowerCase());
  return kind === object.kind ? undefined : kind;
}

export const isClusterWide = (object: JsonObject): boolean => CLUSTER_WIDE.has(builtInKind(object));

export const sectionsOf = (object: JsonObject): string[] => words(own(SECTIONS, builtInKind(object)) ?? 'spec');

export const isSecret = (object: JsonObject): boolean => builtInKind(object) === 'Secret';

export const isDefinition = (object: JsonObject): boolean => builtInKind(object) === DEFINITIONS.kind;
