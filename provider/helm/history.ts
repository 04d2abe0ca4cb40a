// What the revisions of a release say about it. Each list is oldest first.
import type {Release, Revision} from './record.ts';

/** Names the create that a release belongs to. Helm carries it on to the revisions that it makes. */
export const OWNER_LABEL = 'bowline/owner';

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

export const ownerIn = (history: readonly Revision[]): string | undefined =>
  sinceInstall(history).findLast(({labels}) => labels[OWNER_LABEL])?.labels[OWNER_LABEL];

/** What `.Release.Revision` was for a record. An install sees 1, whatever came before it. */
export const renderedRevision = ({version, info}: Release, history: readonly Revision[]): number =>
  info.description === 'Install complete' || !lastDeployed(history) ? 1 : version;
