// One apply of a set of objects. Each step brings the record up to date as it goes, so that a failure loses nothing.
import {applyOrder} from '../../objects/apply-order.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {keepMarkOf} from '../../objects/keep.ts';
import {isControlPlane, managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {holdsData} from '../../objects/storage.ts';
import {own, UNKNOWN} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {log} from '../../terraform/log.ts';
import {createObject} from '../apply/create.ts';
import {recordOfWrite} from '../apply/drift.ts';
import type {Applied} from '../apply/options.ts';
import {updateObject} from '../apply/update.ts';
import {clusterWarning, hasReason} from '../common/failures.ts';
import {resolveRef} from '../common/live.ts';
import {placedAt} from '../common/post.ts';
import {forgetDefinition} from '../common/schemas.ts';
import type {Session} from '../common/session.ts';
import {deleteAndWait} from '../common/wait.ts';
import {Masking, withLiveForMasks} from './masking.ts';
import {
  adoptedMember,
  applyOptionsFor,
  editOf,
  entriesOfOwner,
  errorContextFor,
  expiresByItself,
  hasFailed,
  isStillOurs,
  recoveredMember,
  updateOf,
} from './members.ts';
import type {BundleOptions} from './options.ts';
import {bulleted} from './pruning.ts';
import {readObjects, type Found} from './reads.ts';
import type {BundleRecord, Member} from './record.ts';
import {removeMembers} from './removal.ts';
import {replacementCause} from './replacement.ts';
import {UID, type ShownObject, type ShownObjects} from './shown.ts';
import {Stages} from './stages.ts';
import {waitUntilAllReady} from './waits.ts';
import type {Wanted, WantedObjects} from './wanted.ts';

interface Step {
  wanted: Wanted;
  /** The object as it was last seen. */
  found?: Found;
  /** What the write starts from, if that is an object that exists. */
  member?: Member;
  action: 'none' | 'create' | 'update' | 'replace' | 'refuse';
}

const isDefinition = ({wanted}: Step) => builtInKind(wanted.object) === 'CustomResourceDefinition';

/** A controller makes one in every namespace, so nobody else can be meant. */
const isUntouchedDefaultAccount = (live: KubeObject) =>
  builtInKind(live) === 'ServiceAccount' &&
  live.metadata.name === 'default' &&
  managedFieldsOf(live).every(({manager = ''}) => isControlPlane(manager));

export class BundleApply {
  private readonly masking: Masking;
  private steps: Step[] = [];

  /** Changes `record`. `planned` is what the plan showed, and says which objects may be replaced. */
  constructor(
    private readonly record: BundleRecord,
    private readonly wanted: WantedObjects,
    private readonly planned: ShownObjects,
    private readonly options: BundleOptions,
  ) {
    this.masking = new Masking(options.hiding, record.key);
  }

  /** Writes nothing. Throws if an object exists that is not ours to take. */
  async check(session: Session): Promise<void> {
    const all = [...this.wanted.values()];
    const found = await readObjects(all, ({object}) => object, this.options.owner, session);
    this.steps = await Promise.all(all.map((wanted) => this.stepFor(wanted, found.get(wanted), session)));
    this.refuse(this.steps);
    if (session.diagnostics.failed) throw new AggregateError([]);
  }

  private refuse(steps: Step[]): void {
    const {owner} = this.options;
    const taken = steps.flatMap(({action, found}) => (action === 'refuse' && found ? [found] : []));
    const [first, second] = taken;
    if (!first) return;
    const line = ({ref, live}: Found) =>
      describeRef(ref) + (owner.whose(live) === 'another' ? ', which is part of another set' : '');
    throw new Problem(
      second ? `${taken.length} objects already exist` : `${describeRef(first.ref)} already exists`,
      `Not part of ${owner.title}, and left untouched:\n\n${bulleted(taken, line)}\n\n${owner.adoptionAdvice}`,
    );
  }

  private async stepFor(wanted: Wanted, found: Found | undefined, session: Session): Promise<Step> {
    const {masking, options} = this;
    const known = this.record.members.get(wanted.key);
    if (!found) {
      const hasExpired = known && !known.failed && expiresByItself(known.manifest);
      const staysGone = hasExpired && !editOf(known, wanted.object, masking, options).changes;
      return {wanted, member: known, action: staysGone ? 'none' : 'create'};
    }
    const {live} = found;
    const isMember = known && isStillOurs(known, live, options.owner);
    if (!isMember && live.metadata.deletionTimestamp) return {wanted, found, action: 'replace'};
    if (!isMember && (options.owner.whose(live) !== 'ours' || !entriesOfOwner(live, options.owner).length)) {
      const mayBeTaken = options.adopt || options.owner.whose(live) === 'ours' || isUntouchedDefaultAccount(live);
      const member = adoptedMember(live, wanted.object, masking, options);
      return {wanted, found, member, action: mayBeTaken ? 'update' : 'refuse'};
    }

    const member = isMember ? known : recoveredMember(live, masking, options);
    const edit = editOf(member, wanted.object, masking, options, live);
    const shown = own(this.planned, masking.maskKey(wanted.key));
    // The plan of a create could not know what an unfinished one has made. What may hold data is never replaced unseen.
    const isReplaced =
      shown === UNKNOWN
        ? !holdsData(found.ref.api) && (await replacementCause({member, wanted, edit}, masking, options, session))
        : (shown as ShownObject | undefined)?.[UID] === UNKNOWN;
    return {wanted, found, member, action: isReplaced ? 'replace' : edit.changes ? 'update' : 'none'};
  }

  /** Creates one object ahead of the others, if it is among those to create. */
  async createFirst(key: string, session: Session): Promise<void> {
    const step = this.steps.find(({wanted, action}) => wanted.key === key && action === 'create');
    if (step) await this.writeInStages([step], session);
  }

  write(session: Session): Promise<void> {
    return this.writeInStages(this.steps, session);
  }

  private async writeInStages(steps: Step[], session: Session): Promise<void> {
    const {writes, dependencies} = applyOrder(steps, ({wanted}) => wanted.object);
    const stages = new Stages(
      [...this.wanted.values()].map(({object}) => object),
      session,
    );
    const staged = (step: Step) => ({
      object: step.wanted.object,
      context: errorContextFor(step.action, step.wanted, this.masking, step.found?.live),
      write: (inner: Session) => this.take(step, inner),
    });
    for (const stage of writes) {
      for (const step of stage) if (step.action === 'none') this.keep(step);
      const due = stage.filter(({action}) => action !== 'none');
      const needed = new Set(due.flatMap((step) => dependencies.get(step) ?? []));
      if (needed.size) await stages.finish();
      await this.waitFor([...needed], session);
      await stages.run(due.map(staged));
      await this.waitFor(stage.filter(isDefinition), session);
    }
    await stages.finish();
  }

  /** An object that stays as it is may still have values that are sensitive from now on. */
  private keep({wanted, member, found}: Step): void {
    if (!member) return;
    const {after} = editOf(member, wanted.object, this.masking, this.options, found?.live);
    const record = {...member.record, uid: found?.live.metadata.uid ?? member.record.uid};
    if (record.imported && found)
      this.note(wanted.key, after, {
        ...found,
        stored: found.live,
        record: {...recordOfWrite(after, found.live, applyOptionsFor(after, this.options))},
      });
    else this.record.members.set(wanted.key, {...member, record, manifest: this.masking.mask(after)});
  }

  private async take(step: Step, outer: Session): Promise<void> {
    const {wanted, found, member, action} = step;
    const {masking, options} = this;
    const onWarning = (text: string) => outer.diagnostics.warn(...clusterWarning(masking.redact(text, wanted.object)));
    const session = {...outer, onWarning};
    let after = wanted.object;
    let applied: Applied;

    if (action === 'update' && found && member) {
      const edit = editOf(member, wanted.object, masking, options, found.live);
      const {leftBehindLabels} = options.owner;
      const labels = {...edit.before.metadata.labels, ...leftBehindLabels};
      const before = leftBehindLabels ? {...edit.before, metadata: {...edit.before.metadata, labels}} : edit.before;
      const update = await updateOf({...edit, before, after: withLiveForMasks(edit.after, found.live)}, options);
      const record = {...member.record, uid: found.live.metadata.uid};
      applied = await updateObject(update, applyOptionsFor(edit.after, options), record, session);
      after = edit.after;
    } else {
      if (found) await deleteAndWait(found.ref, {uid: found.live.metadata.uid, propagation: 'Background'}, session);
      this.record.members.delete(wanted.key);
      Object.assign(step, {found: undefined, action: 'create'});
      const ref = await resolveRef(refIn(after), session);
      try {
        applied = await createObject(placedAt(after, ref), applyOptionsFor(after, options), session);
      } catch (error) {
        const live = hasReason(error, 'AlreadyExists') && (await session.client.get(ref, session));
        if (!live) throw error;
        // It has come since the check, as a namespace's default account does.
        Object.assign(step, await this.stepFor(wanted, {ref, live}, session));
        this.refuse([step]);
        return step.action === 'none' ? this.keep(step) : this.take(step, outer);
      }
    }
    log('info', `${describeRef(applied.ref)} is ${action}d`);
    if (isDefinition(step)) forgetDefinition(applied.ref.name, session);
    Object.assign(step, {
      found: {ref: applied.ref, live: applied.stored},
      action: 'none',
      member: this.note(wanted.key, after, applied),
    });
  }

  private note(key: string, after: KubeObject, {stored, record}: Applied): Member {
    const manifest = this.masking.mask(after);
    let {mutated} = record;
    if (manifest !== after) {
      // A masked value that the server has respelled cannot be told again, and must not pass for drift.
      const differences = (object: KubeObject) =>
        recordOfWrite(object, stored, applyOptionsFor(after, this.options)).mutated;
      const real = differences(after);
      mutated = [...mutated, ...differences(this.masking.unmask(manifest, stored)).filter((it) => !real.includes(it))];
    }
    const member = {manifest, record: {...record, mutated}, keptBy: keepMarkOf(stored)};
    this.record.members.set(key, member);
    return member;
  }

  /** Waits until every object is ready. An Ingress is left out, since many controllers never give it an address. */
  wait(session: Session, isWaitedFor: (object: KubeObject) => boolean = () => true): Promise<void> {
    const steps = this.steps.filter(({wanted: {object}}) => builtInKind(object) !== 'Ingress' && isWaitedFor(object));
    return this.waitFor(steps, session);
  }

  private async waitFor(steps: Step[], session: Session): Promise<void> {
    try {
      await waitUntilAllReady(
        steps.flatMap(({found}) => found ?? []),
        this.options.owner,
        session,
      );
    } catch (error) {
      for (const {wanted, found} of steps) {
        const member = this.record.members.get(wanted.key);
        if (member && found && hasFailed(found.live)) this.record.members.set(wanted.key, {...member, failed: true});
      }
      if (!(error instanceof Problem)) throw error;
      const objects = [...this.wanted.values()].map(({object}) => object);
      throw new Problem(error.summary, this.masking.redact(error.detail, ...objects));
    }
  }

  /** Removes what has left the input. It is for after all else has succeeded. */
  prune(session: Session): Promise<void> {
    const keys = [...this.record.members.keys()].filter((key) => !this.wanted.has(key));
    return removeMembers(this.record, keys, 'prune', this.options, session);
  }
}
