// Makes a revision, or repairs one: the tasks of any set, with Helm's record, crds/ and hooks among them.
import {awaitingPrerequisites, writeProgress} from '../engine/apply/prerequisites.ts';
import {BundleApply} from '../engine/bundle/apply.ts';
import {createNamespace, withNamespaceAdvice} from '../engine/bundle/namespace.ts';
import {readObjects} from '../engine/bundle/reads.ts';
import {removeMembers} from '../engine/bundle/removal.ts';
import type {Replacements} from '../engine/bundle/shown.ts';
import {runTasks, tasksOf, type SetTasks, type Task} from '../engine/bundle/tasks.ts';
import {withWaitsFor} from '../engine/bundle/wait-rules.ts';
import type {WantedObjects} from '../engine/bundle/wanted.ts';
import {explainFailure, hasReason} from '../engine/session/failures.ts';
import type {Session} from '../engine/session/session.ts';
import {withTimeLimit} from '../engine/session/time-limit.ts';
import {onAbort} from '../support/async.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {sparedBy, writeDefinitions} from './definitions.ts';
import {createGenerated, generatedOf} from './generated.ts';
import {isPendingRevision, ownerIn, ownerLabels} from './history.ts';
import {checkHookLosses} from './hook-losses.ts';
import {hooksFor, runHooks} from './hooks.ts';
import {HeldRevision, overtaken, takeOver} from './lock.ts';
import {wantedOf} from './manifest.ts';
import {deletePodsOf} from './pods.ts';
import {releaseReadiness} from './readiness.ts';
import {deleteRevision, patchRevision, withStatus, type Release, type Revision} from './record.ts';
import {isNewRevision, type Contents, type ReleaseOptions, type ReleaseTarget} from './release.ts';
import {beyondHistory, inheritedLabels, setStatus, supersededBy} from './revisions.ts';

const TITLES = {install: 'Install', upgrade: 'Upgrade', rollback: 'Rollback', repair: 'Repair'};
const LONGEST_DESCRIPTION = 200;
/** For letting go of the lock after an interrupt. */
const LAST_WRITE_MS = 5000;

const task = (name: string, isDue: unknown, run: Task['run'], isSelfTimed = false): Task[] =>
  isDue ? [{name, run, isSelfTimed}] : [];

/** One install, upgrade, rollback or repair of a release. */
export class ReleaseApply {
  /** As its record has it. */
  release: Release;
  private history: readonly Revision[];
  private readonly held: HeldRevision;
  private hasBegun = false;
  private readonly wanted: WantedObjects;
  /** Objects that were there before, and were no members. */
  private adopted: string[] = [];
  private readonly earlier: ReadonlySet<string>;

  constructor(
    private readonly target: ReleaseTarget,
    private readonly contents: Contents,
    private readonly planned: Replacements,
    private readonly owner: string,
    private readonly options: ReleaseOptions,
  ) {
    ({release: this.release, history: this.history} = target);
    this.held = new HeldRevision(target.release);
    this.wanted = target.wanted ?? wantedOf(target.release, options);
    this.earlier = new Set(contents.record.members.keys());
  }

  /** Set once the revision is on record as this owner's. */
  get revision(): Revision | undefined {
    return this.hasBegun ? this.held.revision : undefined;
  }

  /** With `mayBeUndone`, it first notes which objects are not its to delete again. */
  async run(outer: Session, {mayBeUndone = false} = {}): Promise<void> {
    const {target, contents, options, held} = this;
    const stop = new AbortController();
    const unsubscribe = [outer.signal, held.lost].map((signal) => onAbort(signal, () => stop.abort(signal.reason)));
    const session = {...outer, signal: stop.signal, fieldValidation: 'Warn' as const};
    const apply = new BundleApply(contents.record, this.wanted, this.planned, {
      ...options,
      rerunsJobs: isNewRevision(target),
      spared: sparedBy([], target.release),
      awaitsDeletion: false,
      isElsewhere: (key) => contents.definitions.includes(key),
    });
    const pending = this.history.slice(-1).find(isPendingRevision);
    const tasks = [
      ...task('wait for the lock', pending, (it) => this.takeOver(pending as Revision, it), true),
      ...tasksOf(apply, this.ownTasks(mayBeUndone, session)),
    ];
    try {
      await runTasks(tasks, options.owner.title, ({run, isSelfTimed}) =>
        isSelfTimed ? run(session) : withTimeLimit(options.timeLimitMs, session, run),
      );
    } catch (error) {
      await this.rememberFailure(error, outer);
      throw error;
    } finally {
      held.stopRenewing();
      unsubscribe.forEach((end) => end());
    }
  }

  private ownTasks(mayBeUndone: boolean, lasting: Session): SetTasks {
    const {target, contents, options} = this;
    const {operation, release} = target;
    const isRepair = operation === 'repair';
    const hooks = (when: 'pre' | 'post') => {
      const event = isRepair || !options.runsHooks ? undefined : (`${when}-${operation}` as const);
      const isDue = event && hooksFor(release.hooks, event).length;
      return task(
        `run the ${event} hooks`,
        isDue,
        async (it) => event && runHooks(this.release, event, options, it),
        true,
      );
    };
    const isRestarted = options.recreatePods && /upgrade|rollback/.test(operation);
    return {
      begin: [
        ...task('check what the hooks delete', true, (it) => this.checkHooks(it)),
        ...task('remember what is adopted', mayBeUndone, (it) => this.rememberAdopted(it)),
        ...task('create the namespace', options.createNamespace && !this.history.length, (it) =>
          createNamespace(options.namespace, it, {name: options.namespace}),
        ),
        ...task('record the revision', true, (it) => (isRepair ? this.claim(it) : this.begin(it, lasting))),
        ...task('write crds/', true, (it) => writeDefinitions(target.definitions, this.wanted, contents, options, it)),
      ],
      beforeWrites: hooks('pre'),
      afterWrites: [
        ...task('create the objects without names', !isRepair && generatedOf(release).length, (it) =>
          createGenerated(release, options, it),
        ),
        ...task('delete the pods', isRestarted, (it) => deletePodsOf(contents.record, it)),
      ],
      prunesFirst: true,
      readiness: withWaitsFor(options.wait ? releaseReadiness(options) : undefined, options),
      afterWait: hooks('post'),
      confirm: (it) => this.held.confirm(it),
      finish: task('record the outcome', true, (it) => this.finish(it)),
    };
  }

