// Where a live object is not what a manifest asks for, and who is behind that.
import {isKubectl} from '../../objects/managers.ts';
import {Ownership} from '../../objects/ownership.ts';
import type {FieldPath} from '../../objects/path.ts';
import {includes, sameContent, sameScalar} from '../../objects/spelling.ts';
import {digest} from '../../support/digest.ts';
import {dig, isEmptyObject, isObject, own, sameJson, type Json, type JsonObject} from '../../support/json.ts';

export interface ManifestDifference {
  /** List items are counted as the manifest has them. */
  path: FieldPath;
  live: Json | undefined;
  owners: string[];
}

const IS_SELECTOR = /^(selector|(pod|namespace|object|label)Selector|matchLabels)$/;

/** Names a difference in a record. It derives from the path, never from a value. */
export const pathHash = ({path, live}: ManifestDifference): string =>
  digest([[...path] as Json, live === undefined], 8);

/** What the server or others add is no difference, except inside a value that is owned whole. */
export function manifestDifferences(
  wanted: JsonObject,
  object: JsonObject,
  isOurs: (manager: string) => boolean,
): ManifestDifference[] {
  const found: ManifestDifference[] = [];
  const note = (path: FieldPath, live: Json | undefined, {owners}: Ownership) => void found.push({path, live, owners});

  function compare(want: Json | undefined, live: Json | undefined, path: FieldPath, ownership: Ownership): void {
    if (want == null || want === live) return;
    const isTakenWhole = ownership.isAtomic && !ownership.owners.some(isOurs);
    if (isTakenWhole) return sameContent(want, live, path) ? undefined : note(path, live, ownership);
    if (isObject(want) && isObject(live)) return compareFields(want, live, path, ownership);
    if (Array.isArray(want) && Array.isArray(live)) return compareItems(want, live, path, ownership);
    if (isObject(want) && !isEmptyObject(want) && live === undefined) return compareFields(want, {}, path, ownership);
    if (!sameScalar(want, live, path)) note(path, live, ownership);
  }

  function compareFields(want: JsonObject, live: JsonObject, path: FieldPath, ownership: Ownership): void {
    for (const key in want) {
      const actual = own(live, key);
      if (want[key] !== actual) compare(want[key], actual, [...path, key], ownership.field(key));
    }
    if (!IS_SELECTOR.test(String(path.at(-1)))) return;
    for (const key in live) {
      if (own(want, key) === undefined && ownership.field(key).owners.some(isKubectl))
        note([...path, key], live[key], ownership.field(key));
    }
  }

  function compareItems(want: Json[], live: Json[], path: FieldPath, ownership: Ownership): void {
    const keys = ownership.listKeys;
    if (!keys) {
      if (want.length !== live.length) return note(path, live, ownership);
      return want.forEach((item, i) => compare(item, live[i], [...path, i], ownership));
    }
    const unmatched = [...live];
    want.forEach((item, i) => {
      if (item === null) return;
      const at = unmatched.findIndex((other) =>
        keys.length ? keys.every((key) => includes(dig(other, key), dig(item, key))) : sameJson(other, item),
      );
      const [match] = at < 0 ? [] : unmatched.splice(at, 1);
      if (match === undefined) note([...path, i], undefined, ownership.item(item));
      else compare(item, match, [...path, i], ownership.item(match));
    });
  }

  // The manifest's version may be another than the one that was read.
  compareFields({...wanted, apiVersion: undefined}, object, [], Ownership.of(object));
  return found;
}
