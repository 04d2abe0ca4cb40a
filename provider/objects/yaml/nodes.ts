// Turns the nodes that the parser reports into JSON as kubectl does, within limits.
import {isObject, isScalar, put, type Json, type JsonObject} from '../../support/json.ts';
import {MAX_BYTES, MAX_DEPTH, MAX_YAML_VALUES} from '../../support/limits.ts';

export const TOO_DEEP = `it is more than ${MAX_DEPTH} levels deep`;
const CORE_TAG = 'tag:yaml.org,2002:';
/** What the parser gives an unquoted scalar without a tag. */
const PLAIN_TAG = '?';
const RESOLVED_TAGS = new Set([PLAIN_TAG, ...['int', 'float', 'bool', 'null'].map((name) => CORE_TAG + name)]);

/** Gives an unquoted scalar its value. */
export type ScalarReader = (text: string) => Json;

export class Refusal extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A value with its place, and its size once aliases are expanded. */
export interface YamlNode {
  value: Json;
  offset: number;
  values: number;
  characters: number;
  height: number;
  /** The offset of its most deeply nested part. */
  deepest: number;
  /** A scalar's own text. */
  text?: string;
  isMergeKey?: boolean;
}

/** Builds the nodes of one text, and holds them to the limits together. */
export class NodeBuilder {
  private values = 0;
  private characters = 0;

  constructor(private readonly readScalar: ScalarReader) {}

  empty(offset: number): YamlNode {
    return {value: null, offset, values: 1, characters: 0, height: 0, deepest: offset};
  }

  scalar(text: string, tag: string | null, offset: number): YamlNode {
    this.count(1, text.length, offset, 'it holds');
    const value = this.scalarValue(text, tag);
    if (Number.isNaN(value)) throw new Refusal('Kubernetes has no infinite or undefined numbers', offset);
    const isMergeKey = text === '<<' && (tag === PLAIN_TAG || tag === `${CORE_TAG}merge`);
    return {value, offset, values: 1, characters: text.length, height: 0, deepest: offset, text, isMergeKey};
  }

  /** An alias shares its anchor's value, so that its size is known before anything is copied. */
  alias({value, values, characters, height}: YamlNode, offset: number): YamlNode {
    this.count(values, characters, offset, 'its aliases expand it to');
    return {value, offset, values, characters, height, deepest: offset};
  }

  sequence(items: YamlNode[], offset: number): YamlNode {
    const values = items.map(({value}) => value);
    return this.collection(values, items, offset);
  }

  mapping(pairs: [YamlNode, YamlNode][], offset: number): YamlNode {
    const object: JsonObject = {};
    for (const [key, {value}] of pairs) {
      if (!isScalar(key.value)) throw new Refusal('a key must be text, a number or a boolean', key.offset);
      if (!key.isMergeKey) {
        put(object, String(key.value), value);
        continue;
      }
      // As in kubectl, a merge overwrites the keys before it, and the first of several merged maps wins.
      for (const merged of Array.isArray(value) ? value.toReversed() : [value]) {
        if (!isObject(merged)) throw new Refusal('only maps can be merged with <<', key.offset);
        for (const name in merged) put(object, name, merged[name]);
      }
    }
    return this.collection(object, pairs.flat(), offset);
  }

  /** An empty node counts only once it is used, since the parser reports some that it then drops. */
  use(node: YamlNode): YamlNode {
    if (node.value === null && node.text === undefined) this.count(1, 0, node.offset, 'it holds');
    return node;
  }

  private scalarValue(text: string, tag: string | null): Json {
    if (tag === `${CORE_TAG}binary`) return Buffer.from(text, 'base64').toString();
    return tag && RESOLVED_TAGS.has(tag) ? this.readScalar(text) : text;
  }

  private collection(value: Json, children: YamlNode[], offset: number): YamlNode {
    const node = {value, offset, values: 1, characters: 0, height: 1, deepest: offset};
    for (const child of children) {
      node.values += child.values;
      node.characters += child.characters;
      this.use(child);
      if (child.height >= node.height) [node.height, node.deepest] = [child.height + 1, child.deepest];
    }
    this.count(1, 0, offset, 'it holds');
    if (node.height > MAX_DEPTH) throw new Refusal(TOO_DEEP, node.deepest);
    return node;
  }

  private count(values: number, characters: number, offset: number, cause: string): void {
    this.values += values;
    this.characters += characters;
    if (this.values > MAX_YAML_VALUES) throw new Refusal(`${cause} more than a million values`, offset);
    if (this.characters > MAX_BYTES) throw new Refusal(`${cause} more than 64 MB`, offset);
  }
}
