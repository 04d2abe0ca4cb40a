import type {V1Node, V1PersistentVolume, V1PersistentVolumeClaim, V1StorageClass} from '@kubernetes/client-node';
import {ignoring, type Api} from '../api.ts';
import {Controller, type Context} from './controller.ts';
import {zoneLabel, zones} from './nodes.ts';
import {pathOf} from './objects.ts';
import {parseQuantity} from './quantity.ts';

const driver = 'pd.csi.storage.gke.io';
const inTreeDriver = 'kubernetes.io/gce-pd';
const provisionedBy = 'pv.kubernetes.io/provisioned-by';
const classes = '/apis/storage.k8s.io/v1/storageclasses';
const volumes = '/api/v1/persistentvolumes';

const storageClass = (name: string, provisioner: string, type: string, isDefault = false): V1StorageClass => ({
  metadata: {name, ...(isDefault && {annotations: {'storageclass.kubernetes.io/is-default-class': 'true'}})},
  provisioner,
  parameters: {type},
  volumeBindingMode: provisioner === driver ? 'WaitForFirstConsumer' : 'Immediate',
  reclaimPolicy: 'Delete',
  allowVolumeExpansion: true,
});

/** Disks come in whole gibibytes. */
const diskSize = (request = '1Gi') => `${Math.ceil(parseQuantity(request) / 2 ** 30)}Gi`;

async function provision(api: Api, claim: V1PersistentVolumeClaim): Promise<void> {
  const {name, namespace, uid, annotations = {}} = claim.metadata ?? {};
  if (![driver, inTreeDriver].includes(annotations['volume.kubernetes.io/storage-provisioner'] ?? '')) return;
  const storageClassName = annotations['volume.beta.kubernetes.io/storage-class'] ?? claim.spec?.storageClassName;
  const {volumeBindingMode, reclaimPolicy, mountOptions} = await api.get<V1StorageClass>(
    `${classes}/${storageClassName}`,
  );
  const nodeName = annotations['volume.kubernetes.io/selected-node'];
  if (volumeBindingMode === 'WaitForFirstConsumer' && !nodeName) return;
  const node = nodeName ? await api.get<V1Node>(`/api/v1/nodes/${nodeName}`) : undefined;
  const zone = node?.metadata?.labels?.[zoneLabel] ?? zones[0];
  const volume: V1PersistentVolume = {
    metadata: {name: `pvc-${uid}`, annotations: {[provisionedBy]: driver}},
    spec: {
      capacity: {storage: diskSize(claim.spec?.resources?.requests?.storage)},
      accessModes: claim.spec?.accessModes,
      volumeMode: claim.spec?.volumeMode,
      storageClassName,
      mountOptions,
      persistentVolumeReclaimPolicy: reclaimPolicy,
      claimRef: {apiVersion: 'v1', kind: 'PersistentVolumeClaim', name, namespace, uid},
      csi: {driver, volumeHandle: `projects/bowline/zones/${zone}/disks/pvc-${uid}`},
      nodeAffinity: {
        required: {nodeSelectorTerms: [{matchExpressions: [{key: zoneLabel, operator: 'In', values: [zone]}]}]},
      },
    },
  };
  await api.create(volumes, volume, 'csi-provisioner').catch(ignoring(409));
}

async function expand(api: Api, claim: V1PersistentVolumeClaim): Promise<void> {
  const requested = claim.spec?.resources?.requests?.storage;
  const actual = claim.status?.capacity?.storage;
  if (!requested || !actual || parseQuantity(requested) <= parseQuantity(actual)) return;
  const capacity = {storage: diskSize(requested)};
  await api.patch(`${volumes}/${claim.spec?.volumeName}`, {spec: {capacity}}, 'csi-resizer');
  const patch = {metadata: {resourceVersion: claim.metadata?.resourceVersion}, status: {capacity}};
  await api.patch(`${pathOf(claim, 'persistentvolumeclaims')}/status`, patch, 'csi-resizer');
}

/** GKE's storage classes, and the driver that makes, grows and deletes their disks. */
export async function runDiskDriver(context: Context): Promise<void> {
  const {api} = context;
  await Promise.all(
    [
      storageClass('standard-rwo', driver, 'pd-balanced', true),
      storageClass('premium-rwo', driver, 'pd-ssd'),
      storageClass('standard', inTreeDriver, 'pd-standard'),
    ].map((body) => api.create(classes, body, 'kube-addon-manager')),
  );
  new Controller<V1PersistentVolumeClaim>(context, '/api/v1/persistentvolumeclaims', {
    async reconcile(claim) {
      if (claim.metadata?.deletionTimestamp) return;
      if (claim.status?.phase === 'Bound') await expand(api, claim);
      else if (!claim.spec?.volumeName) await provision(api, claim);
    },
  });
  new Controller<V1PersistentVolume>(context, volumes, {
    async reconcile({metadata, spec, status}) {
      const ours = metadata?.annotations?.[provisionedBy] === driver && !metadata.deletionTimestamp;
      if (ours && status?.phase === 'Released' && spec?.persistentVolumeReclaimPolicy === 'Delete') {
        await api.call('DELETE', `${volumes}/${metadata.name}`, {preconditions: {uid: metadata.uid}});
      }
    },
  });
}
