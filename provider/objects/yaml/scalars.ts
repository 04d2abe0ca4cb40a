// Unquoted scalars as kubectl reads them: YAML 1.1 without its sexagesimals, and with dates left as text.
import {kubernetesNumber} from '../../support/exact-json.ts';
import type {Json} from '../../support/json.ts';

const NULL = /^(~|null|Null|NULL|)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const PREFIXED = /^([-+]?)(0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+)$/;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

/** NaN stands for the numbers that JSON cannot hold. */
export function plainScalar(text: string): Json {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!/^[-+.\d]/.test(text)) return text;
  if (NOT_FINITE.test(text)) return NaN;
  const digits = text.startsWith('.') ? text : text.replaceAll('_', '');
  const [, sign, prefixed] = PREFIXED.exec(digits) ?? [];
  if (prefixed) {
    const size = BigInt(prefixed.replace(/^0(?=\d)/, '0o'));
    if (size < 2n ** 64n) return kubernetesNumber(String(sign === '-' ? -size : size));
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? kubernetesNumber(digits) : text;
}

/** For a file of settings, where a name or password such as 0123 is meant as written. */
export const textScalar = (text: string): Json => (NULL.test(text) ? null : text);
