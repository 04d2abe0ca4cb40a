// Reads a stream of YAML documents as kubectl does, and says where it cannot.
import type {Json} from '../../support/json.ts';
import {MAX_BYTES} from '../../support/limits.ts';
import type {Refusal, ScalarReader} from './nodes.ts';
import {parseYaml} from './parse.ts';
import {plainScalar} from './scalars.ts';

const LINE_BREAK = /\r\n?|\n/;
const PASTING_MISTAKES = [
  [/^```/, 'a Markdown code fence is not YAML'],
  [/\u00a0(?<=[:-].|^ *.)/, 'a no-break space (U+00A0) stands where a plain space belongs'],
] as const;

export interface YamlDocument {
  value: Json;
  /** Such as "document 2, line 14". */
  place(): string;
}

export function decodeYaml(source: string): YamlDocument[] {
  const {text, documents, refusal} = read(source, plainScalar);
  if (refusal) throw explain(refusal, documents.length + 1, text);
  return documents.map(({value, offset}, i) => ({
    value,
    place: () => `document ${i + 1}, line ${locate(text, offset).line}`,
  }));
}

/** The first document that is not empty, whatever follows it. Null if there is none. */
export function decodeFirstDocument(source: string, readScalar: ScalarReader): Json {
  const {text, documents, refusal} = read(source, readScalar);
  const first = documents.find(({value}) => value !== null);
  if (!first && refusal) throw explain(refusal, documents.length + 1, text);
  return first?.value ?? null;
}

function read(source: string, readScalar: ScalarReader) {
  if (Buffer.byteLength(source) > MAX_BYTES) throw new Error('The YAML text is larger than 64 MB');
  // Files that were joined keep their byte-order marks.
  const text = source.replace(/^\uFEFF/gm, '');
  return {text, ...parseYaml(text, readScalar)};
}

/** The error never quotes the text. */
function explain({message, offset}: Refusal, document: number, text: string): Error {
  const invalid = (line: number, column: number, cause: string) =>
    new Error(`Invalid YAML in document ${document}, line ${line}, column ${column}: ${cause}`);
  const {line, column} = locate(text, offset);
  const lines = text.split(LINE_BREAK, line);
  // Such a line can pass for text, and then the parser stops on the next.
  for (const number of [line, line - 1]) {
    for (const [pattern, cause] of PASTING_MISTAKES) {
      const index = lines[number - 1]?.search(pattern) ?? -1;
      if (index >= 0) return invalid(number, index + 1, cause);
    }
  }
  return invalid(line, column, message);
}

function locate(text: string, offset: number): {line: number; column: number} {
  const before = text.slice(0, offset).split(LINE_BREAK);
  return {line: before.length, column: (before.at(-1)?.length ?? 0) + 1};
}
