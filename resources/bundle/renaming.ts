// A bundle takes another name or namespace in place. Until an apply has finished that, it goes by both.
import {
  inventoryRef,
  rememberNewName,
  readInventory,
  titleOf,
  type BundleName,
} from '../../provider/engine/bundle/inventory.ts';
import {keyOf} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {State} from '../../provider/terraform/value.ts';
import {anotherOwner, nameTaken} from './resuming.ts';
import {nameOf, optionsOf, trackingOf, withUnrecorded, type Progress, type Tracking} from './state.ts';

const sameName = (a: BundleName, b: BundleName) => titleOf(a) === titleOf(b);

export const isRenamed = (prior: State, config: State): boolean => !sameName(nameOf(prior), nameOf(config));

/** The progress of a bundle that is called `bundle`, and has been called `other` too. */
export const withAlias = (progress: Progress, bundle: BundleName, other: BundleName): Progress => ({
  ...progress,
  aliases: [...(progress.aliases ?? []).filter((it) => !sameName(it, bundle) && !sameName(it, other)), other],
});

/** What state keeps, as the bundle of the new name has it. Keys leave the default namespace out. */
export function renamedTracking(prior: State, to: BundleName, {record, progress} = trackingOf(prior)): Tracking {
  const members = [...record.members.values()].map((it) => [keyOf(it.manifest, to.namespace), it] as const);
  return {record: {...record, members: new Map(members)}, progress: withAlias(progress, to, nameOf(prior))};
}

export async function refuseTakenName(prior: State, to: BundleName, session: Session): Promise<void> {
  const inventory = await readInventory(to, session);
  if (inventory && inventory.owner !== trackingOf(prior).progress.owner) throw nameTaken(to, session);
}

/** The old inventory names the new one first, so that state which a killed run left behind still finds its objects. */
export async function beginRename(prior: State, to: BundleName, session: Session): Promise<Tracking> {
  const [from, tracking] = [nameOf(prior), trackingOf(prior)];
  const inventory = await readInventory(from, session);
  if (inventory && inventory.owner !== tracking.progress.owner) throw anotherOwner(from);
  await refuseTakenName(prior, to, session);
  const record = await withUnrecorded(tracking, inventory, optionsOf(prior, tracking.progress), session);
  if (inventory) await rememberNewName(from, inventory, to, session);
  return renamedTracking(prior, to, {...tracking, record});
}

export async function deleteAliases({aliases = [], owner}: Progress, session: Session): Promise<void> {
  for (const alias of aliases) {
    const inventory = await readInventory(alias, session);
    if (inventory?.owner === owner)
      await session.client.remove(inventoryRef(alias), {...session, uid: inventory.stored.metadata.uid});
  }
}
