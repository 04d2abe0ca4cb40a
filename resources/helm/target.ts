// Decides what an apply is to make of a release: the revision that it has, an unfinished one, or a new one.
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {agreedNotes, agreedObjects, isRenderOf} from '../../provider/helm/compare.ts';
import type {ReleaseOptions, Target} from '../../provider/helm/deploy.ts';
import {lastDeployed, renderedRevision, sinceInstall} from '../../provider/helm/history.ts';
import {keyIn, wantedOf} from '../../provider/helm/manifest.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import type {Helm} from '../../provider/helm/program.ts';
import {chartIdOf, historyOf, readRevision, type Release, type Revision} from '../../provider/helm/record.ts';
import {
  definitionsOf,
  lint,
  render,
  RenderProblem,
  unservedApis,
  type Rendered,
  type RenderRequest,
} from '../../provider/helm/render.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
import {helmInput, mergeTrees, sameValues, textsAt, type Values} from '../../provider/helm/values.ts';
import {textAt, textsOf, valueAt} from '../../provider/schema/state.ts';
import {dig, objectOf, type Json} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {sameValue, type State} from '../../provider/terraform/value.ts';
import {handedOver, refreshedAs} from '../bundle/succession.ts';
import {nameOf, optionsOf, reusesValues} from './arguments.ts';
import {chartFor, helmFor} from './chart.ts';
import {isAnothers} from './refresh.ts';
import {anotherOwner, secretsOf, trackingOf, type Notes, type Tracking} from './state.ts';
import {valuesOf, type WriteOnlyPaths} from './values.ts';

export interface Intent {
  prior: State | null;
  /** With defaults, and with its write-only values. */
  config: State;
  /** Nothing that goes into the render has changed since the last revision was made. */
  isUnchanged: boolean;
  chart?: Chart;
}

export interface Decided extends Target {
  options: ReleaseOptions;
  /** The manifest's objects, with unknown values where another render may differ. Unset if its objects may, too. */
  expected?: WantedObjects;
  /** Whether another render gives the same notes. */
  notesAreKnown: boolean;
  chart?: Chart;
  sensitive: readonly ValuePath[];
  writeOnly?: WriteOnlyPaths;
}

export const renderRequestOf = (config: State, chart: Chart, values: Values, revision: number): RenderRequest => {
  const path = textAt(config, 'postrender', 'binary_path');
  return {
    id: nameOf(config),
    chart,
    values,
    revision,
    skipDefinitions: config.skip_crds === true,
    subchartNotes: config.render_subchart_notes === true,
    postRenderer: path ? {path, args: textsOf(valueAt(config, 'postrender', 'args'))} : undefined,
  };
};

/** Of the unfinished create that this one is to succeed, unless another state has taken its release since. */
export function unfinishedBefore(config: State, history: readonly Revision[], session: Session): Tracking | undefined {
  const title = describeRelease(nameOf(config));
  const state = refreshedAs(title, session) ?? handedOver(title, session);
  const tracking = state && trackingOf(state);
  return tracking?.notes.creating && !isAnothers(tracking.notes, history) ? tracking : undefined;
}

/** Whether a create may carry on with a release, even one that has been deployed. */
export const mayTakeOver = (config: State, history: readonly Revision[], session: Session): boolean =>
  config.upgrade_install === true ||
  (config.replace === true && history.at(-1)?.status !== 'deployed') ||
  unfinishedBefore(config, history, session) !== undefined;

