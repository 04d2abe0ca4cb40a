// The plan of a release.
import {planObjects} from '../../provider/engine/bundle/plan.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import type {ShownObjects} from '../../provider/engine/bundle/shown.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {definitionsToWrite, sparedBy, wantedDefinitions} from '../../provider/helm/definitions.ts';
import {isNewRevision} from '../../provider/helm/deploy.ts';
import {lastDeployed} from '../../provider/helm/history.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import {checkOffline} from '../../provider/helm/render.ts';
import {RenderProblem} from '../../provider/helm/run-chart.ts';
import {textsAt} from '../../provider/helm/values.ts';
import {blockAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import type {Json} from '../../provider/support/json.ts';
import type {Change, Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {HIDING_ARGUMENTS} from '../bundle/objects.ts';
import {successorMark} from '../bundle/succession.ts';
import {CHART_ARGUMENTS, nameOf, optionsOf, renderRequestOf, withDefaults} from './arguments.ts';
import {chartFor, helmFor} from './chart.ts';
import {intentOf, type Intent} from './intent.ts';
import {metadataOf, unknownMetadata, writeOnlyAmong} from './metadata.ts';
import {planOverUnfinished, planReleaseDestroy, planReplacement} from './resuming.ts';
import {releaseBlock} from './schema.ts';
import {trackingOf} from './state.ts';
import {decideTarget, type DecidedTarget} from './target.ts';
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

async function planState(intent: Intent, open: State, key: string, session: Session): Promise<State> {
  const {prior, config} = intent;
  const tracking = prior ? trackingOf(prior) : undefined;
  const hasSameArguments = (planned: State) =>
    prior && ARGUMENTS.every((name) => sameValue(prior[name], planned[name]));
  const withChart = (chart: Chart | undefined): State => ({
    ...open,
    version: config.version ?? chart?.version ?? (intent.isUnchanged ? prior?.version : UNKNOWN),
    chart_digest: chart?.digest ?? (intent.isUnchanged ? prior?.chart_digest : UNKNOWN),
  });
  const isIdle = intent.isUnchanged && hasSameArguments(withChart(intent.chart));
  if (prior && isIdle && (!tracking?.notes.drifted || session.offline)) return prior;

  const isReplacement = !prior && (await planReplacement(config, session));
  // A password that is read anew for each run need not be known for a release that stays.
  const needsChart = !intent.isUnchanged || tracking?.definitions.length;
  const mayRender = ![...NEEDED, ...(needsChart ? CHART_ARGUMENTS : [])].some((name) => hasUnknown(config[name]));
  const decided = await deferring(session, async () =>
    mayRender && !session.offline ? decideTarget(intent, session) : undefined,
  );
  if (!decided) {
    const undecided = withChart(await checkWhatIsKnown(intent, mayRender, session));
    // A release that has just moved in may turn out to need nothing, and then stays without a digest.
    return prior && prior.chart_digest == null ? {...undecided, chart_digest: UNKNOWN} : undecided;
  }
  session.clusterState.get(plannedTargets).set(key, decided);
  const {operation, release, expected, options, history} = decided;
  if (!prior && lastDeployed(history)) {
    session.diagnostics.warn(
      `The ${describeRelease(release)} exists`,
      'Unless this plan replaces it, it is taken over, and its objects get the values that the chart sets.',
    );
    // A replacement finds it gone at apply, and may then take another version.
    return open;
  }
  const planned = withChart(decided.chart);
  if (!prior && !isReplacement) planned.data_deletions = await planOverUnfinished(config, decided, session);
  if (!expected) return planned;

  const definitions = wantedDefinitions(decided.definitions ?? [], expected, options);
  const record = tracking?.record ?? newRecord();
  const rules = {
    ...options,
    spared: sparedBy(tracking?.definitions ?? [], release),
    rerunsJobs: isNewRevision(decided),
  };
  const earlier = prior ? {record, objects: prior.objects as ShownObjects} : undefined;
  const [{objects, changes, hasWrites, dataDeletions}] = await Promise.all([
    planObjects({all: new Map([...definitions, ...expected]), prior: earlier, hooks: decided.hooks}, rules, session),
    definitionsToWrite(definitions, record, 'plan', options, session),
  ]);
  if (!prior) {
    // By the apply, what the chart now finds of the earlier release may be gone.
    const isOpen = isReplacement && decided.chart?.mayLookUp;
    return {
      ...planned,
      changes: changes || null,
      objects: isOpen ? Object.fromEntries(Object.keys(objects).map((it) => [it, UNKNOWN])) : objects,
    };
  }
  if (tracking?.notes.foreign) {
    const {number, status} = history.at(-1) ?? {};
    session.diagnostics.warn(
      `The ${describeRelease(release)} has a revision that this state did not finish`,
      `Revision ${number} is ${status}. ${operation === 'repair' ? 'It is what the configuration renders, and stays.' : 'The apply brings the release back to the configuration.'}`,
    );
  }
  const isSettled = operation === 'repair' && !hasWrites && !tracking?.notes.foreign && prior.status === 'deployed';
  if (isSettled && hasSameArguments(planned) && (prior.chart_digest ?? planned.chart_digest) === planned.chart_digest)
    return prior;

  const metadata = metadataOf(release, writeOnlyAmong(decided.sensitive, release, config), options.hiding.provenance);
  const times = {last_deployed: UNKNOWN, ...(operation === 'install' && {first_deployed: UNKNOWN})};
  const drawn = !decided.notesAreKnown && {notes: UNKNOWN};
  return {
    ...planned,
    objects,
    changes: changes || null,
    metadata:
      operation === 'repair'
        ? intent.isUnchanged
          ? blockAt(prior, 'metadata')
          : metadata
        : {...metadata, ...times, ...drawn},
    data_deletions: Number(planned.data_deletions) + dataDeletions,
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
  if (CHART_ARGUMENTS.some((name) => hasUnknown(config[name]))) return undefined;
  const chart = local ?? (await chartFor(config, prior, session));
  const values = mayRender && session.offline && config.reuse_values !== true && valuesOf(config)?.values;
  if (values) {
    const helm = helmFor(config, optionsOf(config, textsAt(values.tree, values.sensitive)).hiding.values, session);
    await deferring(session, () => checkOffline(renderRequestOf(config, chart, values, 1), helm));
  }
  return mayFollowRelease ? undefined : chart;
}
