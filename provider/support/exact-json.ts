// JSON text whose numbers a double would round, such as 64-bit integers. Each is held as marked text in between.
import type {Json} from './json.ts';

const MARK = '\0number\0';
const WRITTEN_MARK = /"\\u0000number\\u0000(-?[\d.]+)"/g;
const LONG_NUMBER = /[:,[]\s*-?[\d.]{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The digits of a marked number; undefined for any other value. */
export const exactDigits = (json: unknown): string | undefined =>
  typeof json === 'string' && json.startsWith(MARK) ? json.slice(MARK.length) : undefined;

/** A scalar as a person would write it. */
export const scalarText = (json: Json | undefined): string => exactDigits(json) ?? String(json);

/** A number as Kubernetes holds it: exact if it is a 64-bit integer, and otherwise a double. */
export function kubernetesNumber(text: string): number | string {
  const number = Number(text);
  if (Number.isSafeInteger(number) || !/^[-+]?\d+$/.test(text)) return number;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? MARK + String(integer) : number;
}

/** A number as Terraform holds it: with all its digits. */
export const terraformNumber = (text: string): number | string =>
  /^-?[\d.]{16,}$/.test(text) && String(Number(text)) !== text ? MARK + text : Number(text);

export function parseExactly(text: string, readNumber = kubernetesNumber): Json {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text) as Json;
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    const number = token.startsWith('"') ? undefined : readNumber(token);
    return typeof number === 'string' ? JSON.stringify(number) : token;
  });
  return JSON.parse(marked) as Json;
}

/** Turns the marked numbers in JSON text back into numbers. */
export const unmarked = (text: string): string => text.replace(WRITTEN_MARK, '$1');
