// The plan of a set of objects.
import {asPrerequisite, prerequisitesOf} from '../../objects/apply-order.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {holdsData} from '../../objects/storage.ts';
import {containsUnknown, own, UNKNOWN} from '../../support/json.ts';
import {tryCreate} from '../apply/create.ts';
import {tryUpdate} from '../apply/update.ts';
import {warnOfDataLoss} from '../common/data-loss.ts';
import {checkOnServer} from '../common/dry-run.ts';
import type {Session} from '../common/session.ts';
import {warnOfAdoption} from './adoption.ts';
import {holdsMask, Masking} from './masking.ts';
import {applyOptionsFor, editOf, errorContextFor, updateOf, type Edit} from './members.ts';
import type {BundleOptions} from './options.ts';
import {planPruning} from './plan-removal.ts';
import {newRecord, type BundleRecord, type Member} from './record.ts';
import {refuseIfMounted, replacementCause} from './replacement.ts';
import {showMember, shownChange, UID, type ShownObject, type ShownObjects} from './shown.ts';
import type {Wanted, WantedObjects} from './wanted.ts';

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

  async function planObject(wanted: Wanted): Promise<[string, ShownObjects[string]]> {
    const [member, key] = [record.members.get(wanted.key), masking.maskKey(wanted.key)];
    if (!member) {
      changes = true;
      writes.push({wanted});
      return [key, UNKNOWN];
    }
    const shown = (own(prior?.objects ?? {}, key) ?? showMember(member, masking)) as ShownObject;
    const edit = editOf(member, wanted.object, masking, options);
    if (!edit.changes && !member.failed) return [key, shown];
    changes = true;
    const planned = shownChange(shown, edit.before, edit.after, masking);
    const cause = await replacementCause({member, wanted, edit}, masking, options, session);
    if (!cause) {
      writes.push({wanted, update: {member, edit}});
      return [key, planned];
    }
    const ref = refIn(edit.before);
    refuseIfMounted(edit.before, record, session);
    session.diagnostics.warn(`${describeRef(ref)} must be replaced`, cause);
    await warnOfDataLoss(edit.before, session);
    if (holdsData(ref.api)) dataDeletions++;
    return [key, planned === UNKNOWN ? planned : {...planned, [UID]: UNKNOWN}];
  }

  const objects = Object.fromEntries(await Promise.all([...all.values()].map(planObject)));
  dataDeletions += (await planPruning(record, all, options, session)).dataDeletions;
  changes ||= [...record.members.keys()].some((key) => !all.has(key));
  if (!session.offline && !session.diagnostics.failed) {
    const created = writes.flatMap(({wanted, update}) => (update ? [] : [wanted]));
    if (options.adopt) await warnOfAdoption(created, options, session);
    if (session.settings.dryRun !== 'off') await tryOnServer(writes, masking, options, session);
  }
  return {objects, changes, dataDeletions};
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
              applyOptionsFor(object, options),
              update.member.record,
              short,
            )
          : tryCreate(object, short),
    );
  });
  await Promise.all(tried);
}
