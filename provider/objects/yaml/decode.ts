// Reads a stream of YAML documents as kubectl does, within limits.
import {
  Composer,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  Parser,
  type CST,
  type ParsedNode,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import {isObject, isScalar as isJsonScalar, put, type Json, type JsonObject} from '../../support/json.ts';
import {MAX_BYTES, MAX_DEPTH} from '../../support/limits.ts';
import {plainScalar} from './scalars.ts';

/** What aliases may add to a stream, in values and in characters. */
const MAX_ALIASED_VALUES = 1_000_000;
const TOO_DEEP = `it is more than ${MAX_DEPTH} levels deep`;
const CORE_TAG = 'tag:yaml.org,2002:';

export interface YamlDocument {
  value: Json;
  /** Such as "document 2, line 14". */
  place(): string;
}

class Refusal extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export function decodeYaml(source: string): YamlDocument[] {
  if (Buffer.byteLength(source) > MAX_BYTES) throw new Error('The YAML text is larger than 64 MB.');
  // Files that were joined keep their byte-order marks.
  const text = source.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, '');
  const place = (number: number, offset: number) =>
    `document ${number}, line ${text.slice(0, offset).split('\n').length}`;
  const documents: YamlDocument[] = [];
  const reader = new NodeReader();
  const progress = {documents: 0};
  try {
    const composer = new Composer({schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false});
    for (const {contents, errors, range} of composer.compose(tokens(text, progress))) {
      const number = documents.length + 1;
      progress.documents = documents.length;
      if (errors[0]) throw new Refusal(causeOf(errors[0], text), errors[0].pos[0]);
      const offset = contents?.range[0] ?? range[0];
      documents.push({value: reader.document(contents), place: () => place(number, offset)});
      progress.documents = documents.length + 1;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Error(`Invalid YAML in ${place(progress.documents + 1, error.offset)}: ${error.message}`, {cause: error});
  }
  return documents;
}

function causeOf({message, pos: [offset]}: YAMLError, text: string): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  if (line.startsWith('```')) return 'a Markdown code fence is not YAML';
  if (/[:-]\u00a0|^ *\u00a0/.test(line)) return 'a no-break space (U+00A0) stands where a plain space belongs';
  // The library quotes the source in some messages, and the source may be a Secret.
  return message.replace(/(: | \\).*/s, '');
}

/** Parses, and stops as soon as the nesting is too deep. */
function* tokens(text: string, progress: {documents: number}): Generator<CST.Token> {
  const parser = new Parser();
  let finished = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'document') finished++;
      yield token;
    }
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length <= MAX_DEPTH + 2) continue;
    progress.documents = finished;
    throw new Refusal(TOO_DEEP, parser.offset);
  }
  yield* parser.end();
}

class NodeReader {
  private readonly anchors = new Map<string, {value: Json; values: number; characters: number; height: number}>();
  private values = 0;
  private characters = 0;
  private aliased = 0;
  private deepest = 0;

  document(node: ParsedNode | null): Json {
    this.anchors.clear();
    return this.read(node, 0);
  }

  private read(node: ParsedNode | null, depth: number): Json {
    if (!node) return null;
    if (isAlias(node)) return this.expand(node.source, depth, node.range[0]);
    if (!node.anchor) return this.build(node, depth);
    const {values, characters, deepest} = this;
    this.anchors.delete(node.anchor);
    this.deepest = depth;
    const value = this.build(node, depth);
    const size = {values: this.values - values, characters: this.characters - characters, height: this.deepest - depth};
    this.anchors.set(node.anchor, {value, ...size});
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  /** An alias shares its anchor's value, so that its size is known before anything is copied. */
  private expand(name: string, depth: number, offset: number): Json {
    const anchor = this.anchors.get(name);
    if (!anchor)
      throw new Refusal('an alias has no finished anchor before it; text that starts with * needs quotes', offset);
    this.values += anchor.values;
    this.aliased += anchor.values;
    this.characters += anchor.characters;
    if (this.aliased > MAX_ALIASED_VALUES || this.characters > MAX_BYTES)
      throw new Refusal('its aliases expand to more than a million values or 64 MB', offset);
    this.reach(depth + anchor.height, offset);
    return anchor.value;
  }

  private reach(depth: number, offset: number): void {
    if (depth > MAX_DEPTH) throw new Refusal(TOO_DEEP, offset);
    this.deepest = Math.max(this.deepest, depth);
  }

  private build(node: Exclude<ParsedNode, {source: string; resolve: unknown}>, depth: number): Json {
    this.values++;
    if (isScalar(node)) return this.scalar(node);
    this.reach(depth + 1, node.range[0]);
    return isMap(node) ? this.map(node, depth + 1) : node.items.map((item) => this.read(item, depth + 1));
  }

  private scalar({source, type, tag, range}: Scalar.Parsed): Json {
    this.characters += source.length;
    if (tag === `${CORE_TAG}binary`) return Buffer.from(source, 'base64').toString();
    const resolves = tag ? ['int', 'float', 'bool', 'null'].includes(tag.replace(CORE_TAG, '')) : type === 'PLAIN';
    const value = resolves ? plainScalar(source) : source;
    if (Number.isNaN(value)) throw new Refusal('Kubernetes has no infinite or undefined numbers', range[0]);
    return value;
  }

  private map(node: YAMLMap.Parsed, depth: number): JsonObject {
    const object: JsonObject = {};
    for (const pair of node.items) {
      const [key, value] = [this.read(pair.key, depth), this.read(pair.value, depth)];
      const offset = pair.key?.range[0] ?? node.range[0];
      if (!isJsonScalar(key)) throw new Refusal('a key must be text, a number or a boolean', offset);
      if (key !== '<<' || !isScalar(pair.key) || pair.key.type !== 'PLAIN') {
        put(object, String(key), value);
        continue;
      }
      // As in kubectl, a merge overwrites the keys before it, and the first of several merged maps wins.
      for (const merged of Array.isArray(value) ? value.toReversed() : [value]) {
        if (!isObject(merged)) throw new Refusal('only maps can be merged with <<', offset);
        for (const name in merged) put(object, name, merged[name]);
      }
    }
    return object;
  }
}