/** Undefined while a value is unknown. */
export async function decideTarget(intent: Intent, session: Session): Promise<Decided | undefined> {
  const {prior, config} = intent;
  const [id, notes] = [nameOf(config), prior ? trackingOf(prior).notes : undefined];
  const all = await historyOf(id, session);
  if (notes) refuseIfMovedOn(config, notes, all);
  // The release that a create finds may be the one that it replaces, so only the apply refuses it.
  const history = prior || !lastDeployed(all) || mayTakeOver(config, all, session) ? all : [];
  const latest = sinceInstall(history).at(-1);
  const stored = latest && (await readRevision(id, latest.number, session));
  if (prior && stored && latest.status === 'deployed' && intent.isUnchanged)
    return repairOf({...intent, prior}, stored, history, session);

  const keepsWriteOnly = prior && stored && sameValue(prior.set_wo_revision, config.set_wo_revision);
  const given = valuesOf(
    config,
    keepsWriteOnly ? {tree: stored.config ?? {}, paths: notes?.writeOnly ?? (prior.chart ? undefined : {})} : undefined,
  );
  if (!given) return undefined;
  const deployed = lastDeployed(history);
  const {name, version} = chartIdOf(stored);
  const chart = intent.chart ?? (await chartFor(config, prior, session, notes?.chart ?? (deployed && {name, version})));
  const reusing =
    deployed && reusesValues(config)
      ? deployed === latest
        ? stored
        : await readRevision(id, deployed.number, session)
      : undefined;
  const {values, secondValues, writeOnly} = given;
  const sensitive = [
    ...new Map(
      [...values.sensitive, ...(reusing ? (notes?.sensitive ?? []) : [])].map((path) => [JSON.stringify(path), path]),
    ).values(),
  ];
  const merged = (tree: Values['tree']) => mergeTrees(reusing?.config ?? {}, tree);
  const options = optionsOf(config, textsAt(merged(values.tree), sensitive));
  const helm = helmFor(config, options.hiding.values, session);
  const requestAt = (revision: number) => ({...renderRequestOf(config, chart, values, revision), reusing});
  const common = {history, options, chart, sensitive, writeOnly};
  const operation = deployed ? 'upgrade' : 'install';

  const hasSameInput =
    stored &&
    version === chart.version &&
    [values.tree, helmInput(values).input].some((tree) => sameValues(merged(tree), stored.config ?? {}));
  if (hasSameInput) {
    const again = await renderAgain(stored, requestAt(renderedRevision(stored, history)), options, helm, session);
    if (again) {
      const isDone = latest.status === 'deployed';
      // Moving in changes nothing: crds/ that are not tracked yet come with the next revision.
      const hasNewDefinitions =
        !isDone ||
        (prior?.chart_digest && (prior.chart_digest !== chart.digest || prior.skip_crds !== config.skip_crds));
      const definitions = hasNewDefinitions ? again.definitions : trackedOf(again.definitions, prior);
      const expected = wantedOf(stored, options);
      return {
        ...common,
        operation: isDone ? 'repair' : operation,
        release: stored,
        definitions,
        expected,
        notesAreKnown: true,
      };
    }
  }

  const number = (history.at(-1)?.number ?? 0) + 1;
  const request = requestAt(deployed ? number : 1);
  const rendered = await renderAnew(request, secondValues, {isCreate: !prior, options}, helm, session);
  if (config.lint === true) await lint(request, helm);
  const draws = [rendered.release.info.notes, rendered.second?.info.notes];
  const told = agreedNotes(draws, stored?.info.notes, chart.hasSubchartNotes && request.subchartNotes === true);
  const info = {status: 'failed', first_deployed: deployed && stored?.info.first_deployed, notes: told.notes};
  const release = {
    ...rendered.release,
    version: number,
    info,
    config: reusing ? rendered.release.config : helmInput(values).input,
  };
  const notesAreKnown = told.isKnown;
  return {...common, operation, release, definitions: rendered.definitions, expected: rendered.expected, notesAreKnown};
}

