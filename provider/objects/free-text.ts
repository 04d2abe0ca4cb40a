// Which strings of an object can hold anything, and so a secret. What is not listed here can.
import type {JsonObject} from '../support/json.ts';
import {builtInKind} from './built-in.ts';

const words = (text: string) => new Set(text.split(/\s+/));

/** Their keys are the user's, so a key that is spelled like a field below says nothing of its value. */
const OPEN_MAPS = words(
  'annotations auditAnnotations binaryData data extra options parameters stringData userAnnotations volumeAttributes',
);

/** Maps of labels or of quantities. */
const PLAIN_MAPS = words(`labels matchLabels nodeSelector selector
  capacity default defaultRequest hard limits max maxLimitRequestRatio min podFixed requests`);

const NAMES = `addressType apiGroup apiVersion claimName clusterTrustBundleName container containerName controller
  deviceClassName driver driverName externalName fieldPath fsType generateName gmsaCredentialSpecName group handler
  hostname image ingressClassName key kind loadBalancerClass localhostProfile name namespace nodeName policyName
  priorityClassName provisioner resource resourceClaimName resourceClaimTemplateName resourceName runAsUserName
  runtimeClassName schedulerName scopeName secretName serviceAccount serviceAccountName serviceName signerName
  storageClassName subdomain targetContainerName topologyKey version volumeAttributesClassName volumeName zone
  finalizers matchLabelKeys mismatchLabelKeys`;

const ENUMS = `appProtocol completionMode concurrencyPolicy conditionType dnsPolicy effect externalTrafficPolicy
  failurePolicy fsGroupChangePolicy fsGroupPolicy imagePullPolicy internalTrafficPolicy ipFamilyPolicy matchPolicy medium
  mountPropagation nodeAffinityPolicy nodeTaintsPolicy operator parameterNotFoundAction pathType
  persistentVolumeReclaimPolicy podManagementPolicy podReplacementPolicy preemptionPolicy procMount protocol pullPolicy
  reclaimPolicy recursiveReadOnly reinvocationPolicy restartPolicy scheme scope seLinuxChangePolicy selectPolicy
  sessionAffinity sideEffects stopSignal supplementalGroupsPolicy terminationMessagePolicy trafficDistribution type
  unhealthyPodEvictionPolicy volumeBindingMode volumeMode whenDeleted whenScaled whenUnsatisfiable
  accessModes admissionReviewVersions ipFamilies policyTypes scopes validationActions volumeLifecycleModes`;

const AMOUNTS = `averageValue divisor maxSurge maxUnavailable minAvailable port schedule sizeLimit targetPort timeZone`;
const ADDRESSES = `cidr cidrs clusterIP clusterIPs except externalIPs hostIP hostnames ip loadBalancerIP
  loadBalancerSourceRanges nameservers`;
const MOUNTS = `devicePath mountPath subPath terminationMessagePath workingDir`;
const RULES = `apiGroups apiVersions namespaces nonResourceURLs operations resourceNames resources verbs`;

const PLAIN_FIELDS = words([NAMES, ENUMS, AMOUNTS, ADDRESSES, MOUNTS, RULES].join(' '));

/** Fields that are plain in these places only: a variable has a `value` too, and a probe's `path` may have a query. */
const PLAIN_PLACES = words(`capabilities.add capabilities.drop endpoints.addresses hostPath.path image.reference
  items.path local.path matchExpressions.values matchFields.values matchLabelExpressions.values paths.path rules.action
  rules.host seLinuxOptions.level seLinuxOptions.role seLinuxOptions.user service.path serviceAccountToken.path
  taints.value target.value tls.hosts tolerations.value`);

const IDENTITY = /^(apiVersion|kind|metadata\.(name|generateName|namespace))$/;

/** Whether the string at this path, with list items by index, is other than a name, an enum, a quantity or the like. */
export function isFreeText(object: JsonObject, path: readonly (string | number)[]): boolean {
  const fields = path.filter((step) => typeof step === 'string');
  const [last = '', parent = ''] = fields.toReversed();
  if (fields.length <= 2 && IDENTITY.test(fields.join('.'))) return false;
  if (fields.length === 3 && fields[0] === 'metadata' && parent === 'labels') return false;
  const kind = builtInKind(object);
  if (!kind) return true;
  if (kind === 'CustomResourceDefinition' && fields[0] === 'spec') return false;
  if (fields.slice(0, -1).some((field) => OPEN_MAPS.has(field))) return true;
  return !(PLAIN_MAPS.has(parent) || PLAIN_FIELDS.has(last) || PLAIN_PLACES.has(`${parent}.${last}`));
}
