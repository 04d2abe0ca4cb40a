// Rules for leaves, shared between fields. They see known values only, and never the "" or 0 that means unset.
import * as z from 'zod/mini';
import {parseDuration} from '../support/duration.ts';
import {parseQuantity} from '../objects/quantity.ts';

export type Rule = z.ZodMiniType;

/** Each message completes the sentence "The value must be …". */
export const textThat = (test: (text: string) => boolean, expectation: string): Rule =>
  z.string().check(z.refine(test, expectation));

export const matching = (pattern: RegExp, expectation: string): Rule => z.string().check(z.regex(pattern, expectation));

export const among = (values: readonly string[]): Rule =>
  z.enum(values, `one of ${values.map((value) => `"${value}"`).join(', ')}`);

export function between(least: number, most = Number.MAX_SAFE_INTEGER): Rule {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  const expectation = `a whole number ${range}`;
  return z.int(expectation).check(z.gte(least, expectation), z.lte(most, expectation));
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const isSubdomain = (text: string) => text.length <= 253 && SUBDOMAIN.test(text);
const SUBDOMAIN = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
const KEY_NAME = /^(?=.{1,63}$)[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

function isQualifiedName(text: string): boolean {
  const slash = text.indexOf('/');
  return KEY_NAME.test(text.slice(slash + 1)) && (slash < 0 || isSubdomain(text.slice(0, slash)));
}

export const wholeNumber: Rule = z.int('a whole number');
export const nonNegative = between(0);
export const positive = between(1);
export const portNumber = between(1, 65535);

export const dnsLabel = matching(
  new RegExp(`^(?=.{1,63}$)${LABEL}$`),
  'at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
);
export const dnsSubdomain = textThat(
  isSubdomain,
  'at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end and around each "."',
);
export const pathSegment = matching(/^(?!\.\.?$)[^/%]+$/, 'a name without "/" or "%", other than "." and ".."');

const QUALIFIED = 'up to 63 letters, digits, "-", "_" and ".", after an optional prefix such as "example.com/"';
export const labelKey = textThat(isQualifiedName, QUALIFIED);
export const annotationKey = textThat((text) => isQualifiedName(text.toLowerCase()), QUALIFIED);
export const labelValue = matching(
  KEY_NAME,
  'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
);
export const dataKey = matching(/^(?!\.\.|\.$)[-\w.]{1,253}$/, 'at most 253 letters, digits, "-", "_" and "."');

export const quantityText = textThat((text) => parseQuantity(text) !== undefined, 'a quantity such as "500m" or "2Gi"');
export const durationText = textThat(
  (text) => parseDuration(text) !== undefined,
  'a duration such as "90s" or "1h30m"',
);
export const integerText = matching(/^[+-]?\d{1,15}$/, 'a whole number');
export const countOrPercent = matching(/^\d{1,10}%?$/, 'a count such as "1" or a percentage such as "25%"');
export const fileMode = matching(/^0+[0-7]{0,3}$/, 'an octal mode from "0" to "0777" with its leading zero, in quotes');
export const base64Text = textThat((text) => {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}, 'base64; use base64encode() or filebase64()');
export const portNumberOrName = textThat(
  (text) => (/^\d+$/.test(text) ? Number(text) <= 65535 : /^(?=.{1,15}$)[a-z0-9]+(-[a-z0-9]+)*$/.test(text)),
  'a port number up to 65535, or a port name of at most 15 lower-case letters, digits and "-"',
);
export const relativePath = textThat(
  (text) => !text.startsWith('/') && !text.split('/').includes('..'),
  'a relative path without ".."',
);
export const jsonText = textThat((text) => {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}, 'JSON; use jsonencode()');

/** What a value must be and is not, or undefined if it passes. */
export function unmet(rule: Rule | undefined, value: unknown): string | undefined {
  return rule && z.safeParse(rule, value).error?.issues[0]?.message;
}
