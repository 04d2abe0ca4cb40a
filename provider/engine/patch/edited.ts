// An update writes only what its plan changed, so it leaves out the entries that others have edited since. All of it is pure.
import type {KubeObject} from '../../objects/object.ts';
import {appliedBy, Ownership} from '../../objects/ownership.ts';
import {formatApiPath} from '../../objects/path.ts';
import {sameContent, withoutZeros} from '../../objects/spelling.ts';
import {isObject, objectOf, sameJson} from '../../support/json.ts';
import {allIn, byKey, entriesWhere, leavingEntries, type Entries, type EntriesChange} from './entries.ts';

/** The change without the entries that it keeps as they were, and that someone else has changed or removed. */
export function withoutEditedByOthers(change: EntriesChange, live: KubeObject, manager: string): EntriesChange {
  const [applied, ownership] = [appliedBy(live, manager), Ownership.of(live)];
  const edited = change.after.map((place): Entries => {
    const earlier = change.before.find(({path}) => formatApiPath(path) === formatApiPath(place.path));
    const [planned, found, owned] = [earlier && byKey(earlier), allIn(live, place), allIn(applied, place)];
    return entriesWhere(place, (key, value) => {
      if (!sameJson(planned?.get(key), value)) return false;
      const now = found.get(key);
      if (now === undefined) return true;
      if (place.atomic) return !place.atomic.same(objectOf(now), objectOf(value));
      // The server respells what it stores, so a value that is still ours is no edit.
      if (sameJson(now, value) || sameJson(now, owned.get(key))) return false;
      // Nor is a list item that says the same and is nobody's, as after the update of a manifest with our manager.
      return (
        !isObject(value) ||
        ownership.at([...place.path, {key}]).isExplicit ||
        !sameContent(withoutZeros(now), withoutZeros(value))
      );
    });
  });
  return {
    before: leavingEntries({before: change.before, after: edited}),
    after: leavingEntries({before: change.after, after: edited}),
  };
}
