import {hasEvent} from '../../provider/engine/reads/listing.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {warnUnanswered} from '../../provider/engine/session/unanswered.ts';
import type {LifecycleHooks} from '../../provider/engine/typed/write.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {STORAGE_CLASSES} from '../../provider/objects/built-in.ts';
import {refTo} from '../../provider/objects/reference.ts';
import {clusterWide, dig, objectOf, textIn} from '../../provider/schema/index.ts';
import {sleep} from '../../provider/support/async.ts';
import {log} from '../../provider/terraform/log.ts';

const VOLUMES = clusterWide('v1', 'PersistentVolume', 'persistentvolumes');
const EVENT_DELAY_MS = 1000;

/** Such a claim stays Pending until a pod uses it, and that pod usually waits for this resource. */
async function waitsForConsumer({spec, metadata}: KubeObject, session: Session): Promise<boolean> {
  const {storageClassName, volumeName} = objectOf(spec);
  if (volumeName || !storageClassName) return false;
  try {
    const storageClass = await session.client.get(refTo(STORAGE_CLASSES, String(storageClassName)), session);
    return dig(storageClass, 'volumeBindingMode') === 'WaitForFirstConsumer';
  } catch {
    // A role confined to its namespace cannot read classes, but the controller says the same in an event.
    await sleep(EVENT_DELAY_MS, session.signal);
    return hasEvent(metadata, 'WaitForFirstConsumer', session).catch((error: unknown) => {
      warnUnanswered(
        `The claim ${metadata.name} is waited for, though it may bind only once a pod uses it.`,
        error,
        session,
      );
      return false;
    });
  }
}

/** A retained volume still holds the uid of an earlier claim of this name, which would keep this one from binding. */
async function rebindReleasedVolume({spec, metadata}: KubeObject, session: Session): Promise<void> {
  const ref = refTo(VOLUMES, textIn(spec, 'volumeName'));
  const unread = (error: unknown) =>
    void warnUnanswered(
      `If the volume ${ref.name} is still tied to an earlier claim, this one will not bind.`,
      error,
      session,
    );
  // The claim exists, and an error would taint it.
  const volume = ref.name ? await session.client.get(ref, session).catch(unread) : undefined;
  const {name, namespace, uid = metadata.uid} = objectOf(dig(volume, 'spec', 'claimRef'));
  const wasThisClaim = name === metadata.name && namespace === metadata.namespace && uid !== metadata.uid;
  if (!wasThisClaim || dig(volume, 'spec', 'persistentVolumeReclaimPolicy') !== 'Retain') return;
  await session.client.mergePatch(
    ref,
    {metadata: {uid: volume?.metadata.uid}, spec: {claimRef: {uid: null, resourceVersion: null}}},
    session,
  );
}

export const claimHooks: LifecycleHooks = {
  async created(object, state, session) {
    await rebindReleasedVolume(object, session);
    if (state.wait_until_bound === false || !(await waitsForConsumer(object, session))) return true;
    log('info', `Claim ${object.metadata.name} is bound only when a pod uses it, so it is not waited for`);
    return false;
  },
};
