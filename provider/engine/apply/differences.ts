// Where a live object is not what a manifest asks for, and who is behind that.
import {holdsEntries} from '../../objects/content.ts';
import {pairByKey} from '../../objects/list-items.ts';
import {isKubectl} from '../../objects/managers.ts';
import {Ownership} from '../../objects/ownership.ts';
import type {FieldPath} from '../../objects/path.ts';
import {sameContent, sameScalar} from '../../objects/spelling.ts';
import {digest} from '../../support/digest.ts';
import {
  arrayOf,
  dig,
  isEmptyObject,
  isObject,
  objectOf,
  omit,
  own,
  sameJson,
  type Json,
  type JsonObject,
} from '../../support/json.ts';

export interface ManifestDifference {
  /** List items are counted as the manifest has them. */
  path: FieldPath;
  live: Json | undefined;
  /** What the earlier manifest, if one was given, had in the same place. */
  earlier?: Json;
  /** Where that was, since list items may have moved. */
  earlierPath?: FieldPath;
  owners: string[];
  /** It means the same, but another manager holds it in its own spelling, with which ours would conflict. */
  respelled?: boolean;
}

type Place = Pick<ManifestDifference, 'path' | 'earlier' | 'earlierPath'> & {ownership: Ownership};

const IS_SELECTOR = /^(selector|(pod|namespace|object|label)Selector|matchLabels)$/;

/** Names a difference in a record. It derives from the path, never from a value. */
export const pathHash = ({path, live}: ManifestDifference): string =>
  digest([[...path] as Json, live === undefined], 8);

/** What the server or others add is no difference, except inside a value that is owned whole. */
export function manifestDifferences(
  wanted: JsonObject,
  object: JsonObject,
  isOurs: (manager: string) => boolean,
  before?: JsonObject,
): ManifestDifference[] {
  const found: ManifestDifference[] = [];
  const differs = ({path, earlier, earlierPath, ownership}: Place, live: Json | undefined, respelled?: boolean) =>
    void found.push({path, live, earlier, earlierPath, owners: ownership.owners, respelled});

  function compare(want: Json | undefined, live: Json | undefined, place: Place): void {
    const {path, ownership} = place;
    if (want == null || want === live) return;
    if (live === undefined && holdsEntries(path) && (sameJson(want, {}) || sameJson(want, []))) return;
    const isTakenWhole = ownership.isAtomic && !holdsEntries(path) && !ownership.owners.some(isOurs);
    if (isTakenWhole) return sameJson(want, live) ? undefined : differs(place, live, sameContent(want, live, path));
    if (isObject(want) && isObject(live)) return compareFields(want, live, place);
    if (Array.isArray(want) && Array.isArray(live)) return compareItems(want, live, place);
    if (isObject(want) && !isEmptyObject(want) && live === undefined) return compareFields(want, {}, place);
    if (!sameScalar(want, live, path)) differs(place, live);
    else if (!ownership.owners.every(isOurs)) differs(place, live, true);
  }

  function compareFields(want: JsonObject, live: JsonObject, {path, earlier, earlierPath, ownership}: Place): void {
    const at = (key: string): Place => ({
      path: [...path, key],
      earlier: dig(earlier, key),
      earlierPath: earlierPath && [...earlierPath, key],
      ownership: ownership.field(key),
    });
    for (const key in want) if (want[key] !== own(live, key)) compare(want[key], own(live, key), at(key));
    if (!IS_SELECTOR.test(String(path.at(-1)))) return;
    for (const key in live)
      if (own(want, key) === undefined && at(key).ownership.owners.some(isKubectl)) differs(at(key), live[key]);
  }

  function compareItems(want: Json[], live: Json[], place: Place): void {
    const {path, earlierPath, ownership} = place;
    const earlierAt = (i: number) => earlierPath && [...earlierPath, i];
    const [keys, was] = [ownership.listKeys, arrayOf(place.earlier)];
    if (!keys) {
      if (want.length !== live.length) return differs(place, live);
      const earlier = (i: number) =>
        was.length === want.length && dig(was[i], 'name') === dig(want[i], 'name') ? was[i] : undefined;
      return want.forEach((item, i) =>
        compare(item, live[i], {path: [...path, i], earlier: earlier(i), earlierPath: earlierAt(i), ownership}),
      );
    }
    const [positions, earlierPositions] = [pairByKey(keys, want, live), pairByKey(keys, want, was)];
    want.forEach((item, i) => {
      if (item === null) return;
      const match = live[positions[i] ?? -1];
      const at = {
        path: [...path, i],
        earlier: was[earlierPositions[i] ?? -1],
        earlierPath: earlierAt(earlierPositions[i] ?? i),
        ownership: ownership.item(match ?? item),
      };
      if (match === undefined) differs(at, undefined);
      else compare(item, match, at);
    });
  }

  // The manifest's version may be another than the one that was read, and a cluster-wide object ignores its namespace.
  const compared = {...wanted, apiVersion: undefined, metadata: omit(objectOf(wanted.metadata), ['namespace'])};
  compareFields(compared, object, {
    path: [],
    earlier: before,
    earlierPath: before && [],
    ownership: Ownership.of(object),
  });
  return found;
}
