// What a release's state keeps beside its arguments.
import * as z from 'zod/mini';
import {decodeRecord, encodeRecord} from '../../provider/engine/bundle/record.ts';
import {showObjects} from '../../provider/engine/bundle/shown.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Contents, ReleaseOptions} from '../../provider/helm/release.ts';
import {inEffect, ownerIn, sinceInstall} from '../../provider/helm/history.ts';
import {describeRelease, type ReleaseName} from '../../provider/helm/owner.ts';
import {readRevision, type Release, type Revision} from '../../provider/helm/record.ts';
import {textAt, valueAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {parts} from '../../provider/terraform/stored.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf} from './arguments.ts';
import {secondsOf} from './metadata.ts';

const progressSchema = lazy(() => {
  const {flag, indexedPath, text} = parts();
  const paths = z.readonly(z.array(indexedPath));
  return z.object({
    /** Of the create that made or took the release. Empty for one that was imported without an owner. */
    owner: z.string(),
    /** The last revision, as it was last seen. Unset until a moved release is first read. */
    seen: z.optional(z.object({number: z.number(), uid: text, status: z.string()})),
    /** The last revision is deployed, and was rendered from the arguments in state. */
    confirmed: flag,
    /** Someone else made the last revision. */
    foreign: flag,
    /** The members may differ from the last revision's objects. */
    drifted: flag,
    /** No apply has succeeded yet. */
    creating: flag,
    /** No apply has followed the import, so the arguments in state do not say what the values are. */
    imported: flag,
    /** Of the chart that was last applied. */
    chart: z.optional(z.object({name: z.string(), version: z.string()})),
    /** Where the release's values are sensitive. */
    sensitive: paths,
    writeOnly: z.optional(z.record(z.string(), paths)),
    /** Where earlier revisions have sensitive values. A rollback brings those back. */
    formerlySensitive: z.optional(paths),
  });
});

export type Progress = z.infer<ReturnType<typeof progressSchema>>;

export interface Tracking extends Contents {
  progress: Progress;
}

const encodedSchema = lazy(() => z.extend(progressSchema(), {definitions: parts().texts}));

const decoded = new WeakMap<State, Tracking>();
const progressByDigest = new Map<string, Progress>();
const digestOf = (state: State) => digest(textAt(state, 'tracking'), 32);

export function trackingOf(state: State): Tracking {
  let tracking = decoded.get(state);
  if (!tracking) {
    const {
      record,
      progress: {definitions, ...progress},
    } = decodeRecord(textAt(state, 'tracking') ?? '', encodedSchema());
    decoded.set(state, (tracking = {record, definitions, progress}));
    progressByDigest.set(digestOf(state), progress);
  }
  return tracking;
}

/** An idle plan needs only these, and so does not unpack the megabytes of objects that its refresh has. */
export const progressOf = (state: State): Progress =>
  progressByDigest.get(digestOf(state)) ?? trackingOf(state).progress;

export const withTracking = (
  state: State,
  {record, definitions, progress}: Tracking,
  {hiding}: ReleaseOptions,
): State => ({
  ...state,
  objects: showObjects(record, hiding),
  tracking: encodeRecord(record, {...progress, definitions}),
});

/** Earlier releases marked an import only by the chart that it lacked. */
export const isImported = (state: State): boolean => state.chart == null || progressOf(state).imported === true;

export const seenOf = ({number, uid, status}: Revision): Progress['seen'] => ({number, uid, status});

export const hasSeen = ({seen}: Progress, latest: Revision | undefined): boolean =>
  seen?.uid === latest?.uid && seen?.status === latest?.status;

export const anotherOwner = (id: ReleaseName) =>
  new Problem(
    `The ${describeRelease(id)} was installed anew or taken over outside this state`,
    'An update is refused, and a destroy leaves it alone. To manage it here, remove the resource from state and import it.',
  );

/** Whether another state's create has made or taken the release since this state last had it. */
export const hasAnotherOwner = ({seen, creating, owner}: Progress, history: readonly Revision[]): boolean =>
  (seen !== undefined || creating === true) && (ownerIn(history) ?? owner) !== owner;

/** The same, or whether someone has installed it anew with helm. Every upgrade and rollback keeps the time of the install. */
export async function isAnothers(state: State, history: readonly Revision[], session: Session): Promise<boolean> {
  const [{progress}, latest] = [trackingOf(state), sinceInstall(history).at(-1)];
  if (hasAnotherOwner(progress, history)) return true;
  const {seen, owner} = progress;
  if (!seen || !latest || latest.uid === seen.uid || ownerIn(history)) return false;
  // That time is in whole seconds, and a revision that a state has made or applied has its label.
  if (owner && history.some(({number, uid}) => number === seen.number && uid !== seen.uid)) return true;
  const {info} = await readRevision(nameOf(state), latest.number, session);
  return secondsOf(info.first_deployed) !== valueAt(state, 'metadata', 'first_deployed');
}

/** Those whose objects may be in the cluster. */
export const readRevisions = (state: State, history: readonly Revision[], session: Session): Promise<Release[]> =>
  Promise.all(inEffect(history).map(({number}) => readRevision(nameOf(state), number, session)));
