// The first state of a release that is imported, or moved from hashicorp/helm. The refresh that follows fills it in.
import {encodeRecord, newRecord} from '../../provider/engine/bundle/record.ts';
import type {ReleaseName} from '../../provider/helm/owner.ts';
import {arrayOf, objectOf, omit, type Json} from '../../provider/support/json.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {withDefaults} from './arguments.ts';
import {releaseBlock} from './schema.ts';

/** hashicorp/helm has schema version 0 before 2.9, then 1, and 2 since 3.0. */
const MOVABLE_VERSIONS = [0, 1, 2];

export const unread = (state: State): State => ({
  ...withDefaults(state),
  id: state.name,
  objects: {},
  data_deletions: 0,
  tracking: encodeRecord(newRecord(), {owner: '', sensitive: [], definitions: []}),
});

export const importedState = (id: ReleaseName): State => unread(blockFromJson({...id}, releaseBlock));

export function movedState(type: string, version: number, json: Json): State | undefined {
  if (type !== 'helm_release' || !MOVABLE_VERSIONS.includes(version)) return undefined;
  // Its metadata holds the values unmasked.
  const stored = omit(objectOf(json), ['metadata', 'manifest', 'resources', 'set_wo']);
  if (version < 2) {
    // These were blocks, so none is an empty list, and an unset text in one is empty.
    stored.postrender = arrayOf(stored.postrender)[0];
    stored.set_sensitive = arrayOf(stored.set_sensitive).map((item) => ({
      ...objectOf(item),
      type: objectOf(item).type || null,
    }));
    for (const name of ['set', 'set_list', 'set_sensitive']) if (!arrayOf(stored[name]).length) stored[name] = null;
  }
  return unread(blockFromJson(stored, releaseBlock));
}
