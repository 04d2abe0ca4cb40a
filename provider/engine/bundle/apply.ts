// One apply of a set of objects. Each step brings the record up to date as it goes, so that a failure loses nothing.
import {applyOrder} from '../../objects/apply-order.ts';
import {isDefinition} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {readinessOf} from '../../objects/readiness.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {createMarkedObject} from '../apply/create.ts';
import {recordOfWrite} from '../apply/drift.ts';
import type {Applied, ApplyRecord} from '../apply/options.ts';
import {updateObject} from '../apply/update.ts';
import {hasReason} from '../session/failures.ts';
import {resolveRef, type Found} from '../reads/live.ts';
import {forgetStoredVersions} from '../replacement/narrowing.ts';
import {placedAt} from '../writes/post.ts';
import {forgetDefinition} from '../reads/schemas.ts';
import type {Session} from '../session/session.ts';
import {deleteAndWait} from '../waits/wait.ts';
import {Masking, withLiveForMasks} from './masking.ts';
import {
  applyOptionsFor,
  editOf,
  errorContextFor,
  hasExpired,
  hasFailed,
  isPending,
  memberUpdateOf,
  warningsAbout,
  writtenMember,
} from './members.ts';
import type {BundleOptions} from './options.ts';
import {Printing} from './printing.ts';
import {readObjects} from './reads.ts';
import type {BundleRecord, Member} from './record.ts';
import {removeMembers} from './removal.ts';
import {mayBeReplaced} from './replacement.ts';
import type {Replacements} from './shown.ts';
import {Stages} from './stages.ts';
import {hasStampOf, stampFor} from './stamps.ts';
import {refuseExisting, stepFor, type MemberStep, type StepBasis} from './steps.ts';
import {keepingIgnored} from './user-paths.ts';
import {waitUntilAllReady, type ReadinessRule} from './waits.ts';
import {objectsIn, refuseUnquoted, type WantedObjects} from './wanted.ts';

const isWrite = (action: MemberStep['action']) => action !== 'none' && action !== 'leave';

export class BundleApply {
  private readonly masking: Masking;
  private readonly printing: Printing;
  private readonly basis: StepBasis;
  private readonly objects: KubeObject[];
  private steps: MemberStep[] = [];

  /** Changes `record`. `all` is the whole set, if `wanted` is a part of it. */
  constructor(
    private readonly record: BundleRecord,
    private readonly wanted: WantedObjects,
    planned: Replacements,
    private readonly options: BundleOptions,
    all = wanted,
  ) {
    this.masking = new Masking(options.hiding, record.key);
    this.printing = new Printing(this.masking, [...all.values()]);
    this.basis = {record, all, planned, printing: this.printing, options};
    this.objects = objectsIn(wanted);
  }

  /** Writes nothing. Throws if an object exists that is not ours to take. */
  async check(session: Session): Promise<void> {
    const all = [...this.wanted.values()];
    const found = await readObjects(all, ({object}) => object, this.options.owner, session);
    this.steps = await Promise.all(all.map((wanted) => stepFor(wanted, found.get(wanted), this.basis, session)));
    refuseExisting(this.steps, this.options.owner);
    refuseUnquoted(this.steps.flatMap(({action, wanted}) => (isWrite(action) ? [wanted] : [])));
    // What the server or the rules refuse has been reported.
    if (session.diagnostics.failed) throw new AggregateError([]);
  }

  /** The set's record needs its namespace, so that is created ahead of the other members. */
  async createOwnNamespace(session: Session): Promise<void> {
    const key = `Namespace/${this.options.namespace}`;
    const step = this.steps.find(({wanted, action}) => wanted.key === key && action === 'create');
    if (step) await this.writeInStages([step], session);
  }

  async write(session: Session): Promise<void> {
    await this.writeInStages(this.steps, session);
    this.record.missing = undefined;
  }

  wait(rule: ReadinessRule, session: Session): Promise<void> {
    return this.waitFor(this.steps, rule, session);
  }

