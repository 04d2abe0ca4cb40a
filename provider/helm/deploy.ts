// Makes a revision: its record first, then crds/, hooks, objects and the wait, and pruning last.
import {awaitingPrerequisites, writeProgress} from '../engine/apply/prerequisites.ts';
import {BundleApply} from '../engine/bundle/apply.ts';
import {createNamespace, withNamespaceAdvice} from '../engine/bundle/namespace.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import {readObjects} from '../engine/bundle/reads.ts';
import type {BundleRecord} from '../engine/bundle/record.ts';
import {removeMembers} from '../engine/bundle/removal.ts';
import type {Replacements} from '../engine/bundle/shown.ts';
import type {WantedObjects} from '../engine/bundle/wanted.ts';
import {explainFailure, hasReason} from '../engine/common/failures.ts';
import type {Session} from '../engine/common/session.ts';
import {withTimeLimit} from '../engine/common/time-limit.ts';
import {builtInKind} from '../objects/built-in.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {definitionsToWrite, sparedBy, wantedDefinitions} from './definitions.ts';
import {ownerIn, ownerLabels, sinceInstall} from './history.ts';
import {hooksFor, runHooks, type HookEvent} from './hooks.ts';
import {wantedOf} from './manifest.ts';
import {deletePodsOf} from './pods.ts';
import {
  createRevision,
  deleteRevision,
  historyOf,
  labelRevision,
  readRevision,
  updateRevision,
  withStatus,
  type Release,
  type Revision,
} from './record.ts';

export interface ReleaseOptions extends BundleOptions {
  /** For each hook, and for writing the objects and waiting for them. */
  timeLimitMs: number;
  runsHooks: boolean;
  wait: boolean;
  waitForJobs: boolean;
  createNamespace: boolean;
  recreatePods: boolean;
  /** 0 keeps all. */
  maxHistory: number;
  description?: string;
}

/** What the caller keeps of a release's objects. Each step brings it up to date. */
export interface Contents {
  record: BundleRecord;
  /** The keys of the members that came from crds/. */
  definitions: string[];
}

export interface Target {
  /** A repair brings the objects back to a deployed revision, and runs no hook. */
  operation: 'install' | 'upgrade' | 'rollback' | 'repair';
  /** A revision of `history` is carried on with. Any other is new. */
  release: Release;
  history: readonly Revision[];
  /** Undefined leaves those of `contents` as they are. */
  definitions?: readonly PlacedManifest[];
  /** The objects, where they are not quite those of the release's manifest. */
  wanted?: WantedObjects;
}

export const isNewRevision = ({release, history}: Target): boolean =>
  !history.some(({number}) => number === release.version);

const TITLES = {install: 'Install', upgrade: 'Upgrade', rollback: 'Rollback', repair: 'Repair'};
const LONGEST_DESCRIPTION = 200;

/** One install, upgrade, rollback or repair of a release. */
export class ReleaseApply {
  /** As its record has it. */
  release: Release;
  /** Set once the revision is on record as this owner's. */
  revision?: Revision;
  private readonly wanted: WantedObjects;
  /** Objects that were there before, and were no members. */
  private adopted: string[] = [];
  private readonly earlier: ReadonlySet<string>;

  constructor(
    private readonly target: Target,
    private readonly contents: Contents,
    private readonly planned: Replacements,
    private readonly owner: string,
    private readonly options: ReleaseOptions,
  ) {
    this.release = target.release;
    this.wanted = target.wanted ?? wantedOf(target.release, options);
    this.earlier = new Set(contents.record.members.keys());
  }

