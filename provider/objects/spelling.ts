// When two values mean the same, for objects that come without a declaration.
import {parseDuration} from '../support/duration.ts';
import {ExactNumber, isObject, isScalar, own, sameJson, type Json} from '../support/json.ts';
import type {FieldPath} from './path.ts';
import {parseQuantity} from './quantity.ts';

const HOLDS_QUANTITIES = /^(requests|limits|hard|capacity|default|defaultRequest|max|min|overhead|podFixed)$/;
const IS_QUANTITY = /^(sizeLimit|divisor|averageValue)$/;

/** Whether two scalars are spellings of one value. */
export function sameScalar(a: Json | undefined, b: Json | undefined, path: FieldPath = []): boolean {
  if (a === b) return true;
  if (!isScalar(a) || !isScalar(b)) return false;
  const [first, second] = [String(a), String(b)];
  // Terraform normalises all text.
  if (first.normalize() === second.normalize()) return true;
  // The server rounds a large integer in a floating-point field, such as a schema's `maximum`.
  if (
    typeof a === 'number'
      ? b instanceof ExactNumber && a === Number(second)
      : a instanceof ExactNumber && b === Number(first)
  )
    return true;
  if (!HOLDS_QUANTITIES.test(String(path.at(-2))) && !IS_QUANTITY.test(String(path.at(-1)))) return false;
  const amount = parseQuantity(first);
  return amount !== undefined && amount === parseQuantity(second);
}

/** Whether two values would be the same as durations or quantities. Plain numbers are not meant: "1.10" may be a version. */
export function sameAmount(a: Json | undefined, b: Json | undefined): boolean {
  if (!isScalar(a) || !isScalar(b) || ![a, b].some((value) => /[a-z]$/i.test(String(value)))) return false;
  return [parseDuration, parseQuantity].some(
    (parse) => parse(String(a)) !== undefined && parse(String(a)) === parse(String(b)),
  );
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

export const sameContent = (a: Json | undefined, b: Json | undefined, path: FieldPath = []): boolean =>
  includes(a, b, path) && includes(b, a, path);

/** What the server leaves out of most fields that it stores. */
export const isZeroValue = (json: Json | undefined): boolean =>
  json === false || json === 0 || json === '' || sameJson(json, []) || sameJson(json, {});

export const withoutZeros = (json: Json | undefined): Json | undefined =>
  isObject(json)
    ? Object.fromEntries(
        Object.entries(json).map(([key, value]) => [
          key,
          !isObject(value) && isZeroValue(value) ? undefined : withoutZeros(value),
        ]),
      )
    : json;
