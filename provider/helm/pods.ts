// Restarts a release's workloads by deleting their pods.
import type {BundleRecord} from '../engine/bundle/record.ts';
import type {Session} from '../engine/session/session.ts';
import {builtInKind, PODS} from '../objects/built-in.ts';
import {refIn, refTo} from '../objects/reference.ts';
import {selectorText} from '../objects/selector.ts';
import {dig, objectOf, textIn} from '../support/json.ts';
import {resolveRef} from '../engine/reads/live.ts';

const WORKLOADS = ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'];

export async function deletePodsOf({members}: BundleRecord, session: Session): Promise<void> {
  const workloads = [...members.values()].filter(({manifest}) => WORKLOADS.includes(builtInKind(manifest)));
  await Promise.all(
    workloads.map(async ({manifest}) => {
      const ref = await resolveRef(refIn(manifest), session);
      const labelSelector = selectorText(objectOf(dig(await session.client.get(ref, session), 'spec', 'selector')));
      if (!labelSelector) return;
      for await (const {metadata} of session.client.list(PODS, {...session, namespace: ref.namespace, labelSelector})) {
        // A hook's pod may have the same labels.
        if (!WORKLOADS.includes(textIn(metadata.ownerReferences?.[0], 'kind') ?? '')) continue;
        await session.client.remove(refTo(PODS, metadata.name, ref.namespace), {...session, uid: metadata.uid});
      }
    }),
  );
}
