import {refTo} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {namespaced} from '../../provider/schema/index.ts';

/** Waits for the account that a controller gives every namespace shortly after its creation. */
export async function defaultAccountOf(namespace: string | undefined, session: Session): Promise<KubeObject> {
  const ref = refTo(namespaced('v1', 'ServiceAccount', 'serviceaccounts'), 'default', namespace);
  for await (const account of session.client.watch(ref, session)) if (account) return account;
  throw new Error('A watch ended without its signal.');
}
