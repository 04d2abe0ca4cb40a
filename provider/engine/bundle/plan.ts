// The plan of a set of objects.
import {isDefinition} from '../../objects/built-in.ts';
import {withValue} from '../../objects/path.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {mayHoldData, losesClaimsAt} from '../../objects/storage.ts';
import {containsUnknown, dig, own, UNKNOWN, type JsonObject} from '../../support/json.ts';
import {rememberComing} from '../reads/coming-kinds.ts';
import {warnOfDataLoss} from '../replacement/data-loss.ts';
import type {Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {warnOfAdoption} from './adoption.ts';
import {describeChanges, type PlannedHook, type SetChanges} from './changes/changes.ts';
import {judgeDefinition, type DefinitionBasis, type DefinitionWrite} from './definitions.ts';
import {tryOnServer} from './dry-runs.ts';
import {Masking} from './masking.ts';
import {editOf, type MemberEdit} from './members.ts';
import type {BundleOptions} from './options.ts';
import {leavingOf, planPruning} from './plan-removal.ts';
import {Printing, type Sourced} from './printing.ts';
import {lookIfPossible, readObjects} from './reads.ts';
import {newRecord, type BundleRecord, type Member} from './record.ts';
import {holdsKeys, keysOfOthers, mayBeReplaced, refuseIfMounted, replacementCause} from './replacement.ts';
import {showMember, shownChange, showNew, UID, type ShownObject, type ShownObjects} from './shown.ts';
import {warnOfIdleWaits} from './wait-rules.ts';
import {objectsIn, refuseUnquoted, type Wanted, type WantedObjects} from './wanted.ts';
import {isWriteOnly} from './write-only.ts';

export interface PlannedObjects {
  objects: ShownObjects;
  /** For people. Empty if no object is written or leaves the set, and no hook runs. */
  changes: string;
  /** Whether any object is written, or leaves the set. */
  hasWrites: boolean;
  /** How many objects that may hold data are replaced or pruned. */
  dataDeletions: number;
}

export interface SetPlanInput {
  all: WantedObjects;
  prior?: {record: BundleRecord; objects: ShownObjects};
  hooks?: readonly PlannedHook[];
  /** Objects that the apply creates under a generated name, and that become no members. */
  nameless?: readonly Sourced[];
}

export const planObjects = (input: SetPlanInput, options: BundleOptions, session: Session): Promise<PlannedObjects> =>
  new SetPlan(input, options, session).run();

class SetPlan {
  private readonly record: BundleRecord;
  private readonly masking: Masking;
  private readonly printing: Printing;
  private readonly writes: Pick<SetChanges, 'created' | 'offered' | 'edited'> = {created: [], offered: [], edited: []};
  private dataDeletions = 0;

  constructor(
    private readonly input: SetPlanInput,
    private readonly options: BundleOptions,
    private readonly session: Session,
  ) {
    this.record = input.prior?.record ?? newRecord();
    this.masking = new Masking(options.hiding, this.record.key);
    this.printing = new Printing(
      this.masking,
      [...input.all.values(), ...(input.hooks ?? [])],
      [...this.record.members.values()],
    );
  }

  async run(): Promise<PlannedObjects> {
    const {record, masking, printing, options, session, writes} = this;
    const {all, prior, hooks = [], nameless = []} = this.input;
    const {found, definitions} = await lookAhead({record, all, options}, masking, session);
    const planned = [...all.values()].map(
      async (wanted) => [masking.maskKey(wanted.key), await this.planObject(wanted, definitions.get(wanted))] as const,
    );
    const objects = Object.fromEntries(await Promise.all(planned));
    refuseUnquoted(writes.created.map(({wanted}) => wanted));
    warnOfIdleWaits(objectsIn(all), options, session);
    const {deleted, left, dataDeletions} = await planPruning(record, all, options, session);
    if (!session.offline && !session.diagnostics.failed) {
      const adopted = [...found].filter(([{key}]) => !record.members.has(key));
      if (options.adopt) warnOfAdoption(new Map(adopted), printing, options, session);
      if (session.settings.dryRun !== 'off') await tryOnServer(writes, printing, options, session);
    }
    return {
      objects,
      changes: describeChanges({...writes, isInstall: !prior, deleted, left, hooks, nameless}, printing),
      hasWrites: [...Object.values(writes), deleted, [...left]].some(({length}) => length),
      dataDeletions: this.dataDeletions + dataDeletions,
    };
  }

  private async planObject(wanted: Wanted, definition?: DefinitionWrite): Promise<ShownObjects[string]> {
    const {record, masking, options} = this;
    const member = record.members.get(wanted.key);
    if (definition === 'narrows') this.dataDeletions++;
    if (!member)
      return this.planNew(wanted, record.missing?.includes(wanted.key) ? 'drift: it was deleted' : undefined);
    const edit = editOf(member, wanted.object, masking, options);
    if (member.expired && (edit.changes || options.rerunsJobs)) return this.planNew(wanted);
    const shown = own(this.input.prior?.objects ?? {}, masking.maskKey(wanted.key)) ?? showMember(member, masking);
    if ((!edit.changes && !member.failed) || definition === 'stays') return this.newlyMasked(member) ?? shown;

    refuseUnquoted([wanted]);
    rememberComing(wanted.object, this.session);
    const planned = shownChange(shown as ShownObject, edit.before, edit.after, masking);
    const replacedSince = await this.planReplacement(wanted, member, edit);
    if (!replacedSince) this.planScaling(edit);
    this.writes.edited.push({wanted, member, edit, replacedSince, isUsed: definition && definition === 'narrows'});
    if (isWriteOnly(wanted.object)) return UNKNOWN;
    return replacedSince && planned !== UNKNOWN ? {...planned, [UID]: UNKNOWN} : planned;
  }

  /** A value that stays as it is may be sensitive from now on, and must then leave state with this apply. */
  private newlyMasked(member: Member): ShownObject | undefined {
    const {masking} = this;
    const manifest = masking.withoutProvenance().mask(member.manifest);
    return manifest === member.manifest || masking.hiding.incomplete
      ? undefined
      : showMember({...member, manifest}, masking);
  }

  private planNew(wanted: Wanted, reason?: string): ShownObjects[string] {
    const {prior} = this.input;
    rememberComing(wanted.object, this.session);
    if (wanted.staysIfUsed && prior && !reason) this.writes.offered.push(wanted);
    else this.writes.created.push({wanted, reason});
    return wanted.staysIfUsed || isWriteOnly(wanted.object)
      ? UNKNOWN
      : showNew(wanted.object, this.masking, {hasKey: prior !== undefined});
  }

  private planScaling({before, after}: MemberEdit): void {
    const scaled = withValue(after, ['spec', 'replicas'], dig(before, 'spec', 'replicas')) as JsonObject;
    if (!losesClaimsAt(scaled, dig(after, 'spec', 'replicas'))) return;
    this.session.diagnostics.warn(
      `Scaling ${describeRef(refIn(after))} down deletes data`,
      'Its retention policy has whenScaled: Delete, so the claims of the pods that go are deleted.',
    );
  }

  /** Gives the cause, if the member is replaced. */
  private async planReplacement(wanted: Wanted, member: Member, edit: MemberEdit): Promise<string | undefined> {
    const {options, session} = this;
    const cause = await replacementCause({member, wanted, edit}, this.printing, options, session);
    if (!cause) return undefined;
    const ref = refIn(edit.before);
    const read = () => readObjects(holdsKeys(edit.before) ? [member] : [], (it) => it.manifest, options.owner, session);
    const found = await lookIfPossible(
      options,
      "The apply looks for others' keys before it replaces one.",
      session,
      read,
    );
    const holds = keysOfOthers(member, wanted.object, found?.get(member)?.live, this.masking);
    if (!mayBeReplaced({...leavingOf(wanted.key, member, options), holds}, cause, options, session)) return undefined;
    refuseIfMounted(edit.before, this.record, session);
    session.diagnostics.warn(`${describeRef(ref)} must be replaced`, `${cause}, so it is deleted and created anew.`);
    await warnOfDataLoss(edit.before, session);
    if (mayHoldData(ref.api)) this.dataDeletions++;
    return cause;
  }
}

/** Reads what may be adopted, and each CRD that is to be written. An unchanged set makes no request. */
async function lookAhead(basis: DefinitionBasis, masking: Masking, session: Session) {
  const {record, all, options} = basis;
  const due = [...all.values()].filter(({key, object, staysIfUsed}) => {
    const member = record.members.get(key);
    if (member) return isDefinition(object) && editOf(member, object, masking, options).changes;
    return !staysIfUsed && (options.adopt || (record.members.size > 0 && isDefinition(object)));
  });
  const read = () => readObjects(due, ({object}) => object, options.owner, session);
  const effect = 'The apply looks again before it adopts an object or narrows a CRD.';
  const found =
    (due.length ? await lookIfPossible(options, effect, session, read) : undefined) ?? new Map<Wanted, Found>();
  const judged = [...found]
    .filter(([{object}]) => isDefinition(object) && !containsUnknown(object.spec))
    .map(async ([wanted, {live}]) => [wanted, await judgeDefinition(wanted, live, basis, session)] as const);
  return {found, definitions: new Map(await Promise.all(judged))};
}
