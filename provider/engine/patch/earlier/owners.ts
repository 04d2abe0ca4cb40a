// Who gets an earlier value back.
import {union} from '../../../objects/field-set.ts';
import type {ManagedFieldsEntry} from '../../../objects/object.ts';

const identity = ({manager, operation, subresource}: ManagedFieldsEntry) => [manager, operation, subresource].join();

/** The managed fields in which each earlier owner has its fields again, also one that had been left with none. */
export function givenBack(
  managedFields: readonly ManagedFieldsEntry[],
  owners: readonly ManagedFieldsEntry[],
): ManagedFieldsEntry[] {
  const entries = managedFields.map((entry) => ({...entry}));
  for (const owner of owners) {
    const entry = entries.find((other) => identity(other) === identity(owner));
    if (entry) entry.fieldsV1 = union(entry.fieldsV1 ?? {}, owner.fieldsV1 ?? {});
    else entries.push({...owner});
  }
  return entries;
}
