import type {
  CoreV1ResourceClaim,
  V1Container,
  V1ContainerPort,
  V1ContainerResizePolicy,
  V1ContainerRestartRule,
  V1ContainerRestartRuleOnExitCodes,
  V1ResourceRequirements,
  V1VolumeDevice,
  V1VolumeMount,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  int,
  list,
  oneOf,
  quantities,
  rules,
  scalars,
  shape,
  string,
  UNKNOWN,
  type Json,
} from '../../../provider/schema/index.ts';
import {envFrom, envVar} from './env.ts';
import {lifecycle, probe} from './probe.ts';
import {containerSecurity} from './security.ts';

export const protocol = oneOf('The transport protocol.', 'TCP', 'UDP', 'SCTP').default('TCP');

const port = shape<V1ContainerPort>({
  containerPort: int('The port on which the container listens.', rules.portNumber).required(),
  name: string('A name by which Services and probes can refer to it.', rules.portNumberOrName),
  protocol,
  hostIP: string("The node's address on which to publish it."),
  hostPort: int("The node's port on which to publish it.", rules.portNumber),
});

const claim = shape<CoreV1ResourceClaim>({
  name: string("One of the pod's resource claims.").required(),
  request: string('One request of that claim, if not all.'),
});

export const resourceRequirements = shape<V1ResourceRequirements>({
  requests: quantities('What is reserved, such as `cpu = "250m"`.').legacyComputed(),
  limits: quantities('The most that may be used.').legacyComputed(),
  claims: blocks('Devices to use.', claim, 'name', 'request').bowlineOnly(),
});

const volumeMount = shape<V1VolumeMount>({
  name: string("One of the pod's volumes.").required(),
  mountPath: string('Where it appears in the container.').required(),
  subPath: string('A path in the volume to mount instead of its root.'),
  subPathExpr: string('The same, with `$(NAME)` standing for a variable.'),
  readOnly: bool('Forbids writing.').default(false),
  recursiveReadOnly: oneOf(
    'Whether that holds for mounts below it too.',
    'Disabled',
    'IfPossible',
    'Enabled',
  ).bowlineOnly(),
  mountPropagation: oneOf(
    'Which way later mounts are shared with the node.',
    'None',
    'HostToContainer',
    'Bidirectional',
  )
    .default('None')
    .equalsUnset('None'),
});

const volumeDevice = shape<V1VolumeDevice>({
  name: string("One of the pod's claim volumes.").required(),
  devicePath: string('Where the device appears in the container.').required(),
});

const resizePolicy = shape<V1ContainerResizePolicy>({
  resourceName: oneOf('The resource that is resized.', 'cpu', 'memory').required(),
  restartPolicy: oneOf('Whether that restarts the container.', 'NotRequired', 'RestartContainer').required(),
});

const exitCodes = shape<V1ContainerRestartRuleOnExitCodes>({
  operator: oneOf('Whether the code must be among the values.', 'In', 'NotIn').required(),
  values: list('Exit codes.', scalars.integer),
});

const restartRule = shape<V1ContainerRestartRule>({
  action: string('What to do, such as `Restart`.').required(),
  exitCodes: block('The exits to which it applies.', exitCodes),
});

/** The server's default: an image that may move, with the tag `latest` or with none, is always pulled. */
export function pullPolicyFor(image: Json | undefined): Json {
  if (typeof image !== 'string') return image === UNKNOWN ? image : 'IfNotPresent';
  const [, tag, digest] = /^[^@]*?(?::([\w.-]+))?(@.*)?$/.exec(image) ?? [];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

export const container = shape<V1Container>({
  name: string('Unique among all containers of the pod.', rules.dnsLabel).required(),
  image: string('The image to run.'),
  imagePullPolicy: oneOf('When the node pulls the image.', 'Always', 'IfNotPresent', 'Never').serverDefault(({image}) =>
    pullPolicyFor(image),
  ),
  command: list("Replaces the image's entry point."),
  args: list("Replaces the image's arguments."),
  workingDir: string('The directory to start in.'),
  env: blocks('Environment variables, in order.', envVar, 'name'),
  envFrom: blocks('Objects whose every key becomes a variable.', envFrom),
  ports: blocks('Ports on which the container listens.', port, 'containerPort', 'protocol').named('port'),
  resources: block('CPU, memory and other resources.', resourceRequirements).serverDefault().emptyIsAbsent(),
  resizePolicy: blocks('What a resize in place does.', resizePolicy, 'resourceName').bowlineOnly(),
  volumeMounts: blocks('Volumes to mount.', volumeMount, 'mountPath')
    .named('volume_mount')
    .foreignAdditions('show-unless-admission'),
  volumeDevices: blocks('Volumes to attach as raw devices.', volumeDevice, 'devicePath')
    .named('volume_device')
    .foreignAdditions('show-unless-admission'),
  livenessProbe: block('Restarts the container when it fails.', probe),
  readinessProbe: block('Takes the pod out of Services while it fails.', probe),
  startupProbe: block('Holds the other probes back until it succeeds.', probe),
  lifecycle: block('Hooks around the start and the stop.', lifecycle).emptyIsAbsent(),
  securityContext: block("Privileges, overriding the pod's.", containerSecurity).foreignAdditions(
    'show-unless-admission',
  ),
  restartPolicy: oneOf(
    "Overrides the pod's policy. `Always` makes an init container a sidecar.",
    'Always',
    'OnFailure',
    'Never',
  )
    .legacyComputed()
    .bowlineOnly(),
  restartPolicyRules: blocks('Exceptions to that policy, of which the first match counts.', restartRule).bowlineOnly(),
  stdin: bool('Keeps a standard input open.').default(false),
  stdinOnce: bool('Closes it when the first client detaches.').default(false),
  tty: bool('Allocates a terminal.').default(false),
  terminationMessagePath: string('The file from which the last words of the container are read.').default(
    '/dev/termination-log',
  ),
  terminationMessagePolicy: oneOf(
    'Whether the log stands in when that file is empty.',
    'File',
    'FallbackToLogsOnError',
  ).serverDefault('File'),
});
