// Where a live object is not what a manifest asks for, and who is behind that.
import {isKubectl} from '../../objects/ownership.ts';
import {exactDigits, scalarText} from '../../support/exact-json.ts';
import {dig, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../../support/json.ts';
import type {KubeObject} from '../../kube/index.ts';
import {parseQuantity} from '../../objects/quantity.ts';
import type {FieldPath} from '../../objects/path.ts';
import {isLeaf, namesItem, type FieldSet} from '../../objects/field-set.ts';

export interface Difference {
  /** List items are counted as the manifest has them. */
  path: FieldPath;
  live: Json | undefined;
  owners: string[];
}

interface Claim {
  manager: string;
  fields: FieldSet;
}

const HOLDS_QUANTITIES = /^(requests|limits|hard|capacity|default|defaultRequest|max|min|overhead|podFixed)$/;
const IS_QUANTITY = /^(sizeLimit|divisor|averageValue)$/;
const IS_SELECTOR = /^(selector|(pod|namespace|object|label)Selector|matchLabels)$/;

/** Whether two scalars are spellings of one value. */
function sameScalar(a: Json | undefined, b: Json | undefined, path: FieldPath): boolean {
  if (a === b) return true;
  if (a == null || b == null || typeof a === 'object' || typeof b === 'object') return false;
  const [first, second] = [scalarText(a), scalarText(b)];
  // Terraform normalises all text.
  if (first.normalize() === second.normalize()) return true;
  // The server rounds a large integer in a floating-point field, such as a schema's `maximum`.
  if (typeof a === 'number' ? exactDigits(b) && a === Number(second) : exactDigits(a) && b === Number(first))
    return true;
  if (!HOLDS_QUANTITIES.test(String(path.at(-2))) && !IS_QUANTITY.test(String(path.at(-1)))) return false;
  const amount = parseQuantity(first);
  return amount !== undefined && amount === parseQuantity(second);
}

/** Whether `whole` has all that `part` has, spelling aside. Lists match item by item. */
export function includes(whole: Json | undefined, part: Json | undefined, path: FieldPath = []): boolean {
  if (part == null) return true;
  if (Array.isArray(part)) {
    if (!Array.isArray(whole) || whole.length !== part.length) return false;
    return part.every((item, i) => includes(whole[i], item, [...path, i]));
  }
  if (!isObject(part)) return sameScalar(whole, part, path);
  return isObject(whole) && Object.keys(part).every((key) => includes(own(whole, key), part[key], [...path, key]));
}

export const equivalent = (a: Json | undefined, b: Json | undefined, path: FieldPath = []): boolean =>
  includes(a, b, path) && includes(b, a, path);

/** A claim that ends above a place covers it, since that ancestor is owned as one value. */
const narrow = (claims: Claim[], pick: (fields: FieldSet) => Json | undefined): Claim[] =>
  claims.flatMap((claim) => {
    const fields = isLeaf(claim.fields) ? claim.fields : pick(claim.fields);
    return isObject(fields) ? [{manager: claim.manager, fields}] : [];
  });

/** What the server or others add is no difference, except inside a value that is owned whole. */
export function differences(
  wanted: JsonObject,
  object: KubeObject,
  isOurs: (manager: string) => boolean,
): Difference[] {
  const found: Difference[] = [];
  const note = (path: FieldPath, live: Json | undefined, claims: Claim[]) =>
    void found.push({path, live, owners: claims.map(({manager}) => manager)});

  function compare(want: Json | undefined, live: Json | undefined, path: FieldPath, claims: Claim[]): void {
    if (want == null || want === live) return;
    const takenWhole = claims.length > 0 && claims.every(({manager, fields}) => isLeaf(fields) && !isOurs(manager));
    if (takenWhole) return equivalent(want, live, path) ? undefined : note(path, live, claims);
    if (isObject(want) && isObject(live)) return compareFields(want, live, path, claims);
    if (Array.isArray(want) && Array.isArray(live)) return compareItems(want, live, path, claims);
    if (isObject(want) && !isLeaf(want) && live === undefined) return compareFields(want, {}, path, claims);
    if (!sameScalar(want, live, path)) note(path, live, claims);
  }

  function compareFields(want: JsonObject, live: JsonObject, path: FieldPath, claims: Claim[]): void {
    const claimsOn = (key: string) => narrow(claims, (fields) => fields[`f:${key}`]);
    for (const key in want) {
      const actual = own(live, key);
      if (want[key] !== actual) compare(want[key], actual, [...path, key], claimsOn(key));
    }
    if (!IS_SELECTOR.test(String(path.at(-1)))) return;
    for (const key in live) {
      const adders = own(want, key) === undefined ? claimsOn(key) : [];
      if (adders.some(({manager}) => isKubectl(manager))) note([...path, key], live[key], adders);
    }
  }

  function compareItems(want: Json[], live: Json[], path: FieldPath, claims: Claim[]): void {
    const step = claims.flatMap(({fields}) => Object.keys(fields)).find((name) => /^[kv]:/.test(name));
    if (!step) {
      if (want.length !== live.length) return note(path, live, claims);
      return want.forEach((item, i) => compare(item, live[i], [...path, i], claims));
    }
    const keys = step.startsWith('k:') ? Object.keys(objectOf(JSON.parse(step.slice(2)) as Json)) : undefined;
    const unmatched = [...live];
    want.forEach((item, i) => {
      if (item === null) return;
      const at = unmatched.findIndex((other) =>
        keys ? keys.every((key) => includes(dig(other, key), dig(item, key))) : sameJson(other, item),
      );
      const [match] = at < 0 ? [] : unmatched.splice(at, 1);
      const onItem = narrow(
        claims,
        (fields) => Object.entries(fields).find(([name]) => namesItem(name, match ?? item))?.[1],
      );
      if (match === undefined) note([...path, i], undefined, onItem);
      else compare(item, match, [...path, i], onItem);
    });
  }

  const claims = (object.metadata.managedFields ?? [])
    .map(({manager = '', fieldsV1 = {}}) => ({manager, fields: fieldsV1}))
    .filter(({fields}) => !isLeaf(fields));
  // The manifest's version may be another than the one that was read.
  compareFields({...wanted, apiVersion: undefined}, object, [], claims);
  return found;
}
