// What a release's state keeps beside its arguments.
import {decodeRecord, encodeRecord} from '../../provider/engine/bundle/record.ts';
import {showObjects} from '../../provider/engine/bundle/shown.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Contents, ReleaseOptions} from '../../provider/helm/release.ts';
import {inEffect, ownerIn, sinceInstall} from '../../provider/helm/history.ts';
import {describeRelease, type ReleaseName} from '../../provider/helm/owner.ts';
import {readRevision, type Release, type Revision} from '../../provider/helm/record.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
import {textAt, valueAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf} from './arguments.ts';
import {secondsOf} from './metadata.ts';
import type {WriteOnlyPaths} from './values.ts';

export interface Notes {
  /** Of the create that made or took the release. Empty for one that was imported without an owner. */
  owner: string;
  /** The last revision, as it was last seen. Unset until a moved release is first read. */
  seen?: Pick<Revision, 'number' | 'uid' | 'status'>;
  /** The last revision is deployed, and was rendered from the arguments in state. */
  confirmed?: boolean;
  /** Someone else made the last revision. */
  foreign?: boolean;
  /** The members may differ from the last revision's objects. */
  drifted?: boolean;
  /** No apply has succeeded yet. */
  creating?: boolean;
  /** No apply has followed the import, so the arguments in state do not say what the values are. */
  imported?: boolean;
  /** Of the chart that was last applied. */
  chart?: {name: string; version: string};
  /** Where the release's values are sensitive. */
  sensitive: readonly ValuePath[];
  writeOnly?: WriteOnlyPaths;
  /** Where earlier revisions have sensitive values. A rollback brings those back. */
  formerlySensitive?: readonly ValuePath[];
}

export interface Tracking extends Contents {
  notes: Notes;
}

type Encoded = Notes & Pick<Contents, 'definitions'>;

const decoded = new WeakMap<State, Tracking>();
const notesByDigest = new Map<string, Notes>();
const digestOf = (state: State) => digest(textAt(state, 'tracking'), 32);

export function trackingOf(state: State): Tracking {
  let tracking = decoded.get(state);
  if (!tracking) {
    const {
      record,
      notes: {definitions, ...notes},
    } = decodeRecord<Encoded>(textAt(state, 'tracking') ?? '');
    decoded.set(state, (tracking = {record, definitions, notes}));
    notesByDigest.set(digestOf(state), notes);
  }
  return tracking;
}

/** An idle plan needs only these, and so does not unpack the megabytes of objects that its refresh has. */
export const notesOf = (state: State): Notes => notesByDigest.get(digestOf(state)) ?? trackingOf(state).notes;

export const withTracking = (
  state: State,
  {record, definitions, notes}: Tracking,
  {hiding}: ReleaseOptions,
): State => ({
  ...state,
  objects: showObjects(record, hiding),
  tracking: encodeRecord(record, {...notes, definitions} satisfies Encoded),
});

/** Earlier releases marked an import only by the chart that it lacked. */
export const isImported = (state: State): boolean => state.chart == null || notesOf(state).imported === true;

export const seenOf = ({number, uid, status}: Revision): Notes['seen'] => ({number, uid, status});

export const hasSeen = ({seen}: Notes, latest: Revision | undefined): boolean =>
  seen?.uid === latest?.uid && seen?.status === latest?.status;

export const anotherOwner = (id: ReleaseName) =>
  new Problem(
    `The ${describeRelease(id)} was installed anew or taken over outside this state`,
    'An update is refused, and a destroy leaves it alone. To manage it here, remove the resource from state and import it.',
  );

/** Whether another state's create has made or taken the release since this state last had it. */
export const hasAnotherOwner = ({seen, creating, owner}: Notes, history: readonly Revision[]): boolean =>
  (seen !== undefined || creating === true) && (ownerIn(history) ?? owner) !== owner;

/** The same, or whether someone has installed it anew with helm. Every upgrade and rollback keeps the time of the install. */
export async function isAnothers(state: State, history: readonly Revision[], session: Session): Promise<boolean> {
  const [{notes}, latest] = [trackingOf(state), sinceInstall(history).at(-1)];
  if (hasAnotherOwner(notes, history)) return true;
  const {seen, owner} = notes;
  if (!seen || !latest || latest.uid === seen.uid || ownerIn(history)) return false;
  // That time is in whole seconds, and a revision that a state has made or applied has its label.
  if (owner && history.some(({number, uid}) => number === seen.number && uid !== seen.uid)) return true;
  const {info} = await readRevision(nameOf(state), latest.number, session);
  return secondsOf(info.first_deployed) !== valueAt(state, 'metadata', 'first_deployed');
}

/** Those whose objects may be in the cluster. */
export const readRevisions = (state: State, history: readonly Revision[], session: Session): Promise<Release[]> =>
  Promise.all(inEffect(history).map(({number}) => readRevision(nameOf(state), number, session)));
