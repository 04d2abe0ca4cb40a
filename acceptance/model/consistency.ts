// Terraform's rules for comparing the values that a provider returns.
import {
  Dynamic,
  isState,
  sameValue,
  UNKNOWN,
  type Path,
  type Type,
  type Value,
} from '../../provider/terraform/value.ts';
import type {JsonPath} from './json-paths.ts';

export interface Mismatch {
  path: JsonPath;
  planned: Value;
  actual: Value;
}

const bare = (value: Value | undefined): Value => (value instanceof Dynamic ? bare(value.value) : (value ?? null));

function innerType(type: Type | undefined, key: string | number): Type | undefined {
  if (typeof type !== 'object' || type[0] === 'tuple') return undefined;
  return type[0] === 'object' ? type[1][key] : type[1];
}

/** Where a later value is not what an earlier one promised. An unknown promises nothing. */
export function mismatches(
  earlier: Value | undefined,
  later: Value | undefined,
  type?: Type,
  path: JsonPath = [],
): Mismatch[] {
  const [planned, actual] = [bare(earlier), bare(later)];
  if (planned === actual || planned === UNKNOWN) return [];
  const inner = (a: Value | undefined, b: Value | undefined, key: string | number) =>
    a === b ? [] : mismatches(a, b, innerType(type, key), [...path, key]);
  if (isState(planned) && isState(actual))
    return Object.keys({...planned, ...actual}).flatMap((key) => inner(planned[key], actual[key], key));
  if (Array.isArray(planned) && Array.isArray(actual)) {
    if (type?.[0] === 'set') {
      const fits = (a: Value, b: Value) => !inner(a, b, 0).length;
      const paired = planned.every((a) => actual.some((b) => fits(a, b)));
      if (paired && actual.every((b) => planned.some((a) => fits(a, b)))) return [];
    } else if (planned.length === actual.length) return planned.flatMap((item, i) => inner(item, actual[i], i));
  }
  return sameValue(planned, actual) ? [] : [{path, planned, actual}];
}

export function valueAt(root: Value, path: Path): Value {
  let value = bare(root);
  for (const step of path) {
    if (value === UNKNOWN) break;
    const key = typeof step === 'object' ? step.key : step;
    value = bare(Array.isArray(value) ? value[Number(key)] : isState(value) ? value[key] : null);
  }
  return value;
}