  /** Lets go of what it adopted, so that undoing it deletes only what it made. */
  forgetAdopted(): void {
    for (const key of this.adopted) this.contents.record.members.delete(key);
  }

  /** Deletes the objects that it added. */
  async removeAdded(session: Session): Promise<void> {
    const {record, definitions} = this.contents;
    const spared = [...this.adopted, ...definitions];
    const added = [...record.members.keys()].filter((key) => !this.earlier.has(key) && !spared.includes(key));
    await withTimeLimit(this.options.timeLimitMs, session, (inner) =>
      removeMembers(record, added, 'prune', {...this.options, awaitsDeletion: false}, inner),
    );
  }

  /** Whether another run holds the release now, so that nothing may be undone. */
  get isOvertaken(): boolean {
    return this.held.lost.aborted;
  }

  private async takeOver(pending: Revision, session: Session): Promise<void> {
    this.history = this.history.with(-1, await takeOver(this.release, pending, this.options.timeLimitMs, session));
  }

  private async checkHooks(session: Session): Promise<void> {
    await checkHookLosses(this.target, this.contents.record, this.options, session);
    if (session.diagnostics.failed) throw new AggregateError([]);
  }

  private async rememberAdopted(session: Session): Promise<void> {
    const added = [...this.wanted.values()].filter(({key}) => !this.earlier.has(key));
    const found = await readObjects(added, ({object}) => object, this.options.owner, session);
    this.adopted = [...found.keys()].map(({key}) => key);
  }

  /** A repair makes no revision. It only gives the deployed one to this owner, and to this description. */
  private async claim(session: Session): Promise<void> {
    const {release, held, owner, history} = this;
    const {description} = this.options;
    held.revision = history.find(({number}) => number === release.version);
    await held.confirm(session);
    const described =
      description && description !== release.info.description
        ? withStatus(release, 'deployed', description)
        : undefined;
    if (held.revision && (described || (owner && ownerIn(history) !== owner))) {
      const change = {release: described, labels: ownerLabels(owner, release.version)};
      held.revision = await patchRevision(release, held.revision, change, session).catch((error: unknown) =>
        Promise.reject(hasReason(error, 'Conflict') ? overtaken(release) : error),
      );
    }
    [this.release, this.hasBegun] = [described ?? release, true];
  }

  private async begin(session: Session, lasting: Session): Promise<void> {
    const {operation, release} = this.target;
    const now = new Date().toISOString();
    const info = {...release.info, first_deployed: release.info.first_deployed || now, last_deployed: now};
    const pending = withStatus(
      {...release, info},
      `pending-${operation}`,
      `${TITLES[operation]} by Terraform is under way`,
    );
    const labels = {...inheritedLabels(this.history), ...ownerLabels(this.owner, release.version)};
    const same = this.history.find(({number}) => number === release.version);
    const context = {action: `write revision ${release.version} of ${this.options.owner.title}`};
    try {
      await awaitingPrerequisites({apiVersion: 'v1', kind: 'Secret'}, context, writeProgress(), session, () =>
        this.held.take(pending, labels, same, session),
      );
    } catch (error) {
      if (hasReason(error, 'AlreadyExists'))
        throw new Problem(`Cannot ${context.action}`, 'Someone else has just made it. Plan again.');
      throw withNamespaceAdvice(error) ?? explainFailure(error, context);
    }
    [this.release, this.hasBegun] = [pending, true];
    this.held.keepAlive(lasting);
    const others = this.history.filter((revision) => revision !== same);
    const dropped = beyondHistory(others, this.options.maxHistory);
    await Promise.all(dropped.map((revision) => deleteRevision(release, revision, session)));
    this.history = others.filter((revision) => !dropped.includes(revision));
  }

  private async rememberFailure(error: unknown, session: Session): Promise<void> {
    const {operation} = this.target;
    if (!this.release.info.status.startsWith('pending') || !this.hasBegun) return;
    const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
    const cause = first instanceof Problem ? `: ${first.summary}` : '';
    this.release = withStatus(
      this.release,
      'failed',
      `${TITLES[operation]} failed${cause}`.slice(0, LONGEST_DESCRIPTION),
    );
    // The first error is the one to report. A revision that stays pending is taken over by the next run.
    await this.held.end(this.release, {...session, signal: AbortSignal.timeout(LAST_WRITE_MS)}).catch(() => {});
  }

  private async finish(session: Session): Promise<void> {
    const {operation, release} = this.target;
    if (operation === 'repair') return;
    const description =
      operation === 'rollback'
        ? release.info.description
        : (this.options.description ?? `${TITLES[operation]} complete`);
    const done = withStatus(this.release, 'deployed', description);
    await this.held.confirm(session);
    await this.held.end(done, session);
    this.release = done;
    await Promise.all(supersededBy(operation, this.history).map((it) => setStatus(release, it, 'superseded', session)));
  }
}
