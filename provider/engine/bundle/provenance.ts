// Tells where the parts of a rendered text came from. A template can respell a secret in endless ways, so a part is public
// only if the chart's own files have each of its words.
import {groupBy} from '../../support/group.ts';
import {lazy} from '../../support/lazy.ts';

export const HIDDEN = '(hidden)';

const PART = /[^\s",]+/g;
export const WORD = /[\p{L}\p{N}]+/gu;
/** The start of a flag or an assignment, which stays readable before a hidden value. */
const LEAD = /^[-\w./]{1,200}[=:](?:\/\/)?/;
/** A shorter value is found only where it stands alone, or `1` would hide every version. */
const SHORTEST_WITHIN = 4;
const LONGEST_NAME = 63;

export interface Sources {
  /** The chart's own files. */
  files: readonly string[];
  /** Of the release, its namespace and its chart. */
  names: readonly string[];
  /** Every value that the release is given. The files may have the same words. */
  given: readonly string[];
  /** Those, and their keys, that nobody has named as sensitive. Unset if none has been. */
  plain?: readonly string[];
  /** The files of subcharts are missing. */
  isPartial?: boolean;
}

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

interface Vocabulary {
  words: Set<string>;
  leads: Set<string>;
}

/** A chart may have megabytes of text, and is rendered for several releases. */
const vocabularies = new WeakMap<readonly string[], Vocabulary>();

function vocabularyOf(files: readonly string[]): Vocabulary {
  let known = vocabularies.get(files);
  if (known) return known;
  vocabularies.set(files, (known = {words: new Set(), leads: new Set()}));
  for (const text of files) {
    for (const word of wordsIn(text)) known.words.add(word);
    for (const [, escaped = ''] of text.matchAll(/\\[nt](\w+)/g)) known.words.add(escaped);
    for (const [part] of text.matchAll(PART)) known.leads.add(leadOf(part));
  }
  return known;
}

const leadOf = (part: string): string => LEAD.exec(part)?.[0] ?? '';

/** Templates cut names short. */
const beginningsOf = (texts: readonly string[]) =>
  new Set(
    texts
      .flatMap(wordsIn)
      .flatMap((word) => [word, ...Array.from(word.slice(0, LONGEST_NAME), (_, i) => word.slice(0, i + 1))]),
  );

export class Provenance {
  private readonly vocabulary = lazy(() => vocabularyOf(this.sources.files));
  private readonly names = lazy(() => beginningsOf(this.sources.names));
  private readonly plain = lazy(() => beginningsOf(this.sources.plain ?? []));
  private readonly givenByWord = lazy(() => {
    const lines = this.sources.given.flatMap((text) => text.toLowerCase().split('\n')).map((line) => line.trim());
    return groupBy(new Set(lines.filter(Boolean)), (line) => wordsIn(line)[0]);
  });

  constructor(readonly sources: Sources) {}

  /** The same, with more values that are not public. */
  withGiven(values: readonly string[]): Provenance {
    return new Provenance({...this.sources, given: [...this.sources.given, ...values]});
  }

  /** Free text with each part hidden that is not the chart's own. It keeps its lines. */
  printable(text: string): string {
    const isGiven = this.givenIn(text);
    const isForeign = (part: string, start: number) =>
      isGiven(part, start) ||
      !wordsIn(part).every((word) => this.isOwn(word)) ||
      /^[^\p{L}\p{N}]{6,}$/u.test(part.replace(/(.)\1+/g, '$1'));
    return this.replacing(text, isForeign, () => HIDDEN).replace(/\(hidden\)(?:[ ",]+\(hidden\))+/g, HIDDEN);
  }

  /** Replaces each part that neither the chart nor a plain value explains, and that may therefore be made of a secret. */
  withoutUnexplained(text: string, mask: () => string): string {
    return this.sources.plain ? this.replacing(text, (part) => !this.explains(part), mask) : text;
  }

  explains(text: string): boolean {
    return !this.sources.plain || wordsIn(text).every((word) => this.isOwn(word) || this.plain().has(word));
  }

  private isOwn(word: string): boolean {
    return this.vocabulary().words.has(word) || this.names().has(word);
  }

  private replacing(
    text: string,
    isMeant: (part: string, start: number) => boolean,
    replacement: () => string,
  ): string {
    return text.replace(PART, (part, start: number) => {
      const lead = this.vocabulary().leads.has(leadOf(part)) ? leadOf(part) : '';
      if (!isMeant(part, start) && !(lead && isMeant(part.slice(lead.length), start + lead.length))) return part;
      return (lead && !isMeant(lead, start) ? lead : '') + replacement();
    });
  }

  /** Whether a part of this text is, or overlaps, a line of a given value, in either case of letters. */
  private givenIn(text: string): (part: string, start: number) => boolean {
    const covered = new Uint8Array(text.length);
    for (const {0: word, index} of text.matchAll(WORD)) {
      for (const line of this.givenByWord().get(word.toLowerCase()) ?? []) {
        const start = Math.max(0, index - line.indexOf(word.toLowerCase()));
        if (line.length >= SHORTEST_WITHIN && text.slice(start, start + line.length).toLowerCase() === line)
          covered.fill(1, start, start + line.length);
      }
    }
    return (part, start) => {
      const bare = part.replace(/^'|'$/g, '').toLowerCase();
      return (
        covered.subarray(start, start + part.length).includes(1) ||
        Boolean(this.givenByWord().get(wordsIn(bare)[0])?.includes(bare))
      );
    };
  }
}
