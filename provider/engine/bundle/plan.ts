// The plan of a set of objects.
import {asContainer, containerNames} from '../../objects/apply-order.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {holdsData} from '../../objects/storage.ts';
import {containsUnknown, own, UNKNOWN} from '../../support/json.ts';
import {tryCreate} from '../apply/create.ts';
import {tryUpdate} from '../apply/update.ts';
import {warnOfDataLoss} from '../common/data-loss.ts';
import {checkOnServer} from '../common/dry-run.ts';
import type {Session} from '../common/session.ts';
import {Masking, holdsMask} from './masking.ts';
import {applyOptionsFor, changedByAdoption, editOf, errorContextFor, updateOf, type Edit} from './members.ts';
import type {BundleOptions} from './options.ts';
import {bulleted} from './messages.ts';
import {isData, sortOut, warnOfLeftBehind} from './pruning.ts';
import {readObjects} from './reads.ts';
import {newRecord, type BundleRecord, type Member} from './record.ts';
import {refuseIfMounted, replacementCause} from './replacement.ts';
import {shownChange, showMember, UID, type ShownObject, type ShownObjects} from './shown.ts';
import {objectsIn, type Wanted, type WantedObjects} from './wanted.ts';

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

export async function planDestroy(record: BundleRecord, options: BundleOptions, session: Session): Promise<void> {
  await planRemoval(record, [...record.members.values()], [], 'destroy', options, session);
}

/** Warns of what is left behind and of data, and names what is deleted. */
export function planPruning(record: BundleRecord, all: WantedObjects, options: BundleOptions, session: Session) {
  const leaving = [...record.members].filter(([key]) => !all.has(key)).map(([, member]) => member);
  const staying = leaving.length ? objectsIn(all) : [];
  return planRemoval(record, leaving, staying, 'prune', options, session);
}

async function planRemoval(
  record: BundleRecord,
  members: Member[],
  staying: Wanted['object'][],
  occasion: 'prune' | 'destroy',
  options: BundleOptions,
  session: Session,
): Promise<{deleted: string[]; dataDeletions: number}> {
  const leaving = members.map(({manifest, keptBy}) => ({object: manifest, keptBy}));
  const {deleted, left} = sortOut(leaving, [...staying, ...record.adoptedByOthers], occasion, options);
  warnOfLeftBehind(left, options, session);
  const data = deleted.filter(({object}) => isData(object));
  await Promise.all(data.map(({object}) => warnOfDataLoss(object, session)));
  return {deleted: deleted.map(({object}) => describeRef(refIn(object))), dataDeletions: data.length};
}

/** An adopted object is one line in the plan, as a new one is. */
async function warnOfAdoption(created: Wanted[], options: BundleOptions, session: Session): Promise<void> {
  const {owner} = options;
  const found = await readObjects(created, ({object}) => object, owner, {...session, retry: 'short'}).catch(() => {
    session.signal.throwIfAborted();
  });
  const adopted = [...(found ?? [])]
    .filter(([, {live}]) => owner.whose(live) !== 'ours')
    .map(([{object}, {ref, live}]) => ({
      ref,
      paths: containsUnknown(object) ? [] : changedByAdoption(live, object, options),
    }))
    .sort((a, b) => b.paths.length - a.paths.length);
  if (!adopted.length) return;
  const line = ({ref, paths: [first, ...more]}: (typeof adopted)[number]) =>
    describeRef(ref) + (first ? `, where ${first}${more.length ? ` and ${more.length} more` : ''} will change` : '');
  session.diagnostics.warn(
    `Objects that exist will be adopted by ${owner.title}`,
    `Each gets the values that the input sets, keeps its other fields, and is deleted with the rest:\n\n${bulleted(adopted, line)}`,
  );
}

/** As the provider's `dry_run` asks. Sensitive values are never sent for that. */
async function tryOnServer(writes: Write[], masking: Masking, options: BundleOptions, session: Session): Promise<void> {
  // The server would judge a custom object by the definition that this apply changes.
  const changing = new Set(writes.map(({wanted}) => asContainer(wanted.object)));
  const tried = writes.map(async ({wanted, update}) => {
    const object = update?.edit.after ?? wanted.object;
    if (containsUnknown(object) || masking.hiding.incomplete || holdsMask(masking.mask(object))) return;
    if (containerNames(object).some((name) => name.startsWith('kind') && changing.has(name))) return;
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
