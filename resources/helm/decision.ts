// What the decision about a release starts from, and what it gives.
import type {PlannedHook} from '../../provider/engine/bundle/changes/changes.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import type {Release, Revision} from '../../provider/helm/record.ts';
import type {ReleaseOptions, ReleaseTarget} from '../../provider/helm/release.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import type {Intent} from './intent.ts';
import type {ReleaseState} from './states.ts';
import type {WriteOnlyPaths} from './values.ts';

export interface PlannedRelease extends ReleaseTarget {
  options: ReleaseOptions;
  /** The manifest's objects, with unknown values where another render may differ. Unset if its objects may, too. */
  expected?: WantedObjects;
  /** The keys of further objects that there will be if an API comes before the apply renders. */
  possible?: string[];
  hooks: PlannedHook[];
  /** Whether another render gives the same notes. */
  notesAreKnown: boolean;
  chart?: Chart;
  sensitive: readonly IndexedPath[];
  writeOnly?: WriteOnlyPaths;
}

export type DecidedTarget = PlannedRelease & {
  state: ReleaseState;
  /** The deployed revision of a release that a create finds, and may not take over. */
  inTheWay?: Revision;
};

/** What is known of a release before anything is rendered. */
export interface FoundRelease extends Intent {
  history: readonly Revision[];
  /** The last revision. */
  stored?: Release;
}
