// How a plan spells a value, and the changed lines of a longer text.
import {isObject, UNKNOWN, type Json} from '../../../support/json.ts';
import {HIDDEN} from '../provenance.ts';
import {changedRuns} from './differences.ts';

/** A longer line is compared piece by piece, as JSON on one line has to be. */
export const LONGEST_LINE = 300;

/** A text as it is compared, and as it may be printed. Both have the same lines. */
export interface PrintableText {
  real: string;
  printed: string;
}

/** A control character could rewrite what the terminal has printed. */
export const visible = (text: string): string =>
  text.replace(/[^\P{C}\t]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** On one line, as YAML's flow style has it. */
export function flowText(json: Json | undefined): string {
  if (json === UNKNOWN) return '(known after apply)';
  if (Array.isArray(json)) return `[${json.map(flowText).join(', ')}]`;
  if (isObject(json)) {
    const entries = Object.entries(json).filter(([, value]) => value !== undefined);
    return `{${entries.map(([key, value]) => `${key}: ${flowText(value)}`).join(', ')}}`;
  }
  return typeof json === 'string' && /^$|^\s|\s$|\n/.test(json) ? JSON.stringify(json) : String(json);
}

const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);

/** Each starts with `-` or `+`, or says that hidden lines change. */
export function changedLines(before: PrintableText, after: PrintableText): string[] {
  const [was, is] = [linesOf(before.printed), linesOf(after.printed)];
  const bare = (text: string) => linesOf(text.replace(/\(sensitive [\w-]{10}\)/g, ''));
  return changedRuns(bare(before.real), bare(after.real)).flatMap(({gone, come}) => {
    const [olds, news] = [gone.map((i) => was[i] ?? ''), come.map((j) => is[j] ?? '')];
    const isLong = [...olds, ...news].some(({length}) => length > LONGEST_LINE);
    const lines =
      isLong && olds.length && news.length ? changedPieces(olds.join('\n'), news.join('\n')) : signed(olds, news);
    const isAllHidden = lines.every((line) => /^[-+] \s*(\(hidden\))?$/.test(line));
    return isAllHidden ? [`~ ${counted(Math.max(gone.length, come.length), 'line')} ${HIDDEN}`] : lines;
  });
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const signed = (olds: string[], news: string[]) => [...olds.map((it) => `- ${it}`), ...news.map((it) => `+ ${it}`)];

function changedPieces(before: string, after: string): string[] {
  const [was = [], is = []] = [before, after].map((text) => text.split(/(?<=[,\n])/));
  const joined = (pieces: string[], indexes: number[]) =>
    indexes.length
      ? [
          `…${indexes
            .map((i) => pieces[i])
            .join('')
            .replaceAll('\n', ' ')}…`,
        ]
      : [];
  return changedRuns(was, is).flatMap(({gone, come}) => signed(joined(was, gone), joined(is, come)));
}
