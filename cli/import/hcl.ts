// Writes values as HCL, laid out as `terraform fmt` would.
import {itemsOf} from '../../provider/schema/state.ts';
import {unicodeEscape} from '../../provider/support/exact-json.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import {Dynamic, ExactNumber, isState, type State, type Value} from '../../provider/terraform/value.ts';

const ESCAPES: Record<string, string> = {'"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t'};

/** A string literal that HCL reads back as this text, whatever is in it. */
export function quote(text: string): string {
  const escaped = text
    .replace(/["\\\p{Cc}\u2028\u2029\ufeff]/gu, (character) => ESCAPES[character] ?? unicodeEscape(character))
    // HCL miscounts a run of sigils before a brace, so all but the last are spelled as code points.
    .replace(/[$%]+\{/g, (run) => `${run.slice(0, -2).replace(/./g, unicodeEscape)}${run.at(-2)}${run.slice(-2)}`);
  return `"${escaped}"`;
}

const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');
const braces = (body: string) => (body ? `{\n${indent(body)}\n}` : '{}');
const keyOf = (key: string) => (/^(?!(for|null|true|false)$)[A-Za-z_]\w*$/.test(key) ? key : quote(key));

/** One-line assignments come first, aligned. */
function assignments(pairs: [name: string, text: string][]): string {
  const short = pairs.filter(([, text]) => !text.includes('\n'));
  const width = short.reduce((widest, [name]) => Math.max(widest, name.length), 0);
  return [
    ...short.map(([name, text]) => `${name.padEnd(width)} = ${text}`),
    ...pairs.filter(([, text]) => text.includes('\n')).map(([name, text]) => `${name} = ${text}`),
  ].join('\n');
}

export function expression(value: Value | undefined): string {
  if (typeof value === 'string') return quote(value);
  if (value instanceof Dynamic) return expression(value.value);
  if (value instanceof ExactNumber) return value.text;
  if (isState(value)) return braces(assignments(Object.keys(value).map((key) => [keyOf(key), expression(value[key])])));
  if (!Array.isArray(value)) return String(value ?? null);
  const items = value.map(expression);
  if (!items.some((item) => item.includes('\n'))) return `[${items.join(', ')}]`;
  return `[\n${indent(items.join(',\n'))},\n]`;
}

function body({attributes, blocks}: Block, config: State): string {
  const set = Object.keys(attributes).filter((name) => config[name] != null);
  const nested = Object.entries(blocks).flatMap(([name, {block}]) =>
    itemsOf(config[name]).map((item) => `${name} ${braces(body(block, item))}`),
  );
  return [assignments(set.map((name) => [name, expression(config[name])])), ...nested].filter(Boolean).join('\n\n');
}

export const resourceBlock = (type: string, label: string, schema: Block, config: State): string =>
  `resource "${type}" "${label}" ${braces(body(schema, config))}\n`;

export const importBlock = (type: string, label: string, id: string): string =>
  `import ${braces(`to = ${type}.${label}\nid = ${quote(id)}`)}\n`;

/** Makes names into resource labels, each unlike those that it gave before. */
export function labeller(): (name: string) => string {
  const given = new Set<string>();
  return (name) => {
    const stem = name.replace(/\W+/g, '_').replace(/^(?=\d)/, '_');
    let label = stem;
    for (let n = 2; given.has(label); n++) label = `${stem}_${n}`;
    given.add(label);
    return label;
  };
}
