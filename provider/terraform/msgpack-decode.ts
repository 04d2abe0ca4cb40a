import {own, put} from '../support/json.ts';
import {Dynamic, parseNumber, UNKNOWN, type State, type Type, type Value} from './value.ts';

/** Reads a Terraform value. Only the type tells a number from a string, since large numbers travel as text. */
export const decodeValue = (bytes: Uint8Array, type: Type): Value =>
  new Decoder(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).value(type);

const attributeNames = new WeakMap<object, string[]>();

class Decoder {
  private at = 0;
  constructor(private readonly bytes: Buffer) {}

  value(type: Type): Value {
    const tag = this.unsigned(1);
    if (tag === 0xc0) return null;
    if ((tag >= 0xd4 && tag <= 0xd8) || (tag >= 0xc7 && tag <= 0xc9)) return this.unknown(tag);
    if (type === 'string') return this.text(tag);
    if (type === 'number') return this.number(tag);
    if (type === 'bool') return tag === 0xc3 || (tag === 0xc2 ? false : this.unexpected(tag));
    if (type === 'dynamic') {
      if (tag !== 0x92) this.unexpected(tag);
      const actual = JSON.parse(this.text(this.unsigned(1))) as Type;
      return new Dynamic(actual, this.value(actual));
    }
    if (type[0] === 'object') return this.object(tag, type[1]);
    if (type[0] === 'map') return this.map(tag, type[1]);
    const items: Value[] = [];
    for (let i = 0, count = this.count(tag, 0x90, 0xdc); i < count; i++) {
      items.push(this.value(type[0] === 'tuple' ? (type[1][i] ?? this.unexpected(tag)) : type[1]));
    }
    return items;
  }

  private object(tag: number, attributes: Readonly<Record<string, Type>>): State {
    let expected = attributeNames.get(attributes);
    if (!expected) attributeNames.set(attributes, (expected = Object.keys(attributes).sort()));
    const state: State = {};
    for (let i = 0, count = this.count(tag, 0x80, 0xde); i < count; i++) {
      const name = this.name(expected[i]);
      const type = own(attributes, name);
      if (!type) throw new Error(`Terraform sent the attribute "${name}", which the schema lacks.`);
      put(state, name, this.value(type));
    }
    return state;
  }

  /** Names arrive sorted, so comparing with the expected one spares decoding most of a value's text. */
  private name(expected = ''): string {
    const start = this.at;
    const length = this.textLength(this.unsigned(1));
    let same = length === expected.length;
    for (let i = 0; same && i < length; i++) {
      const code = expected.charCodeAt(i);
      same = code < 0x80 && this.bytes[this.at + i] === code;
    }
    this.at = same ? this.at + length : start;
    return same ? expected : this.text(this.unsigned(1));
  }

  private map(tag: number, element: Type): State {
    const state: State = {};
    for (let left = this.count(tag, 0x80, 0xde); left > 0; left--) {
      put(state, this.text(this.unsigned(1)), this.value(element));
    }
    return state;
  }

  /** Every extension is an unknown. What it refines (not null, a known prefix) is of no use here. */
  private unknown(tag: number): Value {
    const length = tag >= 0xd4 ? 1 << (tag - 0xd4) : this.unsigned(1 << (tag - 0xc7));
    this.skip(length + 1);
    return UNKNOWN;
  }

  private number(tag: number): Value {
    if (tag < 0x80) return tag;
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xca) return this.bytes.readFloatBE(this.skip(4));
    if (tag === 0xcb) return this.bytes.readDoubleBE(this.skip(8));
    if (tag === 0xcf) return parseNumber(String(this.bytes.readBigUInt64BE(this.skip(8))));
    if (tag === 0xd3) return parseNumber(String(this.bytes.readBigInt64BE(this.skip(8))));
    if (tag >= 0xcc && tag <= 0xce) return this.unsigned(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd2) return this.bytes.readIntBE(this.skip(1 << (tag - 0xd0)), 1 << (tag - 0xd0));
    return parseNumber(this.text(tag));
  }

  private text(tag: number): string {
    const start = this.skip(this.textLength(tag));
    return this.bytes.toString('utf8', start, this.at);
  }

  private textLength(tag: number): number {
    if (tag >= 0xa0 && tag <= 0xbf) return tag - 0xa0;
    if (tag >= 0xd9 && tag <= 0xdb) return this.unsigned(1 << (tag - 0xd9));
    if (tag >= 0xc4 && tag <= 0xc6) return this.unsigned(1 << (tag - 0xc4));
    return this.unexpected(tag);
  }

  private count(tag: number, short: number, long: number): number {
    if ((tag & 0xf0) === short) return tag & 0x0f;
    return tag === long || tag === long + 1 ? this.unsigned(tag === long ? 2 : 4) : this.unexpected(tag);
  }

  private unsigned(size: number): number {
    const start = this.skip(size);
    return size === 1 ? (this.bytes[start] ?? 0) : this.bytes.readUIntBE(start, size);
  }

  private skip(size: number): number {
    this.at += size;
    if (this.at > this.bytes.length) throw new Error('Terraform sent a truncated value.');
    return this.at - size;
  }

  private unexpected(tag: number): never {
    throw new Error(`Terraform sent a value that does not fit the schema (tag ${tag} before byte ${this.at}).`);
  }
}
