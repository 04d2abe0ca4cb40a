// What a create does about the release that is there: an unfinished one is resumed, unless it is evidently another's.
import {planDestroy} from '../../provider/engine/bundle/plan-removal.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import {importBlockFor} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {sparedBy} from '../../provider/helm/definitions.ts';
import type {Contents} from '../../provider/helm/release.ts';
import {wantedOf} from '../../provider/helm/manifest.ts';
import {describeRelease, type ReleaseName} from '../../provider/helm/owner.ts';
import {chartIdOf, type Revision} from '../../provider/helm/record.ts';
import {withObjectsOf} from '../../provider/helm/takeover.ts';
import {shortId} from '../../provider/objects/reference.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {handedOverState, mayResume, planResuming, refreshedSet} from '../sets/succession.ts';
import {nameOf, optionsOf} from './arguments.ts';
import type {DecidedTarget} from './decision.ts';
import {secretsOf, withProvenance} from './hiding.ts';
import {hasAnotherOwner, progressOf, readRevisions, trackingOf, type Tracking} from './state.ts';

export async function planReleaseDestroy(state: State, session: Session, occasion?: 'unwarned'): Promise<void> {
  const {record, definitions} = trackingOf(state);
  const options = {...optionsOf(state, secretsOf(state, [])), spared: sparedBy(definitions)};
  await planDestroy(record, options, session, occasion);
}

/** The objects that a create carries on with. `earlier` is from the state of the create that it succeeds. */
export async function contentsToResume(
  config: State,
  {history, release, sensitive, options: given}: DecidedTarget,
  earlier: Tracking | undefined,
  session: Session,
): Promise<Contents | 'another'> {
  const releases = await readRevisions(config, history, session);
  const named = optionsOf(config, [...given.hiding.values, ...secretsOf(config, sensitive, releases)]);
  const options = withProvenance(named, config, {release: releases.at(-1) ?? release, isUntold: true});
  const record = await withObjectsOf(releases, earlier?.record ?? newRecord(), options, session);
  const contents = {record, definitions: earlier?.definitions ?? []};
  if (options.adopt || !record.members.size || mayTakeOver(config, history, session)) return contents;
  const isOwn =
    chartIdOf(releases.at(-1)).name === chartIdOf(release).name &&
    mayResume(record, wantedOf(release, options), options);
  return isOwn ? contents : 'another';
}

/** Warns of what a replacement destroys. Returns whether the create is one of a release that was finished. */
export async function planReplacement(config: State, session: Session): Promise<boolean> {
  const replaced = refreshedSet(describeRelease(nameOf(config)), session);
  if (!replaced || progressOf(replaced).creating) return false;
  await planReleaseDestroy(replaced, session, 'unwarned');
  return true;
}

/** Says what a create does to an unfinished release. Returns how many objects that may hold data it prunes. */
export async function planOverUnfinished(config: State, target: DecidedTarget, session: Session): Promise<number> {
  const {history, expected, options} = target;
  const earlier = unfinishedBefore(config, history, session);
  const contents = await contentsToResume(config, target, earlier, session);
  if (contents === 'another' || !(earlier || contents.record.members.size)) return 0;
  const members = new Map([...contents.record.members].filter(([key]) => !contents.definitions.includes(key)));
  return planResuming(
    {...contents.record, members},
    expected,
    {...options, spared: sparedBy([], target.release)},
    session,
  );
}

const OWN_TYPE = 'kubernetes_helm_release';

/** The plan may well destroy the release under its earlier address, which no provider is told. */
export function warnOfRunning(id: ReleaseName, {number}: Revision, {cluster, settings, diagnostics}: Session): void {
  const type = settings.releaseType ?? OWN_TYPE;
  diagnostics.warn(
    `The ${describeRelease(id)} is already running`,
    `It is at revision ${number}. If this plan destroys it under another address, the apply uninstalls it. ` +
      `To keep it running, write:\n\n  moved {\n    from = helm_release.OLD_NAME\n    to   = ${type}.NAME\n  }\n\n` +
      `If this state does not have it, the apply is refused. Import it:\n\n${importBlockFor(type, shortId(id), cluster)}`,
  );
}

export const nameTaken = (id: ReleaseName, {cluster, settings}: Session): Problem =>
  new Problem(
    `The ${describeRelease(id)} already exists`,
    'It was left untouched. Give this one another name, set upgrade_install = true, or import it:\n\n' +
      importBlockFor(settings.releaseType ?? OWN_TYPE, shortId(id), cluster),
  );

/** Of the unfinished create that this one is to succeed, unless another state has taken its release since. */
function unfinishedBefore(config: State, history: readonly Revision[], session: Session): Tracking | undefined {
  const title = describeRelease(nameOf(config));
  const state = refreshedSet(title, session) ?? handedOverState(title, session);
  const tracking = state && trackingOf(state);
  return tracking?.progress.creating && !hasAnotherOwner(tracking.progress, history) ? tracking : undefined;
}

/** Whether a create may carry on with a release, even one that has been deployed. */
export const mayTakeOver = (config: State, history: readonly Revision[], session: Session): boolean =>
  config.upgrade_install === true ||
  (config.replace === true && history.at(-1)?.status !== 'deployed') ||
  unfinishedBefore(config, history, session) !== undefined;
