// The refresh of a release, which also completes an import or a move.
import {refreshMembers, withoutExpired} from '../../provider/engine/bundle/refresh.ts';
import {showObjects} from '../../provider/engine/bundle/shown.ts';
import {keyOf, objectsIn} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {hasOwner, inEffect, ownerIn, sinceInstall} from '../../provider/helm/history.ts';
import {wantedOf} from '../../provider/helm/manifest.ts';
import {chartIdOf, historyOf, type Release, type Revision} from '../../provider/helm/record.ts';
import {sameVersion} from '../../provider/helm/source.ts';
import {withObjectsOf} from '../../provider/helm/takeover.ts';
import {isUnderAny, pathsNotGiven, pathsWhere, sameValues} from '../../provider/helm/values.ts';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf} from './arguments.ts';
import {metadataOf} from './metadata.ts';
import {
  anotherOwner,
  hasSeen,
  isAnothers,
  readRevisions,
  secretsOf,
  seenOf,
  trackingOf,
  unexplainedTexts,
  withTracking,
  type Notes,
  type Tracking,
} from './state.ts';
import {plainValuesOf} from './values.ts';

export async function refreshRelease(state: State, session: Session): Promise<State | null> {
  const [id, tracking] = [nameOf(state), trackingOf(state)];
  const {notes} = tracking;
  const refresh = (releases: Release[]) =>
    refreshMembers(
      tracking.record,
      {...optionsOf(state, secretsOf(state, notes.sensitive, releases)), unfinished: state.status !== 'deployed'},
      session,
    );
  // Only the record has the write-only values, which are to be masked too.
  const inState = plainValuesOf(state).sensitive;
  const needsRecord = notes.sensitive.some((path) => !isUnderAny(path, inState));
  const [history, early] = await Promise.all([historyOf(id, session), needsRecord ? undefined : refresh([])]);
  const latest = sinceInstall(history).at(-1);
  if (await isAnothers(state, history, session)) {
    const {summary, detail} = anotherOwner(id);
    session.diagnostics.warn(summary, detail);
    return state;
  }
  const isNew = !hasSeen(notes, latest);
  const releases = isNew || needsRecord ? await readRevisions(state, history, session) : [];
  const record = early ?? (await refresh(releases));
  const options = optionsOf(state, secretsOf(state, notes.sensitive, releases));
  const adopted = record.adoptedByOthers.map((object) => keyOf(object, id.namespace));
  const definitions = tracking.definitions.filter((key) => !adopted.includes(key) || record.members.has(key));
  const release = releases.at(-1);

  if (!latest) {
    // While objects are left, state is what finds them for a destroy.
    const left = withoutExpired(record);
    if ([...left.members].every(([key, {keptBy}]) => keptBy || definitions.includes(key))) return null;
    const seen = notes.seen && {...notes.seen, status: 'uninstalled'};
    return withTracking(
      {...state, status: 'uninstalled'},
      {record: left, definitions, notes: {...notes, seen, confirmed: false}},
      options,
    );
  }
  if (isNew && release)
    return withRevisions(state, {record, definitions, notes}, {history, latest, releases, release}, session);
  if (record === tracking.record) return {...state, objects: showObjects(record, options.hiding)};
  return withTracking(state, {record, definitions, notes: {...notes, drifted: true}}, options);
}

/** Takes in revisions that state has not seen. */
async function withRevisions(
  state: State,
  {record, definitions, notes}: Tracking,
  {history, latest, releases, release}: {history: Revision[]; latest: Revision; releases: Release[]; release: Release},
  session: Session,
): Promise<State> {
  const isImport = state.chart == null;
  const given = plainValuesOf(state);
  const unexplained = pathsNotGiven(release.config ?? {}, given.tree);
  // A move does not say where its write-only values are: they may be any that state does not give.
  const sensitive = notes.seen ? notes.sensitive : [...given.sensitive, ...(state.set_wo_revision ? unexplained : [])];
  // Neither an import nor a run that was killed has said what is sensitive. What helm was given by hand shows as any
  // edit does, unless it stands in the place of a sensitive value.
  const isOwnUnseen = (revision: Revision) => revision.number > (notes.seen?.number ?? Infinity) && hasOwner(revision);
  const isUntold = isImport || inEffect(history).some(isOwnUnseen);
  const untold = unexplainedTexts(releases, given.tree);
  const named = optionsOf(state, []).hiding.values.filter(Boolean);
  const places = pathsWhere(given.tree, (scalar) => named.some((value) => String(scalar).includes(value)));
  const suspects = [...secretsOf(state, places, releases), ...(isUntold ? untold : [])];
  const secrets = secretsOf(state, sensitive, releases);
  const options = optionsOf(state, secrets);
  const known = await withObjectsOf(releases, record, optionsOf(state, [...secrets, ...suspects]), session);

  const {name, version} = chartIdOf(release);
  const isAsMoved =
    !notes.seen &&
    !isImport &&
    latest.status === 'deployed' &&
    sameVersion(textAt(state, 'version') ?? '', version) &&
    sameValues(given.tree, release.config ?? {});
  const fresh: Notes = {
    ...notes,
    owner: notes.seen ? notes.owner : (ownerIn(history) ?? ''),
    chart: notes.chart ?? {name, version},
    seen: seenOf(latest),
    confirmed: isAsMoved,
    foreign: notes.seen !== undefined,
    drifted: true,
    sensitive,
  };
  const objects = objectsIn(wantedOf(release, options));
  // The next plan prints these as old values, whatever the configuration has come to call sensitive.
  const {hiding} = optionsOf(state, [...secrets, ...suspects, ...untold]);
  const metadata = metadataOf(release, objects, [...sensitive, ...unexplained], hiding, known.key);
  return withTracking({...state, status: latest.status, metadata}, {record: known, definitions, notes: fresh}, options);
}
