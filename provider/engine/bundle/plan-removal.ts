// What a plan says of the objects that leave a set.
import {keepMarkOf} from '../../objects/keep.ts';
import type {KubeObject} from '../../objects/object.ts';
import {holdsData} from '../../objects/storage.ts';
import {warnOfDataLoss} from '../replacement/data-loss.ts';
import {withErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {Holdings} from './holdings.ts';
import {partitionLeaving, warnOfLeftBehind, type Leaving, type Occasion, type Staying} from './loss-rules.ts';
import type {BundleOptions} from './options.ts';
import type {BundleRecord, Member} from './record.ts';
import {objectsIn, type WantedObjects} from './wanted.ts';

export interface PlannedRemoval {
  /** The keys of the members that are deleted. */
  deleted: string[];
  /** Why each of the others stays, by its key. */
  left: Map<string, string>;
  dataDeletions: number;
}

/** A member as state has it, for the rules. */
export const leavingOf = (key: string, {manifest, keptBy}: Member, {spared}: BundleOptions): Leaving => ({
  object: manifest,
  keptBy,
  spared: spared?.get(key),
});

export async function planDestroy(
  record: BundleRecord,
  options: BundleOptions,
  session: Session,
  occasion: 'destroy' | 'unwarned' = 'destroy',
): Promise<void> {
  await planRemoval(record, [...record.members], [], occasion, options, session);
}

/** Warns of what is left behind and of data, and names what is deleted. */
export function planPruning(record: BundleRecord, all: WantedObjects, options: BundleOptions, session: Session) {
  const leaving = [...record.members].filter(([key]) => !all.has(key));
  const staying = leaving.length ? objectsIn(all) : [];
  return planRemoval(record, leaving, staying, 'prune', options, session);
}

async function planRemoval(
  record: BundleRecord,
  members: [string, Member][],
  staying: KubeObject[],
  occasion: Occasion,
  options: BundleOptions,
  session: Session,
): Promise<PlannedRemoval> {
  const leaving = members.map(([key, member]) => ({...leavingOf(key, member, options), key, uid: member.record.uid}));
  const partition = () => partitionLeaving(leaving, [...staying, ...record.adoptedByOthers], occasion, options);
  if (!options.pruneData && !session.offline) {
    const going = partition().deleted;
    const holdings = new Holdings(going, options.owner, session);
    await withErrorContext({action: `look for what ${options.owner.title} holds`}, () =>
      Promise.all(going.map(async (item) => (item.holds = await holdings.of(item.object)))),
    );
  }
  const {deleted, left} = partition();
  // That a destroy leaves what is marked, and crds/, is what their authors ask for.
  const isAskedFor = ({item: {keptBy, spared, object}}: Staying) =>
    occasion === 'destroy' && (keptBy ?? spared ?? keepMarkOf(object));
  warnOfLeftBehind(
    left.filter((it) => !isAskedFor(it)),
    occasion,
    options,
    session,
  );
  const data = deleted.filter(({object}) => holdsData(object));
  await Promise.all(data.map(({object}) => warnOfDataLoss(object, session)));
  return {
    deleted: deleted.map(({key}) => key),
    left: new Map(left.map(({item, why}) => [item.key, why])),
    dataDeletions: data.length,
  };
}
