// The refresh of a release, which also completes an import or a move.
import {refreshMembers, withoutExpired} from '../../provider/engine/bundle/refresh.ts';
import {showObjects, type ShownObjects} from '../../provider/engine/bundle/shown.ts';
import {keyOf} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {hasOwner, inEffect, ownerIn, sinceInstall} from '../../provider/helm/history.ts';
import {chartIdOf, historyOf, type Release, type Revision} from '../../provider/helm/record.ts';
import type {ReleaseOptions} from '../../provider/helm/release.ts';
import {sameVersion} from '../../provider/helm/source.ts';
import {withObjectsOf} from '../../provider/helm/takeover.ts';
import {isUnderAny, pathsNotGiven, pathsWhere, sameValues} from '../../provider/helm/values.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf} from './arguments.ts';
import {secretsOf, withProvenance} from './hiding.ts';
import {metadataOf, writeOnlyAmong} from './metadata.ts';
import {
  anotherOwner,
  hasSeen,
  isAnothers,
  isImported,
  readRevisions,
  seenOf,
  trackingOf,
  withTracking,
  type Progress,
  type Tracking,
} from './state.ts';
import {plainValuesOf} from './values.ts';

/** Format 2 has masks in the place of values that are no longer hidden. */
const MASKED = /"\(sensitive value\)"/;

export async function refreshRelease(state: State, session: Session): Promise<State | null> {
  const [id, tracking] = [nameOf(state), trackingOf(state)];
  const {progress} = tracking;
  const refresh = (releases: Release[]) =>
    refreshMembers(
      tracking.record,
      {...optionsOf(state, secretsOf(state, progress.sensitive, releases)), unfinished: state.status !== 'deployed'},
      session,
    );
  // Only the record has the write-only values, which are to be masked too.
  const inState = plainValuesOf(state).sensitive;
  const needsRecord = progress.sensitive.some((path) => !isUnderAny(path, inState));
  const [history, early] = await Promise.all([historyOf(id, session), needsRecord ? undefined : refresh([])]);
  const latest = sinceInstall(history).at(-1);
  if (await isAnothers(state, history, session)) {
    const {summary, detail} = anotherOwner(id);
    session.diagnostics.warn(summary, detail);
    return state;
  }
  const isNew = !hasSeen(progress, latest);
  const isMasked = progress.confirmed && MASKED.test(textAt(state, 'metadata', 'values') ?? '');
  const releases = isNew || needsRecord || isMasked ? await readRevisions(state, history, session) : [];
  const record = early ?? (await refresh(releases));
  const options = optionsOf(state, secretsOf(state, progress.sensitive, releases));
  const adopted = record.adoptedByOthers.map((object) => keyOf(object, id.namespace));
  const definitions = tracking.definitions.filter((key) => !adopted.includes(key) || record.members.has(key));
  const release = releases.at(-1);

  if (!latest) return uninstalled(state, {record, definitions, progress}, options);
  if (isNew && release)
    return withRevisions(state, {record, definitions, progress}, {history, latest, releases, release}, session);
  const metadata =
    isMasked && release ? metadataOf(release, writeOnlyAmong(progress.sensitive, release, state)) : state.metadata;
  if (record === tracking.record)
    return {...state, metadata, objects: showObjects(record, options.hiding, state.objects as ShownObjects)};
  return withTracking({...state, metadata}, {record, definitions, progress: {...progress, drifted: true}}, options);
}

/** While objects are left, state is what finds them for a destroy. */
function uninstalled(state: State, {record, definitions, progress}: Tracking, options: ReleaseOptions): State | null {
  const left = withoutExpired(record);
  if ([...left.members].every(([key, {keptBy}]) => keptBy || definitions.includes(key))) return null;
  const seen = progress.seen && {...progress.seen, status: 'uninstalled'};
  return withTracking(
    {...state, status: 'uninstalled'},
    {record: left, definitions, progress: {...progress, seen, confirmed: false}},
    options,
  );
}

/** Where a revision that state has not seen may have sensitive values. */
function sensitiveAmong(state: State, progress: Progress, given: readonly IndexedPath[], unexplained: IndexedPath[]) {
  // A move does not say where its write-only values are: they may be any that state does not give.
  if (!progress.seen) return [...given, ...(state.set_wo_revision ? unexplained : [])];
  return [
    ...progress.sensitive,
    ...(progress.formerlySensitive ?? []).filter((it) => !isUnderAny(it, progress.sensitive)),
  ];
}

/** Takes in revisions that state has not seen. */
async function withRevisions(
  state: State,
  {record, definitions, progress}: Tracking,
  {history, latest, releases, release}: {history: Revision[]; latest: Revision; releases: Release[]; release: Release},
  session: Session,
): Promise<State> {
  const isImport = isImported(state);
  const given = plainValuesOf(state);
  const unexplained = pathsNotGiven(release.config ?? {}, given.tree);
  const sensitive = sensitiveAmong(state, progress, given.sensitive, unexplained);
  // Neither an import nor a run that was killed has said what is sensitive.
  const isOwnUnseen = (revision: Revision) =>
    revision.number > (progress.seen?.number ?? Infinity) && hasOwner(revision);
  const isUntold = isImport || inEffect(history).some(isOwnUnseen);
  const options = optionsOf(state, secretsOf(state, sensitive, releases));
  const places = pathsWhere(given.tree, (scalar) =>
    options.hiding.values.some((value) => value && String(scalar).includes(value)),
  );
  const suspecting = optionsOf(state, secretsOf(state, [...sensitive, ...places], releases));
  const known = await withObjectsOf(releases, record, withProvenance(suspecting, state, {release, isUntold}), session);

  const {name, version} = chartIdOf(release);
  const isAsMoved =
    !progress.seen &&
    !isImport &&
    latest.status === 'deployed' &&
    sameVersion(textAt(state, 'version') ?? '', version) &&
    sameValues(given.tree, release.config ?? {});
  const fresh: Progress = {
    ...progress,
    owner: progress.seen ? progress.owner : (ownerIn(history) ?? ''),
    chart: progress.chart ?? {name, version},
    seen: seenOf(latest),
    confirmed: isAsMoved,
    imported: isImport || undefined,
    foreign: progress.seen !== undefined,
    drifted: true,
    sensitive,
  };
  const metadata = metadataOf(release, [
    ...writeOnlyAmong(sensitive, release, state),
    ...(isUntold ? unexplained : []),
  ]);
  return withTracking(
    {...state, status: latest.status, metadata},
    {record: known, definitions, progress: fresh},
    options,
  );
}
