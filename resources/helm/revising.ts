// Renders the configuration for a release: as a new revision, or to see whether the last one is the same.
import type {Session} from '../../provider/engine/session/session.ts';
import type {Chart} from '../../provider/helm/chart.ts';
import {agreedNotes} from '../../provider/helm/compare.ts';
import {hasOwner, lastDeployed, renderedRevision, sinceInstall, wasInstalled} from '../../provider/helm/history.ts';
import {plannedHooks} from '../../provider/helm/hooks.ts';
import {chartIdOf, readRevision, type Release} from '../../provider/helm/record.ts';
import type {ReleaseOptions} from '../../provider/helm/release.ts';
import {renderAgain, renderAnew} from '../../provider/helm/render-revision.ts';
import {lint, type Rendered} from '../../provider/helm/render.ts';
import type {RenderRequest} from '../../provider/helm/run-chart.ts';
import {helmInput, mergeTrees, pathsWhere, sameValues, textsAt} from '../../provider/helm/values.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import {dig, type JsonObject} from '../../provider/support/json.ts';
import {nameOf, optionsOf, renderRequestOf, reusesValues} from './arguments.ts';
import {chartFor, helmFor} from './chart.ts';
import type {FoundRelease, PlannedRelease} from './decision.ts';
import {withProvenance} from './hiding.ts';
import {objectsToRestore, trackedOf} from './repair.ts';
import {isImported, progressOf} from './state.ts';
import {valuesOf, writeOnlyNames, type GivenValues} from './values.ts';

/** Write-only values come from the last revision that Terraform made, since a later one may have changed them. */
async function givenValues({prior, config, stored, history}: FoundRelease, session: Session) {
  if (!prior || !stored) return valuesOf(config);
  const own = writeOnlyNames(config).length ? sinceInstall(history).findLast(hasOwner) : undefined;
  const sent = own && own.number !== stored.version ? await readRevision(nameOf(config), own.number, session) : stored;
  const paths = progressOf(prior).writeOnly ?? (isImported(prior) ? {} : undefined);
  return valuesOf(config, {prior, tree: sent.config ?? {}, paths});
}

export class Revising {
  readonly operation: 'install' | 'upgrade';
  private readonly sensitive: readonly IndexedPath[];
  private readonly options: ReleaseOptions;

  /** Undefined while a value is unknown. */
  static async of(found: FoundRelease, session: Session): Promise<Revising | undefined> {
    const {prior, config, history, stored} = found;
    const [given, deployed] = [await givenValues(found, session), lastDeployed(history)];
    if (!given) return undefined;
    const installed = (prior && progressOf(prior).chart) ?? (deployed && chartIdOf(stored));
    const chart = found.chart ?? (await chartFor(config, prior, session, installed));
    const reusing =
      deployed && reusesValues(config) ? await readRevision(nameOf(config), deployed.number, session) : undefined;
    return new Revising(found, given, chart, reusing, session);
  }

