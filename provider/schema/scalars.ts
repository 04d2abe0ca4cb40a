import {parseQuantity} from '../objects/quantity.ts';
import {parseExactly} from '../support/exact-json.ts';
import {canonicalJson, ExactNumber, type Json} from '../support/json.ts';
import * as rules from './rules.ts';

export type Primitive = string | number | boolean;

/** How one leaf is spelled in HCL and in the API. */
export interface Scalar {
  readonly type: 'string' | 'number' | 'bool';
  readonly rule?: rules.Rule;
  /** The only values allowed, for the reference pages. */
  readonly choices?: readonly string[];
  toApi(value: Primitive): Json;
  fromApi(json: Json): Primitive;
  /** The same for every spelling of one API value. */
  canonical?(json: Json): Json;
}

const unchanged = (value: Primitive) => value;

/** A typed resource computes with doubles. What it only passes on stays exact. */
const rounded = (json: Json): Json => (json instanceof ExactNumber ? Number(json.text) : json);

export const plainText: Scalar = {type: 'string', toApi: unchanged, fromApi: String};
export const integer: Scalar = {
  type: 'number',
  rule: rules.wholeNumber,
  toApi: unchanged,
  fromApi: (json) => Number(rounded(json)),
  canonical: rounded,
};
export const boolean: Scalar = {type: 'bool', toApi: unchanged, fromApi: Boolean};

/** A number kept in a string, so that "" can mean unset while "0" is zero. */
export const integerInText: Scalar = {
  type: 'string',
  rule: rules.integerText,
  toApi: Number,
  fromApi: String,
  canonical: rounded,
};

export const numberOrText: Scalar = {
  type: 'string',
  toApi: (value) => (/^-?\d+$/.test(String(value)) ? Number(value) : value),
  fromApi: String,
};

export const octal: Scalar = {
  type: 'string',
  rule: rules.fileMode,
  toApi: (value) => parseInt(String(value), 8),
  fromApi: (json) => `0${Number(json).toString(8)}`,
};

export const amount: Scalar = {
  ...plainText,
  rule: rules.quantityText,
  canonical: (json) => String(parseQuantity(String(json)) ?? json),
};

/** Base64 in both places. The server drops line breaks. */
export const base64: Scalar = {
  ...plainText,
  rule: rules.base64Text,
  toApi: (value) => String(value).replace(/[\r\n]/g, ''),
};

/** Plain text in HCL, base64 in the API. */
export const encodedText: Scalar = {
  type: 'string',
  toApi: (value) => Buffer.from(String(value)).toString('base64'),
  fromApi: (json) => Buffer.from(String(json), 'base64').toString(),
};

/** A free-form subtree, as JSON text in HCL. */
export const embeddedJson: Scalar = {
  type: 'string',
  rule: rules.jsonText,
  toApi: (value) => parseExactly(String(value)),
  fromApi: canonicalJson,
  canonical: (json) => canonicalJson(JSON.parse(canonicalJson(json)) as Json),
};

export const timestamp = (fractionDigits: 0 | 6): Scalar => ({
  ...plainText,
  rule: rules.textThat(
    (text) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text) && !isNaN(Date.parse(text)),
    'a time such as "2030-01-31T12:00:00Z"',
  ),
  toApi(value) {
    const fraction = (/\.(\d+)/.exec(String(value))?.[1] ?? '').padEnd(fractionDigits, '0').slice(0, fractionDigits);
    return `${new Date(String(value)).toISOString().slice(0, 19)}${fraction && '.'}${fraction}Z`;
  },
});
