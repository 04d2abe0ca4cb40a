// Creates the namespace of a set, which is no member of it.
import {isMissingPermission} from '../../kube/index.ts';
import {NAMESPACES} from '../../objects/built-in.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {MissingNamespace} from '../apply/prerequisites.ts';
import {hasReason, withErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';

/** It is looked for first, since credentials for one namespace may not create any. */
export function createNamespace(name: string, session: Session, labels?: Record<string, string>): Promise<void> {
  return withErrorContext({action: `create Namespace "${name}"`}, async () => {
    // Those that may not even look can only be meant for a namespace that is there.
    const exists = await session.client
      .get({api: NAMESPACES, name}, session)
      .catch((error: unknown) => isMissingPermission(error) || Promise.reject(error));
    if (exists) return;
    await session.client.create(NAMESPACES, {metadata: {name, labels}}, session).catch((error: unknown) => {
      if (!hasReason(error, 'AlreadyExists')) throw error;
    });
  });
}

/** For a write that waited in vain for its namespace, the same problem with the argument that makes one. */
export const withNamespaceAdvice = (error: unknown): Problem | undefined =>
  error instanceof MissingNamespace
    ? new Problem(error.summary, `${error.detail} Or else set create_namespace = true.`, ['namespace'])
    : undefined;