  private constructor(
    private readonly found: FoundRelease,
    private readonly given: GivenValues,
    private readonly chart: Chart,
    /** The revision whose values the given ones are laid over. */
    private readonly reusing: Release | undefined,
    private readonly session: Session,
  ) {
    const {prior, config, history} = found;
    const paths = [...given.values.sensitive, ...(reusing && prior ? progressOf(prior).sensitive : [])];
    this.sensitive = [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
    this.options = optionsOf(config, textsAt(this.merged(given.values.tree), this.sensitive));
    const installsAgain = !prior && config.replace === true && !lastDeployed(history);
    this.operation = wasInstalled(history) && !installsAgain ? 'upgrade' : 'install';
  }

  /** The last revision, if it is what the configuration renders. */
  async sameRevision(): Promise<PlannedRelease | undefined> {
    const {found, chart, options, session} = this;
    const {stored, prior, config} = found;
    if (!stored || !this.isInputOf(stored)) return undefined;
    const [request, again] = (await this.fittingRender(stored)) ?? [];
    if (!request || !again) return undefined;
    const isDone = stored.info.status === 'deployed';
    // Moving in changes nothing: crds/ that are not tracked yet come with the next revision.
    const isChartEdited =
      prior?.chart_digest && (prior.chart_digest !== chart.digest || prior.skip_crds !== config.skip_crds);
    const wanted = await objectsToRestore({...found, stored}, options, async () => request, session);
    return {
      ...this.outcomeOf(stored),
      operation: isDone ? 'repair' : this.operation,
      definitions: !isDone || isChartEdited ? again.definitions : trackedOf(again.definitions, prior),
      hooks: isDone ? [] : this.hooksOf(stored, stored),
      wanted,
      expected: wanted,
      notesAreKnown: true,
    };
  }

  async newRevision(): Promise<PlannedRelease> {
    const {found, given, operation, options, helm} = this;
    const {stored, history, prior, config} = found;
    const version = (history.at(-1)?.number ?? 0) + 1;
    const request = this.requestAt(operation === 'upgrade' ? version : 1);
    const rendered = await renderAnew(request, given.secondValues, {isCreate: !prior, options}, helm, this.session);
    if (config.lint === true) await lint(request, helm);
    const draws = [rendered.release.info.notes, rendered.second?.info.notes];
    const {notes, isKnown} = agreedNotes(
      draws,
      stored?.info.notes,
      this.chart.hasSubchartNotes && request.subchartNotes === true,
    );
    const info = {
      status: 'failed',
      first_deployed: operation === 'upgrade' ? stored?.info.first_deployed : undefined,
      notes,
    };
    const values = this.reusing ? rendered.release.config : helmInput(given.values).input;
    return {
      ...this.outcomeOf({...rendered.release, version, info, config: values}),
      operation,
      definitions: rendered.definitions,
      hooks: this.hooksOf(rendered.release, rendered.second),
      expected: rendered.expected,
      possible: rendered.possible,
      notesAreKnown: isKnown,
    };
  }

  /** The first request whose render the revision fits. A record does not say which of its reused numbers were integers. */
  private async fittingRender(stored: Release): Promise<[RenderRequest, Rendered] | undefined> {
    const base = this.requestAt(renderedRevision(stored, this.found.history));
    const values = {...base.values, tree: this.merged(base.values.tree)};
    const whole = pathsWhere(this.reusing?.config ?? {}, Number.isInteger).filter((path) =>
      Number.isInteger(dig(values.tree, ...path)),
    );
    const asIntegers = {
      ...values,
      integers: [...values.integers, ...whole],
      sensitive: [...values.sensitive, ...whole],
    };
    // Helm writes reused values among the chart's defaults, and the revision may have been made either way.
    const ways = this.reusing && base.revision > 1 ? [undefined, this.reusing] : [this.reusing];
    const requests = ways.flatMap((reusing) =>
      [values, ...(whole.length ? [asIntegers] : [])].map((it) => ({...base, reusing, values: it})),
    );
    for (const request of requests) {
      const again = await renderAgain(stored, request, this.options, this.helm, this.session);
      if (again) return [request, again];
    }
    return undefined;
  }

  private get helm() {
    return helmFor(this.found.config, this.options.hiding.values, this.session);
  }

  private merged(tree: JsonObject): JsonObject {
    return mergeTrees(this.reusing?.config ?? {}, tree);
  }

  private isInputOf(stored: Release): boolean {
    const trees = [this.given.values.tree, helmInput(this.given.values).input];
    return (
      chartIdOf(stored).version === this.chart.version &&
      trees.some((tree) => sameValues(this.merged(tree), stored.config ?? {}))
    );
  }

  private requestAt(revision: number) {
    return {...renderRequestOf(this.found.config, this.chart, this.given.values, revision), reusing: this.reusing};
  }

  private hooksOf(release: Release, second: Release | undefined) {
    return plannedHooks(this.operation, release, second, this.options.runsHooks);
  }

  private outcomeOf(release: Release) {
    const {found, chart, sensitive, given} = this;
    const options = withProvenance(this.options, found.config, {release, chart});
    return {release, history: found.history, options, chart, sensitive, writeOnly: given.writeOnly};
  }
}
