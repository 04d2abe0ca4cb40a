// Finds the bundles of a cluster by their inventories.
import type {BundleName} from '../../provider/engine/bundle/inventory.ts';
import {findObjects} from '../../provider/engine/reads/listing.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {CONFIG_MAPS} from '../../provider/objects/built-in.ts';
import {bundleRecordedIn} from '../../provider/objects/set-marks.ts';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';

/** What the cluster does not say of a bundle. */
export const UNKNOWN_OF_BUNDLE = ['The cluster does not record its input: add files, yaml, manifests or kustomize.'];

export async function* findBundles(filters: State, session: Session): AsyncGenerator<BundleName> {
  const selector = ['applyset.kubernetes.io/id', textAt(filters, 'label_selector')].filter(Boolean).join();
  const inventories = {namespace: filters.namespace, label_selector: selector, include_managed: true};
  for await (const inventory of findObjects(CONFIG_MAPS, inventories, undefined, session)) {
    const name = bundleRecordedIn(inventory);
    if (!name) continue;
    session.diagnostics.warn('The configuration of a bundle has to be completed', UNKNOWN_OF_BUNDLE.join(' '));
    yield {name, namespace: inventory.metadata.namespace ?? ''};
  }
}