  /** Looks once more at the Jobs that were not waited for, since their time to live may soon leave no trace of them. */
  async rememberCompleted(session: Session): Promise<void> {
    const pending = [...this.record.members].filter(([, member]) => member.pending);
    const found = await readObjects(pending, ([, {manifest}]) => manifest, this.options.owner, session);
    for (const entry of pending) {
      const [[key, member], live] = [entry, found.get(entry)?.live];
      if (live ? !isPending(live) : await hasExpired(member, session)) this.rememberPending(key, undefined);
    }
  }

  /** Removes what has left the input. */
  prune(session: Session): Promise<void> {
    const keys = [...this.record.members.keys()].filter(
      (key) => !this.wanted.has(key) && !this.options.isElsewhere?.(key),
    );
    return removeMembers(this.record, keys, 'prune', this.options, session);
  }

  private async writeInStages(steps: MemberStep[], session: Session): Promise<void> {
    const {writes, dependencies} = applyOrder(steps, ({wanted}) => wanted.object);
    const stages = new Stages(this.objects, session);
    const staged = (step: MemberStep) => ({
      object: step.wanted.object,
      context: errorContextFor(step.action, step.wanted, this.printing, step.found?.live),
      write: (inner: Session) => this.writeStep(step, inner),
    });
    for (const stage of writes) {
      for (const step of stage) if (step.action === 'none') this.keep(step);
      const due = stage.filter(({action}) => isWrite(action));
      const needed = new Set(due.flatMap((step) => dependencies.get(step) ?? []));
      if (needed.size) await stages.finish();
      await this.waitFor([...needed], () => readinessOf, session);
      await stages.run(due.map(staged));
      await this.waitFor(
        stage.filter(({wanted}) => isDefinition(wanted.object)),
        () => readinessOf,
        session,
      );
    }
    await stages.finish();
  }

  /** An object that stays as it is may still have values that are sensitive from now on. */
  private keep({wanted, member, found}: MemberStep): void {
    if (!member) return;
    const {masking, options} = this;
    const {after} = editOf(member, wanted.object, masking, options, found?.live);
    const record = {...member.record, uid: found?.live.metadata.uid ?? member.record.uid};
    const asWritten = (stored: KubeObject) =>
      writtenMember(
        after,
        {stored, record: recordOfWrite(after, stored, applyOptionsFor(after, options))},
        masking,
        options,
      );
    const stampWith = (applied: ApplyRecord) =>
      found && (hasStampOf(member, found.live, options) ? member.stamp : stampFor(after, found.live, applied, options));
    // Without all of the chart, less is known of it than when it was written.
    if (options.hiding.provenance?.sources.isPartial && !record.imported) {
      const manifest = masking.withoutProvenance().mask(member.manifest);
      return void this.record.members.set(wanted.key, {
        ...member,
        record,
        manifest,
        edits: undefined,
        stamp: stampWith(record),
      });
    }
    const kept = record.imported && found ? asWritten(found.live) : {...member, record, manifest: masking.mask(after)};
    this.record.members.set(wanted.key, {
      ...kept,
      ...this.printing.recordOf(kept.manifest, wanted),
      edits: undefined,
      stamp: stampWith(kept.record),
    });
  }

  private async writeStep(step: MemberStep, outer: Session): Promise<void> {
    const {wanted, found, member, action} = step;
    const session = {...outer, onWarning: warningsAbout(wanted, this.printing, outer)};
    if (action === 'none') this.keep(step);
    else if (action === 'update' && found && member) await this.update(step, found, member, session);
    else if (action !== 'leave') await this.create(step, session);
  }

