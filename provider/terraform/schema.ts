import {isObject, isScalar, own, put, type Json} from '../support/json.ts';
import type {WireAttribute, WireBlock} from './messages.ts';
import {Dynamic, parseNumber, type State, type Type, type Value} from './value.ts';

export type Nesting = 'single' | 'list' | 'set';

export interface Attribute {
  type: Type;
  description: string;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  deprecated?: boolean;
  writeOnly?: boolean;
  /** Set when the attribute holds objects whose own attributes may be left out. */
  nested?: {nesting: Nesting; block: Block};
}

export interface NestedBlock {
  nesting: Nesting;
  block: Block;
  min?: number;
  max?: number;
}

export interface Block {
  description: string;
  deprecated?: boolean;
  attributes: Readonly<Record<string, Attribute>>;
  blocks: Readonly<Record<string, NestedBlock>>;
}

export interface Schema {
  version: number;
  block: Block;
}

const impliedTypes = new WeakMap<Block, Type>();

export function impliedType(block: Block): Type {
  let type = impliedTypes.get(block);
  if (!type) {
    const members: Record<string, Type> = {};
    for (const [name, attribute] of Object.entries(block.attributes)) members[name] = attribute.type;
    for (const [name, nested] of Object.entries(block.blocks)) members[name] = nestedType(nested);
    impliedTypes.set(block, (type = ['object', members]));
  }
  return type;
}

export const nestedType = ({nesting, block}: {nesting: Nesting; block: Block}): Type =>
  nesting === 'single' ? impliedType(block) : [nesting, impliedType(block)];

const nestingNumbers = {single: 1, list: 2, set: 3};

export const wireBlock = ({attributes, blocks, description, deprecated}: Block): WireBlock => ({
  description,
  deprecated,
  attributes: wireAttributes(attributes),
  blocks: Object.entries(blocks).map(([name, {nesting, block, min, max}]) => ({
    name,
    min,
    max,
    nesting: nestingNumbers[nesting],
    block: wireBlock(block),
  })),
});

const wireAttributes = (attributes: Block['attributes']): WireAttribute[] =>
  Object.entries(attributes).map(([name, {type, nested, ...flags}]) => ({
    name,
    ...flags,
    ...(nested
      ? {nested: {nesting: nestingNumbers[nested.nesting], attributes: wireAttributes(nested.block.attributes)}}
      : {type: JSON.stringify(type)}),
  }));

/**
 * Reads a block from a state file. What the schema no longer has is dropped, what the file lacks is null or no blocks,
 * and a scalar whose type changed is converted.
 */
export function blockFromJson(json: Json | undefined, block: Block): State {
  const stored = isObject(json) ? json : {};
  const state: State = {};
  for (const name in block.attributes) state[name] = valueFromJson(stored[name], block.attributes[name]?.type);
  for (const [name, nested] of Object.entries(block.blocks)) {
    const value = stored[name];
    if (nested.nesting === 'single') state[name] = isObject(value) ? blockFromJson(value, nested.block) : null;
    else state[name] = Array.isArray(value) ? value.map((item) => blockFromJson(item, nested.block)) : [];
  }
  return state;
}

export function valueFromJson(json: Json | undefined, type: Type | undefined): Value {
  if (json == null || !type) return null;
  if (type === 'dynamic') {
    if (!isObject(json) || !json.type) throw new Error('The state holds a dynamic value without its type.');
    return new Dynamic(json.type as Type, valueFromJson(json.value, json.type as Type));
  }
  if (typeof type === 'string') return scalarFromJson(json, type);
  if (type[0] === 'object' || type[0] === 'map') {
    if (!isObject(json)) return misfit(type[0]);
    const state: State = {};
    for (const name of Object.keys(type[0] === 'map' ? json : type[1])) {
      put(state, name, valueFromJson(own(json, name), type[0] === 'object' ? own(type[1], name) : type[1]));
    }
    return state;
  }
  if (!Array.isArray(json)) return misfit(type[0]);
  return json.map((item, i) => valueFromJson(item, type[0] === 'tuple' ? type[1][i] : type[1]));
}

function scalarFromJson(json: Json, type: 'string' | 'number' | 'bool'): Value {
  if (!isScalar(json)) return misfit(type);
  if (type === 'string') return String(json);
  if (json === '') return null;
  if (type === 'bool') return json === true || json === 'true';
  return typeof json === 'number' ? json : parseNumber(String(json));
}

function misfit(type: string): never {
  throw new Error(`The state holds a value that is not the ${type} that its schema declares.`);
}
