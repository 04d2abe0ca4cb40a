import type {
  V1AppArmorProfile,
  V1Capabilities,
  V1PodSecurityContext,
  V1SeccompProfile,
  V1SecurityContext,
  V1SELinuxOptions,
  V1Sysctl,
  V1WindowsSecurityContextOptions,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  intAsString,
  list,
  oneOf,
  scalars,
  set,
  shape,
  string,
} from '../../../provider/schema/index.ts';

const profileType = oneOf('Where the profile comes from.', 'RuntimeDefault', 'Localhost', 'Unconfined');
const localhostProfile = string('The profile on the node, for the type `Localhost`.');

const seLinux = shape<V1SELinuxOptions>({
  user: string("The label's user."),
  role: string("The label's role."),
  type: string("The label's type."),
  level: string("The label's level."),
});

const windows = shape<V1WindowsSecurityContextOptions>({
  gmsaCredentialSpec: string('The content of a group managed service account credential.'),
  gmsaCredentialSpecName: string('The name of such a credential.'),
  hostProcess: bool('Runs as a process of the host.').default(false).sendsZero().serverFills(null),
  runAsUserName: string('The Windows user to run as.').named('run_as_username'),
});

/** A container's value overrides the pod's. */
const common = {
  runAsUser: intAsString('The user id to run as.'),
  runAsGroup: intAsString('The group id to run as.'),
  runAsNonRoot: bool('Refuses to start as root.').sendsZero(),
  seLinuxOptions: block('The SELinux label to run with.', seLinux),
  seccompProfile: block(
    'Limits system calls.',
    shape<V1SeccompProfile>({type: profileType.default('Unconfined'), localhostProfile}),
  ),
  appArmorProfile: block(
    'Confines with AppArmor.',
    shape<V1AppArmorProfile>({type: profileType.required(), localhostProfile}),
  ).bowlineOnly(),
  windowsOptions: block('Settings for Windows nodes.', windows),
};

const capabilities = shape<V1Capabilities>({
  add: list('Capabilities to grant.'),
  drop: list('Capabilities to take away.'),
});

export const containerSecurity = shape<V1SecurityContext>({
  ...common,
  windowsOptions: common.windowsOptions.bowlineOnly(),
  allowPrivilegeEscalation: bool('Lets a process gain more privileges than its parent.')
    .default(true)
    .equalsUnset(true),
  privileged: bool('Gives the container the powers of root on the node.').default(false).equalsUnset(false),
  readOnlyRootFilesystem: bool("Makes the container's own files read-only.").default(false).equalsUnset(false),
  capabilities: block('Changes the default set of Linux capabilities.', capabilities).emptyIsAbsent(),
  procMount: oneOf('Whether parts of /proc are masked.', 'Default', 'Unmasked').equalsUnset('Default').bowlineOnly(),
});

const sysctl = shape<V1Sysctl>({
  name: string("The parameter's name.").required(),
  value: string('Its value.').required(),
});

export const podSecurity = shape<V1PodSecurityContext>({
  ...common,
  fsGroup: intAsString('The group that is given ownership of volumes.'),
  fsGroupChangePolicy: oneOf('When ownership of a volume is changed.', 'Always', 'OnRootMismatch'),
  supplementalGroups: set('Further group ids of the first process.', scalars.integer),
  supplementalGroupsPolicy: oneOf(
    "Whether the image's own groups are added to those.",
    'Merge',
    'Strict',
  ).bowlineOnly(),
  seLinuxChangePolicy: oneOf('How volumes get their SELinux label.', 'Recursive', 'MountOption').bowlineOnly(),
  sysctls: blocks('Kernel parameters of the pod.', sysctl, 'name').named('sysctl'),
});
