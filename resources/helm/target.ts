// Decides what an apply is to make of a release: the revision that it has, an unfinished one, or a new one.
import type {PlannedHook} from '../../provider/engine/bundle/changes/changes.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {definitionsOf} from '../../provider/helm/chart-definitions.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {agreedNotes} from '../../provider/helm/compare.ts';
import type {ReleaseOptions, Target} from '../../provider/helm/deploy.ts';
import {lastDeployed, renderedRevision, sinceInstall} from '../../provider/helm/history.ts';
import {plannedHooks} from '../../provider/helm/hooks.ts';
import {hasEdits, mayLookUp, withKeptValues} from '../../provider/helm/kept-values.ts';
import {keyIn, wantedOf} from '../../provider/helm/manifest.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import type {Helm} from '../../provider/helm/program.ts';
import {chartIdOf, historyOf, readRevision, type Release, type Revision} from '../../provider/helm/record.ts';
import {renderAgain, renderAnew} from '../../provider/helm/render-revision.ts';
import {lint, render, type Rendered} from '../../provider/helm/render.ts';
import type {RenderRequest} from '../../provider/helm/run-chart.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
import {helmInput, mergeTrees, sameValues, textsAt, type Values} from '../../provider/helm/values.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {sameValue, type State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf, renderRequestOf, reusesValues} from './arguments.ts';
import {chartFor, helmFor} from './chart.ts';
import {secretsOf, withProvenance} from './hiding.ts';
import type {Intent} from './intent.ts';
import {mayTakeOver} from './resuming.ts';
import {anotherOwner, isAnothers, trackingOf} from './state.ts';
import {valuesOf, type WriteOnlyPaths} from './values.ts';

export interface DecidedTarget extends Target {
  options: ReleaseOptions;
  /** The manifest's objects, with unknown values where another render may differ. Unset if its objects may, too. */
  expected?: WantedObjects;
  hooks: PlannedHook[];
  /** Whether another render gives the same notes. */
  notesAreKnown: boolean;
  chart?: Chart;
  sensitive: readonly ValuePath[];
  writeOnly?: WriteOnlyPaths;
}

/** Undefined while a value is unknown. */
export async function decideTarget(intent: Intent, session: Session): Promise<DecidedTarget | undefined> {
  const {prior, config} = intent;
  const [id, notes] = [nameOf(config), prior ? trackingOf(prior).notes : undefined];
  const all = await historyOf(id, session);
  if (prior) await refuseIfMovedOn(prior, all, session);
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
      const expected = await objectsToRestore(
        {prior, stored, history, options},
        async () => requestAt(0),
        helm,
        session,
      );
      return {
        ...common,
        options: withProvenance(options, config, {release: stored, chart}),
        hooks: isDone || !options.runsHooks ? [] : plannedHooks(operation, stored, stored),
        wanted: expected,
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
  const hooks = options.runsHooks ? plannedHooks(operation, rendered.release, rendered.second) : [];
  const {definitions, expected} = rendered;
  const sourced = withProvenance(options, config, {release, chart});
  return {...common, options: sourced, operation, release, definitions, expected, hooks, notesAreKnown};
}

async function refuseIfMovedOn(prior: State, history: readonly Revision[], session: Session): Promise<void> {
  const [{notes}, latest] = [trackingOf(prior), sinceInstall(history).at(-1)];
  if (await isAnothers(prior, history, session)) throw anotherOwner(nameOf(prior));
  if (!latest || latest.uid === notes.seen?.uid) return;
  throw new Problem(
    `The ${describeRelease(nameOf(prior))} has changed since it was last read`,
    `Its last revision is now ${latest.number}. Nothing was written. Plan again, with a refresh.`,
  );
}

const trackedOf = (definitions: Rendered['definitions'], prior: State | null) =>
  definitions.filter((item) => prior && trackingOf(prior).definitions.includes(keyIn(item, nameOf(prior).namespace)));

/** A revision's objects. Where one was edited, the chart says whether an upgrade would keep that edit. */
async function objectsToRestore(
  {
    prior,
    stored,
    history,
    options,
  }: {prior: State | null; stored: Release} & Pick<DecidedTarget, 'history' | 'options'>,
  requestFor: () => Promise<RenderRequest>,
  helm: Helm,
  session: Session,
): Promise<WantedObjects> {
  const [wanted, record] = [wantedOf(stored, options), prior && trackingOf(prior).record];
  if (!record || !mayLookUp(stored) || !hasEdits(wanted, record, options)) return wanted;
  const request = {...(await requestFor()), revision: (history.at(-1)?.number ?? 0) + 1};
  if (!request.chart.mayLookUp && !/\blookup\b/.test(JSON.stringify(stored.config))) return wanted;
  const {release} = await render({...request, skipDefinitions: true}, {}, helm, session);
  return withKeptValues(wanted, wantedOf(release, options), record, options);
}

/** The objects come from the record, so what was drawn at random stays. Only crds/ and lookups need the chart. */
async function repairOf(
  intent: Intent & {prior: State},
  stored: Release,
  history: readonly Revision[],
  session: Session,
): Promise<DecidedTarget> {
  const {prior, config} = intent;
  const {definitions: keys, notes} = trackingOf(prior);
  const {sensitive, writeOnly} = notes;
  const options = optionsOf(config, secretsOf(prior, sensitive, [stored]));
  const helm = helmFor(config, options.hiding.values, session);
  const request = lazy(async () => {
    const values = {tree: stored.config ?? {}, integers: valuesOf(prior)?.values.integers ?? [], sensitive};
    const chart = intent.chart ?? (await chartFor(config, prior, session));
    return renderRequestOf(config, chart, values, renderedRevision(stored, history));
  });
  const definitions = keys.length ? trackedOf(await definitionsOf(await request(), [], helm, session), prior) : [];
  const expected = await objectsToRestore({prior, stored, history, options}, request, helm, session);
  return {
    operation: 'repair',
    release: stored,
    history,
    definitions,
    options: withProvenance(options, config, {release: stored, chart: intent.chart}),
    hooks: [],
    wanted: expected,
    expected,
    notesAreKnown: true,
    chart: intent.chart,
    sensitive,
    writeOnly,
  };
}
