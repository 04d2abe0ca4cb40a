import type {Session} from '../../provider/engine/session/session.ts';
import type {LifecycleHooks} from '../../provider/engine/typed/write.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {SERVICE_ACCOUNTS} from '../../provider/objects/built-in.ts';
import {refTo} from '../../provider/objects/reference.ts';

/** Waits for the account that a controller gives every namespace shortly after its creation. */
async function defaultAccountOf(namespace: string | undefined, session: Session): Promise<KubeObject> {
  const ref = refTo(SERVICE_ACCOUNTS, 'default', namespace);
  for await (const account of session.client.watch(ref, session)) if (account) return account;
  throw new Error('A watch ended without its signal.');
}

export const defaultAccountHooks: LifecycleHooks = {
  existing: (ref, session) => defaultAccountOf(ref.namespace, session),
};

export const namespaceHooks: LifecycleHooks = {
  async created({metadata}, state, session) {
    if (state.wait_for_default_service_account === true) await defaultAccountOf(metadata.name, session);
    return true;
  },
};
