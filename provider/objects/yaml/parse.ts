// Runs js-yaml for the syntax alone. Its own values have no places, turn any key into text and merge otherwise than
// kubectl, so its listener replaces each with a node of ours.
import {loadAll, Schema, Type, YAMLException, type LoadOptions, type State} from 'js-yaml';
import {MAX_DEPTH} from '../../support/limits.ts';
import {NodeBuilder, Refusal, TOO_DEEP, type ScalarReader, type YamlNode} from './nodes.ts';
import {firstOuterItem} from './outer-item.ts';

const NO_ANCHOR = 'an alias has no finished anchor before it; text that starts with * needs quotes';

/** Takes every tag, and resolves nothing. */
const schema = new Schema({
  explicit: (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', {kind, multi: true})),
});

/** The parser's state as it is when a node closes, which the published types describe only in part. */
interface ParserState extends Omit<State, 'kind' | 'result'> {
  kind: 'scalar' | 'sequence' | 'mapping' | null;
  result: unknown;
  tag: string | null;
  anchor: string | null;
  anchorMap: Record<string, unknown>;
  firstTabInLine: number;
}

/** A node while the parser holds it. As a key it becomes its index in `keys`, which keeps pairs apart and in order. */
class Held {
  constructor(
    readonly node: YamlNode,
    readonly end: number,
    private readonly keys: YamlNode[],
  ) {}

  /** The parser asks only objects of a class of their own for their text. */
  get [Symbol.toStringTag](): string {
    return 'Held';
  }

  toString(): string {
    return String(this.keys.push(this.node) - 1);
  }
}

/** Ends a list where it should have ended, and has the parser go on from there. */
function giveBackOuterItems(state: ParserState, items: (Held | null)[], offset: number): void {
  if (!items.includes(null)) return;
  const ends = items.map((item) => item?.end);
  const outer = firstOuterItem(state.input, offset, ends);
  if (!outer) return;
  items.length = outer.index;
  state.position = outer.dash;
  state.lineStart = outer.dash - outer.column;
  state.lineIndent = outer.column;
  state.firstTabInLine = -1;
}

/** From where a node opens, past blanks, comments, an anchor and a tag, to the end of its text in double quotes. */
const DOUBLE_QUOTED = /((?:\s|#.*[\r\n]|[&!]\S*\s)*)("[^"\\]*(?:\\[^][^"\\]*)*")/y;

/** Helm and kubectl take `\'` in double quotes, which YAML lacks. Blanks after the text keep every later place as it is. */
function unescapeApostrophes(state: ParserState): void {
  DOUBLE_QUOTED.lastIndex = state.position;
  const [, before = '', quoted = ''] = DOUBLE_QUOTED.exec(state.input) ?? [];
  const plain = quoted.replace(/\\[^]/g, (escape) => (escape === "\\'" ? "'" : escape));
  if (plain === quoted) return;
  const start = state.position + before.length;
  state.input = state.input.slice(0, start) + plain.padEnd(quoted.length) + state.input.slice(start + quoted.length);
}

class Listener {
  readonly documents: YamlNode[] = [];
  started = 0;
  private readonly offsets: number[] = [];
  private readonly keys: YamlNode[] = [];
  private lastChild?: Held;
  private beforeLastOpen: Pick<ParserState, 'tag' | 'anchor'> = {tag: null, anchor: null};

  constructor(private readonly builder: NodeBuilder) {}

  open({input, position, tag, anchor}: ParserState): void {
    // A value opens right after its key's colon.
    let offset = position;
    while (input[offset] === ' ') offset++;
    if (this.offsets.push(offset) === 1) this.started++;
    this.lastChild = undefined;
    this.beforeLastOpen = {tag, anchor};
  }

  close(state: ParserState): void {
    // The parser forgets a tag or an anchor on the line above a `|`, as it looks there for a key.
    if (this.lastChild && typeof state.result === 'string') {
      state.tag ??= this.beforeLastOpen.tag;
      state.anchor ??= this.beforeLastOpen.anchor;
    }
    const offset = this.offsets.pop() ?? 0;
    if (state.kind === 'sequence' && Array.isArray(state.result)) giveBackOuterItems(state, state.result, offset);
    const held = new Held(this.nodeOf(state, offset), state.position, this.keys);
    state.result = this.lastChild = held;
    if (state.anchor !== null) state.anchorMap[state.anchor] = held;
    if (this.offsets.length === 0) this.documents.push(this.builder.use(held.node));
  }

  private nodeOf({kind, result, tag}: ParserState, offset: number): YamlNode {
    // What was tried as a first key and had no colon closes a second time, now with the tag of the line above.
    if (this.lastChild && result === this.lastChild) {
      const {node} = this.lastChild;
      return tag && node.text !== undefined ? this.builder.scalar(node.text, tag, offset) : node;
    }
    if (result instanceof Held) return this.builder.alias(result.node, offset);
    if (result === null) return tag ? this.builder.scalar('', tag, offset) : this.builder.empty(offset);
    if (kind === null) throw new Refusal(NO_ANCHOR, offset);
    return typeof result === 'string' ? this.builder.scalar(result, tag, offset) : this.child(result, offset);
  }

  /** Empty values, and the pair in `[a: 1]`, are not reported by themselves. */
  private child(result: unknown, offset: number): YamlNode {
    if (result instanceof Held) return result.node;
    if (!result) return this.builder.empty(offset);
    if (Array.isArray(result)) {
      const items = result.map((item) => this.child(item, offset));
      return this.builder.sequence(items, offset);
    }
    const pairs = Object.entries(result).map(([index, value]): [YamlNode, YamlNode] => [
      this.keys[Number(index)] ?? this.builder.empty(offset),
      this.child(value, offset),
    ]);
    return this.builder.mapping(pairs, offset);
  }
}

export interface ParsedYaml {
  /** Those before the refusal, if there is one. */
  documents: YamlNode[];
  refusal?: Refusal;
}

export function parseYaml(text: string, readScalar: ScalarReader): ParsedYaml {
  const listener = new Listener(new NodeBuilder(readScalar));
  const mayEscapeApostrophes = text.includes("\\'");
  const options: LoadOptions & {maxDepth: number} = {
    schema,
    // Besides the collections, the parser counts a scalar and one attempt at a key.
    maxDepth: MAX_DEPTH + 2,
    listener(event, given) {
      const state = given as unknown as ParserState;
      if (mayEscapeApostrophes && event === 'open') unescapeApostrophes(state);
      listener[event](state);
    },
  };
  try {
    loadAll(text, null, options);
    return {documents: listener.documents};
  } catch (error) {
    const documents = listener.documents.slice(0, Math.max(listener.started - 1, 0));
    if (error instanceof Refusal) return {documents, refusal: error};
    if (error instanceof YAMLException) return {documents, refusal: new Refusal(causeOf(error), error.mark.position)};
    throw error;
  }
}

function causeOf({reason}: YAMLException): string {
  if (reason.startsWith('nesting exceeded')) return TOO_DEEP;
  if (reason.startsWith('unidentified alias')) return NO_ANCHOR;
  // Some reasons go on to quote the source, which may be a Secret.
  return reason.replace(/(: | "| !<).*/s, '');
}