/** A render that the revision fits, if there is one. When the revision was made, its lookups may not have found its own objects. */
async function renderAgain(
  stored: Release,
  request: RenderRequest,
  {owner}: ReleaseOptions,
  helm: Helm,
  session: Session,
): Promise<Rendered | undefined> {
  const isOwn = (json: Json) => {
    const metadata = objectOf(dig(json, 'metadata'));
    return owner.whose({metadata}) === 'ours' || dig(metadata, 'annotations', 'helm.sh/hook') !== undefined;
  };
  for (const isHidden of request.chart.mayLookUp ? [undefined, isOwn] : [undefined]) {
    const again = await render(request, {secondValues: request.values, isHidden}, helm, session).catch(
      // A template may stop at that revision and not at the next, whose render reports it otherwise.
      (error: unknown) => (error instanceof RenderProblem ? undefined : Promise.reject(error)),
    );
    if (again && isRenderOf(stored, again)) return again;
  }
  return undefined;
}

function refuseIfMovedOn(config: State, notes: Notes, history: readonly Revision[]): void {
  const latest = sinceInstall(history).at(-1);
  if (isAnothers(notes, history)) throw anotherOwner(nameOf(config));
  if (!latest || latest.uid === notes.seen?.uid) return;
  throw new Problem(
    `The ${describeRelease(nameOf(config))} has changed since it was last read`,
    `Its last revision is now ${latest.number}. Nothing was written. Plan again, with a refresh.`,
  );
}

const trackedOf = (definitions: Rendered['definitions'], prior: State | null) =>
  definitions.filter((item) => prior && trackingOf(prior).definitions.includes(keyIn(item, nameOf(prior).namespace)));

/** The objects come from the record, so what was drawn at random stays. Only crds/ need the chart. */
async function repairOf(
  intent: Intent & {prior: State},
  stored: Release,
  history: readonly Revision[],
  session: Session,
): Promise<Decided> {
  const {prior, config} = intent;
  const {definitions: keys, notes} = trackingOf(prior);
  const options = optionsOf(config, secretsOf(prior, notes.sensitive, [stored]));
  let definitions: Rendered['definitions'] = [];
  if (keys.length) {
    const values = {
      tree: stored.config ?? {},
      integers: valuesOf(prior)?.values.integers ?? [],
      sensitive: notes.sensitive,
    };
    const request = renderRequestOf(
      config,
      intent.chart ?? (await chartFor(config, prior, session)),
      values,
      renderedRevision(stored, history),
    );
    definitions = trackedOf(
      await definitionsOf(request, [], helmFor(config, options.hiding.values, session), session),
      prior,
    );
  }
  const {sensitive, writeOnly} = notes;
  const expected = wantedOf(stored, options);
  return {
    operation: 'repair',
    release: stored,
    history,
    definitions,
    options,
    expected,
    notesAreKnown: true,
    chart: intent.chart,
    sensitive,
    writeOnly,
  };
}

/** The same apply may make what the chart looks for in the cluster. A new release's plan is left open for that. */
async function renderAnew(
  request: RenderRequest,
  secondValues: Values,
  {isCreate, options}: {isCreate: boolean; options: ReleaseOptions},
  helm: Helm,
  session: Session,
): Promise<Rendered & Pick<Decided, 'expected'>> {
  const withMoreApis = async () => {
    const coming = await unservedApis(request, session);
    return coming.length ? render(request, {coming}, helm, session).catch(() => 'fails' as const) : undefined;
  };
  const rendered = await render(request, {secondValues}, helm, session).catch(async (error: unknown) => {
    const mayPass = error instanceof RenderProblem && !error.mayPassLater && typeof (await withMoreApis()) === 'object';
    throw mayPass ? new RenderProblem(error.detail, true) : error;
  });
  const expected = agreedObjects(rendered, options);
  if (!isCreate || !expected) return {...rendered, expected};
  const names = [...expected.values()].map(({object}) => object.metadata.name);
  if (rendered.missed.some((path) => !names.includes(path.split('/').at(-1)))) return rendered;
  const other = await withMoreApis();
  const isSame = !other || (other !== 'fails' && agreedObjects({...rendered, second: other.release}, options));
  return {...rendered, expected: isSame ? expected : undefined};
}
