// Terraform plans a tainted bundle as it would a new one, and then deletes the old one first.
import {titleOf} from '../../provider/engine/bundle/inventory.ts';
import {planDestroy} from '../../provider/engine/bundle/plan.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf, trackingOf} from './state.ts';

/** Goes with the plan of a create to the delete of the same replacement, which can tell by it what takes its place. */
export function successorMark(state: State, {cluster}: Session): Buffer {
  const mark = JSON.stringify({successor: {...nameOf(state), cluster}});
  return Buffer.from(JSON.stringify({'bowline/v1': Buffer.from(mark).toString('base64')}));
}

const refreshedBundles = () => new Map<string, State>();

export const noteRefreshed = (state: State, {clusterState}: Session): void =>
  void clusterState.get(refreshedBundles).set(titleOf(nameOf(state)), state);

/** What gives a replacement away is that this run has just refreshed a bundle of the same name. */
export async function warnIfReplacing(config: State, session: Session): Promise<void> {
  const title = titleOf(nameOf(config));
  const replaced = session.clusterState.get(refreshedBundles).get(title);
  if (!replaced) return;
  const {record, notes} = trackingOf(replaced);
  if (!notes.creating) return void (await planDestroy(record, optionsOf(replaced), session));
  session.diagnostics.warn(
    `The create of ${title} is unfinished`,
    'Terraform plans that as a replacement, but the apply deletes nothing for it: it carries on with the objects that exist.',
  );
}