  /** With `mayBeUndone`, it first notes which objects are not its to delete again. */
  async run(session: Session, {mayBeUndone = false} = {}): Promise<void> {
    const {target, contents, options} = this;
    const limited = (work: (session: Session) => Promise<void>) => withTimeLimit(options.timeLimitMs, session, work);
    const apply = new BundleApply(contents.record, this.wanted, this.planned, {
      ...options,
      rerunsJobs: isNewRevision(target),
    });
    await limited(async (inner) => {
      await apply.check(inner);
      if (mayBeUndone) await this.noteAdopted(inner);
      await apply.createFirst(`Namespace/${options.namespace}`, inner);
      if (options.createNamespace && !target.history.length)
        await createNamespace(options.namespace, inner, {name: options.namespace});
      await this.begin(inner);
    });
    try {
      await limited((inner) => this.writeDefinitions(inner));
      const hasRunHooks = await this.runHooks('pre', session);
      await limited(async (inner) => {
        // A hook may have deleted or changed an object.
        if (hasRunHooks) await apply.check(inner);
        await apply.write(inner);
        if (options.recreatePods && /upgrade|rollback/.test(target.operation))
          await deletePodsOf(contents.record, inner);
        if (options.wait) await apply.wait(inner, (object) => options.waitForJobs || builtInKind(object) !== 'Job');
      });
      await this.runHooks('post', session);
      await limited(async (inner) => {
        await apply.noteCompleted(inner);
        await this.prune(inner);
      });
    } catch (error) {
      await this.noteFailure(error, session);
      throw error;
    }
    await limited((inner) => this.finish(inner));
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
      removeMembers(record, added, 'prune', this.options, inner),
    );
  }

  private async prune(session: Session): Promise<void> {
    const {record, definitions} = this.contents;
    const leaving = [...record.members.keys()].filter((key) => !this.wanted.has(key) && !definitions.includes(key));
    if (!leaving.length) return;
    const latest = (await historyOf(this.release, session)).at(-1);
    if (latest?.uid !== this.revision?.uid)
      throw new Problem(`Someone else has revised ${this.options.owner.title}`, 'Nothing was pruned. Plan again.');
    await removeMembers(record, leaving, 'prune', {...this.options, spared: sparedBy([], this.release)}, session);
  }

  private async noteAdopted(session: Session): Promise<void> {
    const added = [...this.wanted.values()].filter(({key}) => !this.earlier.has(key));
    const found = await readObjects(added, ({object}) => object, this.options.owner, session);
    this.adopted = [...found.keys()].map(({key}) => key);
  }

  /** A revision is on record as failed until it is done, so that a run that is killed leaves nothing pending. */
  private async begin(session: Session): Promise<void> {
    const {operation, history, release} = this.target;
    const labels = ownerLabels(this.owner, release.version);
    const existing = history.find(({number}) => number === release.version);
    if (operation === 'repair') {
      if (this.owner && ownerIn(history) !== this.owner) await labelRevision(release, release.version, labels, session);
      this.revision = existing;
      return;
    }
    const now = new Date().toISOString();
    const info = {...release.info, first_deployed: release.info.first_deployed || now, last_deployed: now};
    this.release = withStatus({...release, info}, 'failed', `${TITLES[operation]} by Terraform has not finished`);
    if (existing) await updateRevision(this.release, session, labels);
    this.revision = existing ?? (await this.createRecord(labels, session));
    await this.setStatus(({status}) => status.startsWith('pending'), 'failed', session);
  }

  private async createRecord(labels: Record<string, string>, session: Session): Promise<Revision> {
    const context = {action: `write revision ${this.release.version} of ${this.options.owner.title}`};
    try {
      return await awaitingPrerequisites({apiVersion: 'v1', kind: 'Secret'}, context, writeProgress(), session, () =>
        createRevision(this.release, labels, session),
      );
    } catch (error) {
      if (hasReason(error, 'AlreadyExists'))
        throw new Problem(`Cannot ${context.action}`, 'Someone else has just made it. Plan again.');
      throw withNamespaceAdvice(error) ?? explainFailure(error, context);
    }
  }

  private async writeDefinitions(session: Session): Promise<void> {
    const {target, contents, options} = this;
    const former = contents.definitions.filter((key) => !this.wanted.has(key));
    contents.definitions = former;
    if (!target.definitions) return;
    const own = wantedDefinitions(target.definitions, this.wanted, options);
    const wanted = await definitionsToWrite(own, contents.record, 'apply', options, session);
    for (const key of former) if (!wanted.has(key)) contents.record.members.delete(key);
    contents.definitions = [...wanted.keys()];
    const apply = new BundleApply(
      contents.record,
      wanted,
      this.planned,
      {...options, adopt: true},
      new Map([...wanted, ...this.wanted]),
    );
    await apply.check(session);
    await apply.write(session);
  }

  private async runHooks(when: 'pre' | 'post', session: Session): Promise<boolean> {
    const {operation} = this.target;
    if (operation === 'repair' || !this.options.runsHooks) return false;
    const event: HookEvent = `${when}-${operation}`;
    await runHooks(this.release, event, this.options, session);
    return hooksFor(this.release.hooks, event).length > 0;
  }

  private async noteFailure(error: unknown, session: Session): Promise<void> {
    const {operation} = this.target;
    if (operation === 'repair' || session.signal.aborted) return;
    const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
    const cause = first instanceof Problem ? `: ${first.summary}` : '';
    this.release = withStatus(
      this.release,
      'failed',
      `${TITLES[operation]} failed${cause}`.slice(0, LONGEST_DESCRIPTION),
    );
    // The record says "failed" already, and the first error is the one to report.
    await updateRevision(this.release, {...session, retry: 'short'}).catch(() => {});
  }

  private async finish(session: Session): Promise<void> {
    const {operation, history, release} = this.target;
    const {description, maxHistory} = this.options;
    const standard = /install|upgrade/.test(operation) ? `${TITLES[operation]} complete` : release.info.description;
    const done = withStatus(this.release, 'deployed', (operation !== 'rollback' && description) || standard);
    if (operation !== 'repair' || done.info.description !== release.info.description)
      await updateRevision(done, session);
    this.release = done;
    const older = history.filter(({number}) => number !== release.version);
    const dropped = maxHistory ? older.slice(0, Math.max(0, older.length + 1 - maxHistory)) : [];
    await this.setStatus(
      (it) => /^(deployed|uninstalling)$/.test(it.status) && !dropped.includes(it),
      'superseded',
      session,
    );
    await Promise.all(dropped.map((revision) => deleteRevision(release, revision, session)));
  }

  /** Gives this status to each earlier revision that is meant. */
  private async setStatus(isMeant: (revision: Revision) => boolean, status: string, session: Session): Promise<void> {
    const {history, release} = this.target;
    const meant = sinceInstall(history).filter((revision) => revision.number !== release.version && isMeant(revision));
    await Promise.all(
      meant.map(async ({number}) =>
        updateRevision(withStatus(await readRevision(release, number, session), status), session),
      ),
    );
  }
}
