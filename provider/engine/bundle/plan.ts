// The plan of a set of objects.
import {asPrerequisite, prerequisitesOf} from '../../objects/apply-order.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {holdsData} from '../../objects/storage.ts';
import {containsUnknown, own, UNKNOWN} from '../../support/json.ts';
import {tryCreate} from '../apply/create.ts';
import {tryUpdate} from '../apply/update.ts';
import {warnOfDataLoss} from '../common/data-loss.ts';
import {checkOnServer} from '../common/dry-run.ts';
import type {Found} from '../common/live.ts';
import type {Session} from '../common/session.ts';
import {warnOfAdoption} from './adoption.ts';
import {isDefinition, judgeDefinition, type DefinitionBasis} from './definitions.ts';
import {holdsMask, Masking} from './masking.ts';
import {applyOptionsFor, editOf, errorContextFor, updateOf, type Edit} from './members.ts';
import type {BundleOptions} from './options.ts';
import {leavingOf, planPruning} from './plan-removal.ts';
import {lookIfPossible, readObjects} from './reads.ts';
import {newRecord, type BundleRecord, type Member} from './record.ts';
import {mayBeReplaced, refuseIfMounted, replacementCause} from './replacement.ts';
import {showMember, shownChange, UID, type ShownObject, type ShownObjects} from './shown.ts';
import {refuseUnquoted, type Wanted, type WantedObjects} from './wanted.ts';

export interface PlannedObjects {
  objects: ShownObjects;
  /** Whether any object is written, or leaves the set. */
  changes: boolean;
  /** How many objects that may hold data are replaced or pruned. */
  dataDeletions: number;
}

interface Write {
  wanted: Wanted;
  update?: {member: Member; edit: Edit};
}

export async function planObjects(
  all: WantedObjects,
  prior: {record: BundleRecord; objects: ShownObjects} | undefined,
  options: BundleOptions,
  session: Session,
): Promise<PlannedObjects> {
  const record = prior?.record ?? newRecord();
  const masking = new Masking(options.hiding, record.key);
  const writes: Write[] = [];
  let [changes, dataDeletions] = [false, 0];
  const {found, definitions} = await lookAhead({record, all, options}, masking, session);

  async function planObject(wanted: Wanted): Promise<[string, ShownObjects[string]]> {
    const [member, key] = [record.members.get(wanted.key), masking.maskKey(wanted.key)];
    const edit = member && editOf(member, wanted.object, masking, options);
    if (definitions.get(wanted) === 'narrows') dataDeletions++;
    if (!member || !edit || (member.expired && (edit.changes || options.rerunsJobs))) {
      changes = true;
      writes.push({wanted});
      return [key, UNKNOWN];
    }
    const shown = (own(prior?.objects ?? {}, key) ?? showMember(member, masking)) as ShownObject;
    if ((!edit.changes && !member.failed) || definitions.get(wanted) === 'stays') return [key, shown];
    changes = true;
    refuseUnquoted([wanted]);
    const planned = shownChange(shown, edit.before, edit.after, masking);
    const cause = await replacementCause({member, wanted, edit}, masking, options, session);
    if (!cause) {
      writes.push({wanted, update: {member, edit}});
      return [key, planned];
    }
    if (!mayBeReplaced(leavingOf(wanted.key, member, options), cause, options, session)) return [key, planned];
    const ref = refIn(edit.before);
    refuseIfMounted(edit.before, record, session);
    session.diagnostics.warn(`${describeRef(ref)} must be replaced`, `${cause}, so it is deleted and created anew.`);
    await warnOfDataLoss(edit.before, session);
    if (holdsData(ref.api)) dataDeletions++;
    return [key, planned === UNKNOWN ? planned : {...planned, [UID]: UNKNOWN}];
  }

  const objects = Object.fromEntries(await Promise.all([...all.values()].map(planObject)));
  refuseUnquoted(writes.map(({wanted}) => wanted));
  dataDeletions += (await planPruning(record, all, options, session)).dataDeletions;
  changes ||= [...record.members.keys()].some((key) => !all.has(key));
  if (!session.offline && !session.diagnostics.failed) {
    if (options.adopt)
      warnOfAdoption(new Map([...found].filter(([{key}]) => !record.members.has(key))), options, session);
    if (session.settings.dryRun !== 'off') await tryOnServer(writes, masking, options, session);
  }
  return {objects, changes, dataDeletions};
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
    .filter(([{object}]) => isDefinition(object))
    .map(async ([wanted, {live}]) => [wanted, await judgeDefinition(wanted, live, basis, session)] as const);
  return {found, definitions: new Map(await Promise.all(judged))};
}

/** Tries each write as the provider's `dry_run` asks. Sensitive values are never sent for that. */
async function tryOnServer(writes: Write[], masking: Masking, options: BundleOptions, session: Session): Promise<void> {
  // The server would judge a custom object by the definition that this apply changes.
  const changing = new Set(writes.map(({wanted}) => asPrerequisite(wanted.object)));
  const tried = writes.map(async ({wanted, update}) => {
    const object = update?.edit.after ?? wanted.object;
    if (containsUnknown(object) || masking.hiding.incomplete || holdsMask(masking.mask(object))) return;
    if (prerequisitesOf(object).some((name) => name.startsWith('kind') && changing.has(name))) return;
    const verb = update ? 'update' : 'create';
    await checkOnServer(
      {verb, ref: refIn(object), context: errorContextFor(verb, wanted, masking)},
      session,
      async (short) =>
        update
          ? tryUpdate(
              await updateOf(update.edit, options),
              applyOptionsFor(object, options, wanted.isRendered),
              update.member.record,
              short,
            )
          : tryCreate(object, short, wanted.isRendered),
    );
  });
  await Promise.all(tried);
}
