// What becomes of a release's other revisions when one is made, as under Helm.
import {retryingConflicts} from '../engine/writes/conflicts.ts';
import type {Session} from '../engine/session/session.ts';
import {lastDeployed, sinceInstall} from './history.ts';
import type {ReleaseName} from './owner.ts';
import {historyOf, patchRevision, readRevision, withStatus, type Revision} from './record.ts';

const HELMS_OWN = /^(name|owner|status|version|createdAt|modifiedAt|bowline\/owner)$/;

/** The labels that others have given the release, which each revision passes on. */
export const inheritedLabels = (history: readonly Revision[]): Record<string, string> =>
  Object.fromEntries(
    Object.entries(sinceInstall(history).at(-1)?.labels ?? {}).filter(([key]) => !HELMS_OWN.test(key)),
  );

/** The oldest go, to make room for one more. The deployed one stays, since a failure needs it. 0 keeps all. */
export function beyondHistory(earlier: readonly Revision[], most: number): Revision[] {
  const deployed = earlier.findLast(({status}) => status === 'deployed');
  return most ? earlier.filter((it) => it !== deployed).slice(0, Math.max(0, earlier.length + 1 - most)) : [];
}

/** Those that a success takes the place of. An upgrade of an install that failed takes that one's. */
export function supersededBy(operation: string, earlier: readonly Revision[]): Revision[] {
  const inForce = sinceInstall(earlier).filter(({status}) => /^(deployed|uninstalling)$/.test(status));
  return operation === 'upgrade' && !lastDeployed(earlier) ? sinceInstall(earlier).slice(-1) : inForce;
}

/** Does nothing if the revision is gone. */
export const setStatus = (id: ReleaseName, known: Revision, status: string, session: Session, description?: string) =>
  retryingConflicts(session, async (isRetry) => {
    const revision = isRetry ? (await historyOf(id, session)).find(({uid}) => uid === known.uid) : known;
    if (!revision) return;
    const release = withStatus(await readRevision(id, revision.number, session), status, description);
    await patchRevision(id, revision, {release, renewed: null}, session);
  });
