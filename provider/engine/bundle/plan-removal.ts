// What a plan says of the objects that leave a set.
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {warnOfDataLoss} from '../common/data-loss.ts';
import type {Session} from '../common/session.ts';
import type {BundleOptions} from './options.ts';
import {isSparedAsData, partitionLeaving, warnOfLeftBehind} from './pruning.ts';
import type {BundleRecord, Member} from './record.ts';
import {objectsIn, type WantedObjects} from './wanted.ts';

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
  staying: KubeObject[],
  occasion: 'prune' | 'destroy',
  options: BundleOptions,
  session: Session,
): Promise<{deleted: string[]; dataDeletions: number}> {
  const leaving = members.map(({manifest, keptBy}) => ({object: manifest, keptBy}));
  const {deleted, left} = partitionLeaving(leaving, [...staying, ...record.adoptedByOthers], occasion, options);
  warnOfLeftBehind(left, options, session);
  const data = deleted.filter(({object}) => isSparedAsData(object));
  await Promise.all(data.map(({object}) => warnOfDataLoss(object, session)));
  return {deleted: deleted.map(({object}) => describeRef(refIn(object))), dataDeletions: data.length};
}
