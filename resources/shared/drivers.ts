// Storage that both a pod's volume and a PersistentVolume can name. The two differ in how they refer to a Secret.
import type * as k8s from '@kubernetes/client-node';
import {block, bool, int, list, map, oneOf, set, shape, string, type Field} from '../../provider/schema/index.ts';

export const fsType = string('The file system on it, such as `ext4`.');
export const readOnly = bool('Mounts it read-only.');
const partition = int('The partition to mount; unset for the whole disk.');
const volumeID = string("The volume's id at its provider.").required();

export const azureFile = shape<k8s.V1AzureFilePersistentVolumeSource>({
  shareName: string('The share.').required(),
  secretName: string("The Secret with the storage account's name and key.").required(),
  secretNamespace: string("That Secret's namespace."),
  readOnly,
});

export const glusterfs = shape<k8s.V1GlusterfsVolumeSource>({
  endpoints: string('The Endpoints object that lists the servers.').named('endpoints_name').required(),
  path: string('The Gluster volume.').required(),
  readOnly,
});

const azureDisk = shape<k8s.V1AzureDiskVolumeSource>({
  diskName: string("The disk's name.").required(),
  diskURI: string("The disk's address.").named('data_disk_uri').required(),
  cachingMode: string('How the host caches it: `None`, `ReadOnly` or `ReadWrite`.').required().serverFills('ReadWrite'),
  kind: string('`Shared`, `Dedicated` or `Managed`.').serverDefault('Shared'),
  fsType: fsType.equalsUnset('ext4'),
  readOnly: readOnly.default(false).equalsUnset(false),
});

const fc = shape<k8s.V1FCVolumeSource>({
  targetWWNs: set('The world wide names of the targets.').named('target_ww_ns'),
  lun: int('The logical unit on them.').sendsZero(),
  wwids: list('World wide identifiers of the volume, instead of targets and a unit.').bowlineOnly(),
  fsType,
  readOnly,
});

const hostPath = shape<k8s.V1HostPathVolumeSource>({
  path: string('The path on the node.'),
  type: oneOf(
    'What must be there.',
    'Directory',
    'DirectoryOrCreate',
    'File',
    'FileOrCreate',
    'Socket',
    'CharDevice',
    'BlockDevice',
  ),
});

const quobyte = shape<k8s.V1QuobyteVolumeSource>({
  registry: string('Registry addresses, separated by commas.').required(),
  volume: string("The volume's name.").required(),
  tenant: string('The tenant that owns it.').bowlineOnly(),
  user: string('The user to act as.'),
  group: string('The group to act as.'),
  readOnly,
});

const vsphere = shape<k8s.V1VsphereVirtualDiskVolumeSource>({
  volumePath: string('The path of the virtual disk.').required(),
  storagePolicyID: string("The storage policy's id.").bowlineOnly(),
  storagePolicyName: string("The storage policy's name.").bowlineOnly(),
  fsType,
});

const withoutSecrets = {
  awsElasticBlockStore: block(
    'An AWS EBS volume.',
    shape<k8s.V1AWSElasticBlockStoreVolumeSource>({volumeID, partition, fsType, readOnly}),
  ),
  azureDisk: block('An Azure disk.', azureDisk),
  fc: block('A Fibre Channel volume.', fc),
  flocker: block(
    'A Flocker dataset.',
    shape<k8s.V1FlockerVolumeSource>({datasetName: string('Its name.'), datasetUUID: string('Its id.')}),
  ),
  gcePersistentDisk: block(
    'A Compute Engine disk.',
    shape<k8s.V1GCEPersistentDiskVolumeSource>({
      pdName: string("The disk's name.").required(),
      partition,
      fsType,
      readOnly,
    }),
  ),
  hostPath: block('A file or directory of the node.', hostPath),
  nfs: block(
    'An NFS export.',
    shape<k8s.V1NFSVolumeSource>({
      server: string('The server.').required(),
      path: string('The exported path.').required(),
      readOnly,
    }),
  ),
  photonPersistentDisk: block(
    'A Photon Controller disk.',
    shape<k8s.V1PhotonPersistentDiskVolumeSource>({pdID: volumeID, fsType}),
  ),
  portworxVolume: block(
    'A Portworx volume.',
    shape<k8s.V1PortworxVolumeSource>({volumeID, fsType, readOnly}),
  ).bowlineOnly(),
  quobyte: block('A Quobyte volume.', quobyte),
  vsphereVolume: block('A vSphere disk.', vsphere),
};

