import type * as k8s from '@kubernetes/client-node';
import {
  amend,
  block,
  clusterWide,
  dig,
  looseShape,
  map,
  oneOf,
  quantities,
  resource,
  set,
  shape,
  string,
  unsupported,
  wrapper,
  type Declared,
} from '../../provider/schema/index.ts';
import {accessModes, ONCE_SET, volumeMode} from '../shared/claim-spec.ts';
import {azureFile, drivers, fsType, glusterfs, readOnly} from '../shared/drivers.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {secretReference} from '../shared/references.ts';
import {nodeSelector} from '../shared/selectors.ts';

const secretFor = (call: string) => secretReference(`A Secret to pass to the driver when it ${call}.`);

const csi = shape<k8s.V1CSIPersistentVolumeSource>({
  driver: string("The driver's name.").required(),
  volumeHandle: string("The driver's id for the volume.").required(),
  volumeAttributes: map('Passed to the driver.'),
  fsType,
  readOnly,
  controllerPublishSecretRef: secretFor('attaches the volume'),
  controllerExpandSecretRef: secretFor('grows the volume').immutable(ONCE_SET),
  nodeStageSecretRef: secretFor('prepares the volume on a node'),
  nodePublishSecretRef: secretFor('mounts the volume'),
  nodeExpandSecretRef: secretFor('grows the file system').bowlineOnly(),
});

const local = shape<k8s.V1LocalVolumeSource>({
  path: string('The directory or device on the node.'),
  fsType: fsType.bowlineOnly(),
});

const sources = {
  ...drivers(secretReference('The Secret with the credentials.')),
  azureFile: block('An Azure Files share.', azureFile),
  csi: block('A volume of a CSI driver.', csi),
  glusterfs: block(
    'A GlusterFS volume.',
    amend(glusterfs, {endpointsNamespace: string('The namespace of the Endpoints object.').bowlineOnly()}),
  ),
  local: block('Storage on one node, which `node_affinity` must name.', local),
} satisfies Partial<Declared<k8s.V1PersistentVolumeSpec>>;

const BINDER = unsupported('The controller fills it in when it binds the claim.');

const claimRef = shape<k8s.V1ObjectReference>({
  name: string("The claim's name.").required(),
  namespace: string("The claim's namespace.").default('default'),
  apiVersion: BINDER,
  fieldPath: BINDER,
  kind: BINDER,
  resourceVersion: BINDER,
  uid: BINDER,
});

const nodeAffinity = shape<k8s.V1VolumeNodeAffinity>({required: nodeSelector('The only nodes that can use it.')});

const spec = shape<Omit<k8s.V1PersistentVolumeSpec, keyof typeof sources>>(
  {
    capacity: quantities('Its size, such as `storage = "10Gi"`.').required(),
    accessModes,
    volumeMode: volumeMode.default('Filesystem').immutable(),
    storageClassName: string('The class that a claim must name to get it.'),
    volumeAttributesClassName: string('The class of its tunable attributes. It can be changed, but not removed.')
      .keepLiveWhenUnset()
      .immutable(false)
      .bowlineOnly(),
    persistentVolumeReclaimPolicy: oneOf(
      'What happens to it when its claim is deleted.',
      'Retain',
      'Delete',
      'Recycle',
    ).default('Retain'),
    mountOptions: set('Options for mounting it.'),
    nodeAffinity: block('Where it can be reached.', nodeAffinity).legacyComputed().immutable(ONCE_SET),
    // Written whole, since a uid left over from another claim would keep the new one from binding.
    claimRef: block('The claim that it is bound to, or kept for.', claimRef)
      .serverDefault()
      .keepLiveWhenUnset()
      .atomic(),
  },
  {extra: {persistentVolumeSource: wrapper('Where the storage is.', looseShape(sources)).required().immutable()}},
);

export default resource<k8s.V1PersistentVolume>({
  doc: 'A PersistentVolume: a piece of storage that a claim can bind.',
  api: clusterWide('v1', 'PersistentVolume', 'persistentvolumes'),
  fields: {
    metadata: clusterMetadata(),
    spec: block('The storage and how it may be used.', spec).unbounded().required(),
  },
  timeouts: {create: 5},
  wait: {on: ['create']},
  builtIn: (object) => dig(object, 'metadata', 'annotations', 'pv.kubernetes.io/provisioned-by') !== undefined,
});
