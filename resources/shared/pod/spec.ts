import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  int,
  labels,
  list,
  oneOf,
  rules,
  shape,
  string,
  unsupported,
} from '../../../provider/schema/index.ts';
import {container, resourceRequirements} from './container.ts';
import {checkContainers} from './init-containers.ts';
import {affinity, spreadConstraint, toleration} from './scheduling.ts';
import {podSecurity} from './security.ts';
import {volume} from './volume.ts';

const dnsOption = shape<k8s.V1PodDNSConfigOption>({
  name: string("The option's name.").required(),
  value: string('Its value.').default('').equalsUnset('').sendsZero(),
});

const dnsConfig = shape<k8s.V1PodDNSConfig>({
  nameservers: list('Addresses of further name servers.'),
  searches: list('Further search domains.'),
  options: blocks('Resolver options.', dnsOption, 'name').named('option'),
});

const hostAlias = shape<k8s.V1HostAlias>({
  ip: string('An address.').required(),
  hostnames: list('Its names.').required(),
});

const resourceClaim = shape<k8s.V1PodResourceClaim>(
  {
    name: string('What containers call the claim.', rules.dnsLabel).required(),
    resourceClaimName: string('An existing ResourceClaim.'),
    resourceClaimTemplateName: string('A template from which one is made for the pod.'),
  },
  {union: ['resourceClaimName', 'resourceClaimTemplateName']},
);

const named = (doc: string) => shape<k8s.V1LocalObjectReference>({name: string(doc).required()});

const readinessGate = shape<k8s.V1PodReadinessGate>({conditionType: string('The type of the condition.').required()});

const schedulingGroup = shape<k8s.V1PodSchedulingGroup>({
  podGroupName: string('The PodGroup.', rules.dnsSubdomain).required(),
});

const FROM_CLASS = unsupported('Admission copies it from the class that the pod names.');

export const podSpec = shape<k8s.V1PodSpec>(
  {
    containers: blocks('The containers of the pod.', container, 'name')
      .named('container')
      .foreignAdditions('show-unless-admission'),
    initContainers: blocks('Containers that run one after another before the others start.', container, 'name')
      .named('init_container')
      .foreignAdditions('show-unless-admission'),
    volumes: blocks('Storage that the containers can mount.', volume, 'name')
      .named('volume')
      .foreignAdditions('show-unless-admission'),
    resources: block('CPU and memory of the pod as a whole.', resourceRequirements).emptyIsAbsent().bowlineOnly(),
    resourceClaims: blocks('Devices that the containers can use.', resourceClaim, 'name').bowlineOnly(),
    imagePullSecrets: blocks(
      'Secrets with registry credentials.',
      named("The Secret's name."),
      'name',
    ).legacyComputed(),

    restartPolicy: oneOf('When a container that ended is started again.', 'Always', 'OnFailure', 'Never').default(
      'Always',
    ),
    activeDeadlineSeconds: int('Seconds after which the pod is ended as failed.', rules.positive),
    terminationGracePeriodSeconds: int('Seconds between the request to stop and the kill.', rules.nonNegative).default(
      30,
    ),
    readinessGates: blocks('Further conditions for the pod to be ready.', readinessGate, 'conditionType')
      .named('readiness_gate')
      .legacyComputed(),

    serviceAccountName: string('The account that the pod acts as.', rules.dnsSubdomain)
      .legacyComputed()
      .aliasedAs('serviceAccount')
      .foreignAdditions('show-unless-admission'),
    automountServiceAccountToken: bool("Mounts that account's token.")
      .default(true)
      .serverFills(null)
      .foreignAdditions('show-unless-admission'),
    securityContext: block('Privileges of all containers.', podSecurity)
      .emptyIsAbsent()
      .foreignAdditions('show-unless-admission'),
    hostIPC: bool("Shares the node's IPC namespace.").default(false).foreignAdditions('show-unless-admission'),
    hostNetwork: bool("Uses the node's network.").default(false).foreignAdditions('show-unless-admission'),
    hostPID: bool("Sees the node's processes.").default(false).foreignAdditions('show-unless-admission'),
    hostUsers: bool("Uses the node's user ids. `false` gives the pod a user namespace.")
      .sendsZero()
      .foreignAdditions('show-unless-admission')
      .bowlineOnly(),
    shareProcessNamespace: bool("Lets the containers see each other's processes.")
      .default(false)
      .equalsUnset(false)
      .foreignAdditions('show-unless-admission'),

    hostname: string("The pod's host name.", rules.dnsLabel).legacyComputed(),
    hostnameOverride: string('The host name that the pod itself sees, whatever DNS says.').bowlineOnly(),
    subdomain: string('The headless Service under which the pod has a DNS name.', rules.dnsLabel),
    setHostnameAsFQDN: bool('Uses that full name as the host name.').bowlineOnly(),
    hostAliases: blocks('Entries for /etc/hosts.', hostAlias, 'ip'),
    dnsPolicy: oneOf('Where names are resolved.', 'ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None').default(
      'ClusterFirst',
    ),
    dnsConfig: block('Additions to the resolver settings.', dnsConfig).emptyIsAbsent(),
    enableServiceLinks: bool("Gives containers a variable for each of the namespace's Services.")
      .default(true)
      .equalsUnset(true),

    nodeName: string('The node to run on, bypassing the scheduler.').legacyComputed(),
    nodeSelector: labels('Labels that the node must have.'),
    affinity: block('Finer rules for where the pod runs.', affinity).emptyIsAbsent(),
    tolerations: blocks('Taints that do not keep the pod away.', toleration, 'key', 'effect').named('toleration'),
    topologySpreadConstraints: blocks(
      'Spreads like pods over zones or nodes.',
      spreadConstraint,
      'topologyKey',
      'whenUnsatisfiable',
    ).named('topology_spread_constraint'),
    schedulerName: string('The scheduler that places the pod.').serverDefault('default-scheduler'),
    schedulingGates: blocks(
      'Holds the pod back until each is removed.',
      named("The gate's name."),
      'name',
    ).bowlineOnly(),
    schedulingGroup: block(
      'The group with which the pod is placed. Behind a feature gate of Kubernetes 1.36.',
      schedulingGroup,
    ).bowlineOnly(),
    priorityClassName: string("The pod's PriorityClass."),
    preemptionPolicy: oneOf(
      "Whether it may evict pods of a lower priority. It must agree with the pod's class.",
      'PreemptLowerPriority',
      'Never',
    ).bowlineOnly(),
    runtimeClassName: string("The pod's RuntimeClass."),
    os: block(
      'The operating system that the pod needs.',
      shape<k8s.V1PodOS>({name: oneOf('Its name.', 'linux', 'windows').required()}),
    ),

    serviceAccount: unsupported('The older name of serviceAccountName.'),
    ephemeralContainers: unsupported('They are added through a subresource, for debugging.'),
    overhead: FROM_CLASS,

    priority: FROM_CLASS,
  },
  {check: checkContainers},
);
