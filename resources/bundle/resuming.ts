// A create of a bundle that failed or was killed is resumed by the next one.
import {readInventory, titleOf, type BundleName} from '../../provider/engine/bundle/inventory.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {planDestroy} from '../../provider/engine/bundle/plan-removal.ts';
import {lookIfPossible} from '../../provider/engine/bundle/reads.ts';
import {newRecord} from '../../provider/engine/bundle/record.ts';
import type {WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import {importBlockFor} from '../../provider/engine/session/failures.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {shortId} from '../../provider/objects/reference.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf, optionsOf, trackingOf, withUnrecorded, type Tracking} from './state.ts';
import {handedOverState, mayResume, planResuming, refreshedSet} from '../sets/succession.ts';

export function replacedCreate(bundle: BundleName, session: Session): Tracking | undefined {
  const state = handedOverState(titleOf(bundle), session);
  return state && trackingOf(state);
}

/** What an unfinished create has made. */
const unfinishedRecord = (bundle: BundleName, options: BundleOptions, session: Session) =>
  lookIfPossible(
    options,
    'The apply carries on with an unfinished bundle of this name, if there is one.',
    session,
    async () => {
      const inventory = await readInventory(bundle, {...session, retry: 'short'});
      return inventory?.status === 'creating'
        ? withUnrecorded({record: newRecord()}, inventory, options, session)
        : undefined;
    },
  );

/** Says what a create does to the bundle that is there. Returns how many objects that may hold data it prunes. */
export async function planOverExisting(config: State, wanted: WantedObjects | undefined, session: Session) {
  const [bundle, options] = [nameOf(config), optionsOf(config)];
  const replaced = refreshedSet(titleOf(bundle), session);
  const tracking = replaced ? trackingOf(replaced) : replacedCreate(bundle, session);
  if (replaced && !tracking?.progress.creating) {
    await planDestroy(trackingOf(replaced).record, optionsOf(replaced), session, 'unwarned');
    return 0;
  }
  const record = tracking?.record ?? (wanted && (await unfinishedRecord(bundle, options, session)));
  if (!record || (!tracking && wanted && !mayResume(record, wanted, options))) return 0;
  return planResuming(record, wanted, options, session);
}

export const anotherOwner = (bundle: BundleName): Problem =>
  new Problem(
    `The ${titleOf(bundle)} was re-created outside this state`,
    'Its inventory names another owner, so an update is refused and a destroy leaves it alone. To manage it here, ' +
      'remove the resource from state and import it.',
  );

export const nameTaken = (bundle: BundleName, {cluster}: Session): Problem =>
  new Problem(
    `The ${titleOf(bundle)} already exists`,
    `It was left untouched. Give this one another name, or import it:\n\n${importBlockFor('kubernetes_bundle', shortId(bundle), cluster)}`,
  );