  private async update(step: MemberStep, {ref, live}: Found, member: Member, session: Session): Promise<void> {
    const {masking, options} = this;
    const displaced = (options.owner.displacedLabels ?? []).filter((key) => live.metadata.labels?.[key]);
    const metadata = {uid: live.metadata.uid, labels: Object.fromEntries(displaced.map((key) => [key, null]))};
    if (displaced.length) await session.client.mergePatch(ref, {metadata}, session);
    const edit = editOf(member, step.wanted.object, masking, options, live);
    // An object that comes back loses the labels that it was left behind with.
    const labels = {...edit.before.metadata.labels, ...options.owner.leftBehindLabels};
    const after = withLiveForMasks(edit.after, live);
    const before = keepingIgnored({...edit.before, metadata: {...edit.before.metadata, labels}}, after, options);
    const update = await memberUpdateOf({...edit, before, after}, options);
    const record = {...member.record, uid: live.metadata.uid};
    if (isDefinition(after)) await forgetStoredVersions(live, after, session);
    this.recordWrite(
      step,
      edit.after,
      await updateObject(update, applyOptionsFor(edit.after, options, step.wanted.isRendered), record, session),
      session,
    );
  }

  private async create(step: MemberStep, session: Session): Promise<void> {
    const {wanted, found} = step;
    if (found) await this.deleteForReplacement(found, session);
    step.member = undefined;
    this.record.members.delete(wanted.key);
    step.found = undefined;
    const ref = await resolveRef(refIn(wanted.object), session);
    try {
      const options = applyOptionsFor(wanted.object, this.options, wanted.isRendered);
      this.recordWrite(
        step,
        wanted.object,
        await createMarkedObject(placedAt(wanted.object, ref), options, session),
        session,
      );
    } catch (error) {
      const live = hasReason(error, 'AlreadyExists') && (await session.client.get(ref, session));
      if (!live) throw error;
      // It has come since the check, as a namespace's default account does.
      Object.assign(step, await stepFor(wanted, {ref, live}, this.basis, session));
      refuseExisting([step], this.options.owner);
      if (session.diagnostics.failed) throw new AggregateError([], '', {cause: error});
      await this.writeStep(step, session);
    }
  }

  /** Hooks and earlier stages take time, in which someone may have marked the object. */
  private async deleteForReplacement({ref, live: {metadata}}: Found, session: Session): Promise<void> {
    const live = await session.client.get(ref, session);
    const isSpared =
      live &&
      !live.metadata.deletionTimestamp &&
      !mayBeReplaced({object: live}, 'The plan replaces it', this.options, session);
    if (isSpared) throw new AggregateError([]);
    await deleteAndWait(ref, {uid: metadata.uid, propagation: 'Background'}, session);
  }

  private recordWrite(step: MemberStep, after: KubeObject, applied: Applied, session: Session): void {
    log('info', `${describeRef(applied.ref)} is ${step.action}d`);
    if (isDefinition(after)) forgetDefinition(applied.ref.name, session);
    step.found = {ref: applied.ref, live: applied.stored};
    step.action = 'none';
    const written = writtenMember(after, applied, this.masking, this.options);
    step.member = {
      ...written,
      ...this.printing.recordOf(written.manifest, step.wanted),
      adopted: step.member?.adopted,
      stamp: stampFor(after, applied.stored, written.record, this.options),
    };
    this.record.members.set(step.wanted.key, step.member);
  }

  private rememberPending(key: string, pending: true | undefined): void {
    const member = this.record.members.get(key);
    if (member?.pending) this.record.members.set(key, {...member, pending});
  }

  private async waitFor(all: MemberStep[], rule: ReadinessRule, session: Session): Promise<void> {
    const steps = all.filter(({wanted}) => rule(wanted.object));
    try {
      await waitUntilAllReady(
        steps.flatMap(({found}) => found ?? []),
        rule,
        this.options.owner,
        session,
      );
      for (const {wanted} of steps) this.rememberPending(wanted.key, undefined);
    } catch (error) {
      for (const {wanted, found} of steps) {
        if (found) this.rememberPending(wanted.key, isPending(found.live));
        const member = this.record.members.get(wanted.key);
        if (member && found && hasFailed(found.live)) this.record.members.set(wanted.key, {...member, failed: true});
      }
      if (!(error instanceof Problem)) throw error;
      throw new Problem(error.summary, this.printing.redact(error.detail, ...this.wanted.values()));
    }
  }
}