export function drivers(secretRef: Field<'object'>) {
  const monitors = set('Addresses of Ceph monitors.').required();
  const cephfs = shape<k8s.V1CephFSVolumeSource>({
    monitors,
    path: string('The directory to mount instead of the root.'),
    user: string('The Ceph user.'),
    secretFile: string("The user's key ring on the node."),
    secretRef,
    readOnly,
  });
  const flex = shape<k8s.V1FlexVolumeSource>({
    driver: string("The driver's name.").required(),
    options: map('Passed to the driver.'),
    secretRef,
    fsType,
    readOnly,
  });
  const iscsi = shape<k8s.V1ISCSIVolumeSource>({
    targetPortal: string("The target's address.").required(),
    portals: list('Further addresses of it.').bowlineOnly(),
    iqn: string("The target's qualified name.").required(),
    lun: int('The logical unit.'),
    iscsiInterface: string('The interface to connect through.').default('default'),
    initiatorName: string('The name to connect under.').bowlineOnly(),
    chapAuthDiscovery: bool('Authenticates discovery with CHAP.').bowlineOnly(),
    chapAuthSession: bool('Authenticates sessions with CHAP.').bowlineOnly(),
    secretRef: secretRef.bowlineOnly(),
    fsType,
    readOnly,
  });
  const rbd = shape<k8s.V1RBDVolumeSource>({
    monitors: monitors.named('ceph_monitors'),
    image: string("The image's name.").named('rbd_image').required(),
    pool: string('Its pool.').named('rbd_pool').default('rbd'),
    user: string('The Ceph user.').named('rados_user').default('admin'),
    keyring: string("The user's key ring on the node.").serverDefault('/etc/ceph/keyring'),
    secretRef,
    fsType,
    readOnly: readOnly.default(false),
  });
  const scaleIO = shape<k8s.V1ScaleIOVolumeSource>({
    gateway: string("The API gateway's address.").required(),
    system: string('The storage system.').required(),
    protectionDomain: string('The protection domain.'),
    storagePool: string('The pool in that domain.'),
    storageMode: string('`ThinProvisioned` or `ThickProvisioned`.').serverDefault('ThinProvisioned'),
    volumeName: string("The volume's name."),
    sslEnabled: bool('Uses TLS to the gateway.'),
    secretRef: secretRef.required(),
    fsType: fsType.serverDefault('xfs'),
    readOnly,
  });
  const storageOS = shape<k8s.V1StorageOSVolumeSource>({
    volumeName: string("The volume's name."),
    volumeNamespace: string('Its namespace in StorageOS.'),
    secretRef,
    fsType,
    readOnly,
  });
  return {
    ...withoutSecrets,
    cephfs: block('A CephFS file system.', cephfs).named('ceph_fs'),
    cinder: block(
      'An OpenStack Cinder volume.',
      shape<k8s.V1CinderVolumeSource>({volumeID, secretRef: secretRef.bowlineOnly(), fsType, readOnly}),
    ),
    flexVolume: block('A volume of a FlexVolume driver.', flex),
    iscsi: block('An iSCSI disk.', iscsi),
    rbd: block('A Ceph block device.', rbd),
    scaleIO: block('A ScaleIO volume.', scaleIO).bowlineOnly(),
    storageos: block('A StorageOS volume.', storageOS).bowlineOnly(),
  };
}
