// The plan of a release.
import {Masking} from '../../provider/engine/bundle/masking.ts';
import {planObjects} from '../../provider/engine/bundle/plan.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import type {ShownObjects} from '../../provider/engine/bundle/shown.ts';
import {inBundle, type WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import {rememberComing} from '../../provider/engine/reads/coming-kinds.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {definitionsToWrite, sparedBy, wantedDefinitions} from '../../provider/helm/definitions.ts';
import {manifestsOf} from '../../provider/helm/manifest.ts';
import {isNewRevision} from '../../provider/helm/release.ts';
import {generatedOf} from '../../provider/helm/generated.ts';
import {lastDeployed} from '../../provider/helm/history.ts';
import {checkHookLosses} from '../../provider/helm/hook-losses.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import {checkOffline} from '../../provider/helm/render.ts';
import {RenderProblem} from '../../provider/helm/run-chart.ts';
import {textsAt} from '../../provider/helm/values.ts';
import {blockAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import type {Json} from '../../provider/support/json.ts';
import type {Change, Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {HIDING_ARGUMENTS} from '../sets/objects.ts';
import {successorMark} from '../sets/succession.ts';
import {nameOf, optionsOf, renderRequestOf, withDefaults} from './arguments.ts';
import {chartFor, helmFor, isChartKnown} from './chart.ts';
import type {DecidedTarget} from './decision.ts';
import {intentOf, type Intent} from './intent.ts';
import {metadataOf, unknownMetadata, writeOnlyAmong} from './metadata.ts';
import {planOverUnfinished, planReleaseDestroy, planReplacement, warnOfRunning} from './resuming.ts';
import {releaseBlock} from './schema.ts';
import {progressOf, trackingOf} from './state.ts';
import {decideTarget} from './target.ts';
import {valuesOf} from './values.ts';

/** Terraform plans a resource again just before it applies it, so the apply takes that render. */
export const plannedTargets = () => new Map<string, DecidedTarget>();

export const targetKey = (config: State): string => digest(config as Json, 32);

const ARGUMENTS = [
  ...Object.entries(releaseBlock.attributes).flatMap(([name, {required, optional}]) =>
    required || optional ? [name] : [],
  ),
  ...Object.keys(releaseBlock.blocks),
];

/** What has to be known to say what becomes of the objects, apart from values. */
const NEEDED = [
  'name',
  'namespace',
  'postrender',
  'patches',
  'skip_schema_validation',
  'reuse_values',
  'reset_values',
  'skip_crds',
  'render_subchart_notes',
  'upgrade_install',
  'replace',
  'take_ownership',
  'prune_data',
  'ignore_fields',
  ...HIDING_ARGUMENTS,
];

export async function planRelease({prior, config: given}: Change, session: Session): Promise<Plan> {
  const args = withDefaults(given);
  const open: State = {
    ...args,
    version: given.version ?? UNKNOWN,
    description: given.description ?? prior?.description ?? null,
    id: given.name,
    status: 'deployed',
    metadata: unknownMetadata(args),
    objects: UNKNOWN,
    changes: UNKNOWN,
    tracking: UNKNOWN,
    chart_digest: UNKNOWN,
    data_deletions: prior?.data_deletions ?? 0,
  };
  const moved = ['name', 'namespace'].filter((name) => prior && !sameValue(prior[name], args[name]));
  if (prior && moved.length) {
    await planReleaseDestroy(prior, session, 'unwarned');
    return {state: open, replace: moved.map((name) => [name])};
  }
  const state = await planState(await intentOf(prior, given, session), open, targetKey(given), session);
  return {state, private: prior ? undefined : successorMark(describeRelease(nameOf(args)), session)};
}

const hasSameArguments = (prior: State, planned: State) =>
  ARGUMENTS.every((name) => sameValue(prior[name], planned[name]));

/** The plan with what is known of the chart. */
function withChart(open: State, {prior, config, isUnchanged}: Intent, chart: Chart | undefined): State {
  const earlier = isUnchanged && prior ? prior : {version: UNKNOWN, chart_digest: UNKNOWN};
  return {
    ...open,
    version: config.version ?? chart?.version ?? earlier.version,
    chart_digest: chart?.digest ?? earlier.chart_digest,
  };
}

/** Whether state alone says that the release is in sync. */
const isIdle = (intent: Intent, prior: State, open: State, session: Session) =>
  intent.isUnchanged &&
  hasSameArguments(prior, withChart(open, intent, intent.chart)) &&
  (!progressOf(prior).drifted || session.offline);

function mayBeRendered({prior, config, isUnchanged}: Intent, session: Session): boolean {
  // A password that is read anew for each run need not be known for a release that stays.
  const needsChart = !isUnchanged || (prior && trackingOf(prior).definitions.length);
  return !NEEDED.some((name) => hasUnknown(config[name])) && (!needsChart || isChartKnown(config, session));
}

async function planState(intent: Intent, open: State, key: string, session: Session): Promise<State> {
  const {prior, config} = intent;
  if (prior && isIdle(intent, prior, open, session)) return prior;
  const isReplacement = !prior && (await planReplacement(config, session));
  const mayRender = mayBeRendered(intent, session);
  const decided =
    mayRender && !session.offline ? await deferring(session, () => decideTarget(intent, session)) : undefined;
  if (!decided) {
    const undecided = withChart(open, intent, await checkWhatIsKnown(intent, mayRender, session));
    // A release that has just moved in may turn out to need nothing, and then stays without a digest.
    return prior && prior.chart_digest == null ? {...undecided, chart_digest: UNKNOWN} : undecided;
  }
  session.clusterState.get(plannedTargets).set(key, decided);
  // Its CRDs are coming also when nothing else is known of its objects.
  if (!decided.expected)
    for (const {manifest} of [...(decided.definitions ?? []), ...manifestsOf(decided.release)])
      rememberComing(manifest, session);
  warnOfState(decided, prior, session);
  if (decided.inTheWay && !isReplacement) warnOfRunning(nameOf(config), decided.inTheWay, session);
  const planned = withChart(open, intent, decided.chart);
  if (prior) return planUpdate(intent, prior, planned, decided, session);
  // A replacement finds the release gone at apply, and may then take another version.
  return lastDeployed(decided.history) ? open : planCreate(config, planned, decided, isReplacement, session);
}

function warnOfState({state, release, history, operation}: DecidedTarget, prior: State | null, {diagnostics}: Session) {
  const [title, latest] = [describeRelease(release), history.at(-1)];
  const standing = `Revision ${latest?.number} is ${latest?.status}.`;
  if (state === 'locked')
    diagnostics.warn(
      `The ${title} is locked`,
      `${standing} The apply waits while its run is alive, and takes over if that has died.`,
    );
  else if (!prior && lastDeployed(history))
    diagnostics.warn(
      `The ${title} exists`,
      'Unless this plan replaces it, it is taken over, and its objects get the values that the chart sets.',
    );
  else if (prior && progressOf(prior).foreign) {
    const effect =
      operation === 'repair'
        ? 'It is what the configuration renders, and stays.'
        : 'The apply brings the release back to the configuration.';
    diagnostics.warn(
      `The ${title} has a revision that was not made or finished from this state`,
      `${standing} ${effect}`,
    );
  }
}

async function planReleaseObjects(
  decided: DecidedTarget,
  expected: WantedObjects,
  prior: State | null,
  outer: Session,
) {
  const {options, release, hooks} = decided;
  const session = {...outer, fieldValidation: 'Warn' as const};
  const {record, definitions: tracked} = prior ? trackingOf(prior) : {record: newRecord(), definitions: []};
  const definitions = wantedDefinitions(decided.definitions ?? [], expected, options);
  const rules = {...options, spared: sparedBy(tracked, release), rerunsJobs: isNewRevision(decided)};
  const earlier = prior ? {record, objects: prior.objects as ShownObjects} : undefined;
  const nameless =
    decided.operation === 'repair' ? [] : generatedOf(release).map((it) => ({object: inBundle(it, options)}));
  const [planned] = await Promise.all([
    planObjects({all: new Map([...definitions, ...expected]), prior: earlier, hooks, nameless}, rules, session),
    definitionsToWrite(definitions, record, 'plan', options, session),
    checkHookLosses(decided, record, options, session),
  ]);
  return planned;
}

async function planCreate(
  config: State,
  open: State,
  decided: DecidedTarget,
  isReplacement: boolean,
  session: Session,
) {
  const planned = isReplacement ? open : {...open, data_deletions: await planOverUnfinished(config, decided, session)};
  if (!decided.expected) return planned;
  const {objects, changes} = await planReleaseObjects(decided, decided.expected, null, session);
  // By the apply, what the chart now finds of the earlier release may be gone.
  const isOpen = isReplacement && decided.chart?.mayLookUp;
  const possible = decided.possible?.map((key) => new Masking(decided.options.hiding, '').maskKey(key));
  const unknown = [...(isOpen ? Object.keys(objects) : []), ...(possible ?? [])].map((key) => [key, UNKNOWN]);
  // The apply's render may have the API, and then says more of the objects that depend on it.
  const text = possible?.length ? UNKNOWN : changes || null;
  return {...planned, changes: text, objects: {...objects, ...Object.fromEntries(unknown)}};
}

async function planUpdate(intent: Intent, prior: State, planned: State, decided: DecidedTarget, session: Session) {
  if (!decided.expected) return planned;
  const {objects, changes, hasWrites, dataDeletions} = await planReleaseObjects(
    decided,
    decided.expected,
    prior,
    session,
  );
  const isSettled =
    decided.operation === 'repair' && !hasWrites && decided.state !== 'revised by helm' && prior.status === 'deployed';
  // Also where the chart's files differ: one that changes no object is no reason for a plan.
  if (isSettled && hasSameArguments(prior, planned)) return prior;
  const metadata = plannedMetadata(intent, decided);
  return {
    ...planned,
    objects,
    changes: changes || null,
    metadata,
    data_deletions: Number(planned.data_deletions) + dataDeletions,
  };
}

function plannedMetadata({prior, config, isUnchanged}: Intent, decided: DecidedTarget): State | undefined {
  const {operation, release, sensitive, options, notesAreKnown} = decided;
  if (operation === 'repair' && isUnchanged) return blockAt(prior, 'metadata');
  const metadata = metadataOf(release, writeOnlyAmong(sensitive, release, config), options.hiding.provenance);
  if (operation === 'repair') return metadata;
  return {
    ...metadata,
    last_deployed: UNKNOWN,
    ...(operation === 'install' && {first_deployed: UNKNOWN}),
    ...(!notesAreKnown && {notes: UNKNOWN}),
  };
}

/** A template that stops on what the cluster lacks is tried again at apply. */
async function deferring<T>(session: Session, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof RenderProblem) || !error.mayPassLater) throw error;
    const advice =
      'The chart looks for something that the cluster does not have yet. If that stays so, the apply fails before it writes anything.';
    session.diagnostics.warn('The chart cannot be rendered yet', `${error.detail}\n\n${advice}`, error.path);
    return undefined;
  }
}

/** Finds a missing chart and, without a cluster, the faults that do not depend on one. */
async function checkWhatIsKnown(
  {prior, config, chart: local}: Intent,
  mayRender: boolean,
  session: Session,
): Promise<Chart | undefined> {
  // Which version is installed is not known yet.
  const mayFollowRelease =
    !prior && config.version == null && (config.upgrade_install !== false || config.replace !== false);
  if (!isChartKnown(config, session)) return undefined;
  const chart = local ?? (await chartFor(config, prior, session));
  const values = mayRender && session.offline && config.reuse_values !== true && valuesOf(config)?.values;
  if (values) {
    const helm = helmFor(config, optionsOf(config, textsAt(values.tree, values.sensitive)).hiding.values, session);
    await deferring(session, () => checkOffline(renderRequestOf(config, chart, values, 1), helm));
  }
  return mayFollowRelease ? undefined : chart;
}
