// What the caller says about a release, and what it keeps of one.
import type {BundleOptions} from '../engine/bundle/options.ts';
import type {BundleRecord} from '../engine/bundle/record.ts';
import type {WantedObjects} from '../engine/bundle/wanted.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import type {Release, Revision} from './record.ts';

export interface ReleaseOptions extends BundleOptions {
  /** For each hook, for writing the objects, and for waiting for them. */
  timeLimitMs: number;
  runsHooks: boolean;
  wait: boolean;
  waitForJobs: boolean;
  waitForCustomObjects: boolean;
  createNamespace: boolean;
  recreatePods: boolean;
  /** 0 keeps all. */
  maxHistory: number;
  description?: string;
}

/** What the caller keeps of a release's objects. Each step brings it up to date. */
export interface Contents {
  record: BundleRecord;
  /** The keys of the members that came from crds/. */
  definitions: string[];
}

export interface ReleaseTarget {
  /** A repair brings the objects back to a deployed revision, and runs no hook. */
  operation: 'install' | 'upgrade' | 'rollback' | 'repair';
  /** A revision of `history` is carried on with. Any other is new. */
  release: Release;
  history: readonly Revision[];
  /** Undefined leaves those of `contents` as they are. */
  definitions?: readonly PlacedManifest[];
  /** The objects, where they are not quite those of the release's manifest. */
  wanted?: WantedObjects;
}

export const isNewRevision = ({release, history}: ReleaseTarget): boolean =>
  !history.some(({number}) => number === release.version);
