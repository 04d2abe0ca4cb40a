// What the revisions of a release say about it. Each list is oldest first.
import type {Release, Revision} from './record.ts';

const OWNER_LABEL = 'bowline/owner';

/** Names the create that a release belongs to. It has the revision too, since Helm copies labels to those it makes. */
export const ownerLabels = (owner: string, revision: number): Record<string, string> =>
  owner ? {[OWNER_LABEL]: `${owner}.${revision}`} : {};

/** Those since the release was last uninstalled, if its history was kept. */
export const sinceInstall = (history: readonly Revision[]): Revision[] =>
  history.slice(history.findLastIndex(({status}) => status === 'uninstalled') + 1);

/** The last that succeeded. Until there is one, the release is still to be installed. */
export const lastDeployed = (history: readonly Revision[]): Revision | undefined =>
  ['deployed', 'superseded', 'uninstalling'].reduce<Revision | undefined>(
    (found, wanted) => found ?? sinceInstall(history).findLast(({status}) => status === wanted),
    undefined,
  );

/** Those whose objects may be in the cluster. */
export const inEffect = (history: readonly Revision[]): Revision[] =>
  sinceInstall(history).filter(({number}) => number >= (lastDeployed(history)?.number ?? 0));

/** Terraform made the revision, or has taken it over. */
export const hasOwner = ({labels, number}: Revision): boolean => labels[OWNER_LABEL]?.endsWith(`.${number}`) === true;

export const ownerIn = (history: readonly Revision[]): string | undefined =>
  sinceInstall(history).findLast(hasOwner)?.labels[OWNER_LABEL]?.split('.')[0];

/** What `.Release.Revision` was for a record. An install sees 1, whatever came before it. */
export const renderedRevision = ({version, info}: Release, history: readonly Revision[]): number =>
  info.description === 'Install complete' || !lastDeployed(history) ? 1 : version;

export const isPendingRevision = ({status}: Revision): boolean => status.startsWith('pending');

/** Whether the next revision is an upgrade. Helm upgrades an install of its own that failed, which may have run ever since. */
export function wasInstalled(history: readonly Revision[]): boolean {
  const [first] = sinceInstall(history);
  return lastDeployed(history) !== undefined || (first?.status === 'failed' && !hasOwner(first));
}
