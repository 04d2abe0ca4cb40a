import type * as k8s from '@kubernetes/client-node';
import {
  amend,
  block,
  isEmptyObject,
  looseShape,
  map,
  oneOf,
  quantity,
  rules,
  shape,
  string,
} from '../../../provider/schema/index.ts';
import {claimSpec} from '../claim-spec.ts';
import {azureFile, drivers, fsType, glusterfs, readOnly} from '../drivers.ts';
import {labelsAndAnnotations} from '../metadata.ts';
import {localReference} from '../references.ts';
import {pullPolicyFor} from './container.ts';
import {configMapVolume, downwardVolume, projectedVolume, secretVolume} from './projections.ts';

const NO_EFFECT = "It has no effect in a pod's volume, only in a PersistentVolume.";
const ignored = string(NO_EFFECT).local().deprecated(NO_EFFECT);

const secretRef = block(
  'The Secret with the credentials.',
  amend(localReference, {namespace: ignored.serverDefault()}),
);

const csi = shape<k8s.V1CSIVolumeSource>({
  driver: string("The driver's name.").required(),
  volumeAttributes: map('Passed to the driver.'),
  nodePublishSecretRef: block('A Secret to pass to the driver.', localReference),
  fsType: fsType.default('').equalsUnset('').sendsZero(),
  readOnly: readOnly.default(false).equalsUnset(false),
});

const emptyDir = shape<k8s.V1EmptyDirVolumeSource>({
  medium: string(
    "`Memory` or `HugePages`; unset for the node's disk.",
    rules.matching(/^(Memory|HugePages(-\w+)?)$/, '"Memory", "HugePages" or "HugePages-SIZE"'),
  ),
  sizeLimit: quantity('The most that it may hold.').equalsUnset('0'),
});

const claimTemplate = shape<k8s.V1PersistentVolumeClaimTemplate>({
  metadata: labelsAndAnnotations,
  spec: block('What the claim asks for.', claimSpec).required(),
});

const gitRepo = shape<k8s.V1GitRepoVolumeSource>({
  repository: string("The repository's address."),
  revision: string('The commit to check out.'),
  directory: string('Where in the volume to put it.', rules.relativePath),
});

const image = shape<k8s.V1ImageVolumeSource>({
  reference: string('The image or artifact.'),
  pullPolicy: oneOf('When the node pulls it.', 'Always', 'IfNotPresent', 'Never').serverDefault(({reference}) =>
    pullPolicyFor(reference),
  ),
});

const claim = shape<k8s.V1PersistentVolumeClaimVolumeSource>({
  claimName: string("The claim's name."),
  readOnly: readOnly.default(false),
});

const sources = {
  ...drivers(secretRef),
  azureFile: block('An Azure Files share.', amend(azureFile, {secretNamespace: ignored})),
  configMap: block('The keys of a ConfigMap, as files.', configMapVolume),
  csi: block('A volume that a CSI driver makes for this pod alone.', csi),
  downwardAPI: block('Facts about the pod, as files.', downwardVolume),
  emptyDir: block('A scratch directory that lives as long as the pod.', emptyDir).serverFills(
    ({name: _name, ...source}) => (isEmptyObject(source) ? {} : undefined),
  ),
  ephemeral: block(
    'A claim that lives as long as the pod.',
    shape<k8s.V1EphemeralVolumeSource>({volumeClaimTemplate: block('The claim to make.', claimTemplate).required()}),
  ),
  gitRepo: block('A clone of a Git repository.', gitRepo),
  glusterfs: block('A GlusterFS volume.', glusterfs),
  image: block('The files of an image, read-only.', image).bowlineOnly(),
  persistentVolumeClaim: block('The volume bound to a claim.', claim),
  projected: block('Files from several objects in one directory.', projectedVolume).unbounded(),
  secret: block('The keys of a Secret, as files.', secretVolume),
};

export const volume = shape<k8s.V1Volume>(
  {name: string('What mounts call the volume.', rules.dnsLabel), ...sources},
  {
    union: Object.keys(sources),
    extra: {
      local: block(NO_EFFECT, looseShape({path: string('A path on the node.')}))
        .local()
        .deprecated(NO_EFFECT),
    },
  },
);
