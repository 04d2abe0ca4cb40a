// JSON text whose numbers a double would round. Node 20 cannot read or write a number's own digits, so each passes
// through JSON.parse and JSON.stringify as text behind a prefix that no input can know.
import {ExactNumber, type Json} from './json.ts';

const PLACEHOLDER = `exact${Math.random().toString(36).slice(2)}:`;
const WRITTEN_PLACEHOLDER = new RegExp(`"${PLACEHOLDER}([^"]*)"`, 'g');
const LONG_NUMBER = /[:,[]\s*(-?[\d.]{16}[\d.eE+-]*)/g;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A number as Kubernetes holds it: exact if it is a 64-bit integer, and otherwise a double. */
export function kubernetesNumber(text: string): number | ExactNumber {
  const number = Number(text);
  if (Number.isSafeInteger(number) || !/^[-+]?\d+$/.test(text)) return number;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? new ExactNumber(String(integer)) : number;
}

/** A number as Terraform holds it: with all its digits. */
export const terraformNumber = (text: string): number | ExactNumber =>
  /^-?[\d.]{16,}$/.test(text) && String(Number(text)) !== text ? new ExactNumber(text) : Number(text);

export function parseExactly(text: string, readNumber = kubernetesNumber): Json {
  const isRounded = ([, digits = '']: string[]) => readNumber(digits) instanceof ExactNumber;
  if (![...text.matchAll(LONG_NUMBER)].some(isRounded)) return JSON.parse(text) as Json;
  const quoted = text.replace(STRING_OR_NUMBER, (token) => {
    const number = token.startsWith('"') ? undefined : readNumber(token);
    return number instanceof ExactNumber ? `"${PLACEHOLDER}${number.text}"` : token;
  });
  return JSON.parse(quoted, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(PLACEHOLDER)
      ? new ExactNumber(value.slice(PLACEHOLDER.length))
      : value,
  ) as Json;
}

export function stringifyExactly(json: Json): string {
  // A replacer takes several times as long, and hardly any object has such a number.
  const text = JSON.stringify(json);
  if (!text.includes('{"text":"')) return text;
  return JSON.stringify(json, (_key, value: unknown) =>
    value instanceof ExactNumber ? PLACEHOLDER + value.text : value,
  ).replace(WRITTEN_PLACEHOLDER, '$1');
}

/** YAML refuses these characters, or takes them for line breaks. */
const UNSAFE_IN_YAML = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** For a reader that takes JSON as YAML, as the server does an apply, and helm its values. */
export const stringifyForYaml = (json: Json): string => stringifyExactly(json).replace(UNSAFE_IN_YAML, unicodeEscape);
