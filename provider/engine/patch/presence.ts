// Whether another cluster already has what a patch would write. A new cluster has the target too, such as CoreDNS's
// ConfigMap, so only a value that someone has chosen counts. All of it is pure.
import {isDeploymentTool} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {Ownership} from '../../objects/ownership.ts';
import {sameJson, type Json} from '../../support/json.ts';
import {locationOf, type PatchRecord} from './displaced.ts';
import {asFoundIn, byKey, type Entries} from './entries.ts';
import {foundAt} from '../../objects/keyed-path.ts';
import type {FieldsRecord} from './fields/record.ts';

function isChosen(found: Json | undefined, earlier: Json | undefined, {owners}: Ownership, ours?: string): boolean {
  // What the patch took over in its own cluster is what this one came with too.
  if (found === undefined || sameJson(found, earlier)) return false;
  // The server records no managers for an object that began without fields, as a default ServiceAccount does.
  return !owners.length || owners.some((owner) => owner === ours || isDeploymentTool(owner));
}

export const hasChosenEntries = (
  live: KubeObject,
  places: readonly Entries[],
  record: PatchRecord,
  manager: string,
): boolean =>
  places.some((place) =>
    [...byKey(asFoundIn(live, place))].some(([key, value]) => {
      const ownership = Ownership.of(live).at([...place.path, Array.isArray(place.entries) ? {key} : key]);
      return isChosen(value, record[locationOf(place, key)]?.value, ownership, manager);
    }),
  );

export const hasChosenFields = (live: KubeObject, {fields}: FieldsRecord): boolean =>
  fields.some(({at, was, onlyExists}) => !onlyExists && isChosen(foundAt(live, at), was, Ownership.of(live).at(at)));
