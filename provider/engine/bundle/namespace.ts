// Creates the namespace of a set, which is no member of it.
import {clusterWide} from '../../objects/reference.ts';
import {hasReason, withErrorContext} from '../common/failures.ts';
import type {Session} from '../common/session.ts';

export const NAMESPACES = clusterWide('v1', 'Namespace', 'namespaces');

/** It is looked for first, since credentials for one namespace may not create any. */
export function createNamespace(name: string, session: Session, labels?: Record<string, string>): Promise<void> {
  return withErrorContext({action: `create Namespace "${name}"`}, async () => {
    if (await session.client.get({api: NAMESPACES, name}, session)) return;
    await session.client.create(NAMESPACES, {metadata: {name, labels}}, session).catch((error: unknown) => {
      if (!hasReason(error, 'AlreadyExists')) throw error;
    });
  });
}
