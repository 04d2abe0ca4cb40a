import {own} from '../support/json.ts';
import {Dynamic, ExactNumber, isState, UNKNOWN, type Type, type Value} from './value.ts';

/** Writes a Terraform value. An attribute that the value lacks is written as null. */
export function encodeValue(value: Value | undefined, type: Type): Uint8Array {
  const encoder = new Encoder();
  encoder.value(value, type);
  return encoder.finish();
}

class Encoder {
  private bytes = Buffer.allocUnsafe(2048);
  private at = 0;

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.at);
  }

  value(value: Value | undefined, type: Type): void {
    if (value == null) return this.tagged(0xc0);
    if (value === UNKNOWN) return this.tagged(0xd4, 0, 2);
    if (type === 'string' && typeof value === 'string') return this.text(value);
    if (type === 'bool' && typeof value === 'boolean') return this.tagged(value ? 0xc3 : 0xc2);
    if (type === 'number' && typeof value === 'number') return this.number(value);
    if (type === 'number' && value instanceof ExactNumber) return this.text(value.text);
    if (type === 'dynamic' && value instanceof Dynamic) return this.dynamic(value);
    if (typeof type !== 'string' && this.collection(value, type)) return;
    const expected = typeof type === 'string' ? type : type[0];
    throw new Error(
      `Cannot write ${Array.isArray(value) ? 'a list' : `a ${typeof value}`} as a Terraform ${expected}.`,
    );
  }

  private collection(value: Value, type: Exclude<Type, string>): boolean {
    if (type[0] === 'object' || type[0] === 'map') {
      if (!isState(value)) return false;
      const names = Object.keys(type[0] === 'object' ? type[1] : value);
      this.count(names.length, 0x80, 0xdf);
      for (const name of names) {
        this.text(name);
        this.value(own(value, name), type[0] === 'object' ? (type[1][name] ?? 'dynamic') : type[1]);
      }
      return true;
    }
    if (!Array.isArray(value)) return false;
    this.count(value.length, 0x90, 0xdd);
    value.forEach((item, i) => this.value(item, type[0] === 'tuple' ? (type[1][i] ?? 'dynamic') : type[1]));
    return true;
  }

  private dynamic({type, value}: Dynamic): void {
    const json = JSON.stringify(type);
    const length = Buffer.byteLength(json);
    this.tagged(0x92);
    this.tagged(0xc6, length, 4);
    this.raw(json, length);
    this.value(value, type);
  }

  /** Fractions go as text: the double nearest to 0.1 is not the 0.1 that Terraform parsed. */
  private number(value: number): void {
    if (Number.isInteger(value) && value >= 0 && value < 0x80) return this.tagged(value);
    if (Number.isInteger(value) && value >= 0 && value <= 0xffffffff) return this.tagged(0xce, value, 4);
    if (Number.isFinite(value)) return this.text(String(value));
    this.tagged(0xcb);
    this.reserve(8);
    this.at = this.bytes.writeDoubleBE(value, this.at);
  }

  private text(value: string): void {
    if (value.length < 32 && this.shortAscii(value)) return;
    const length = Buffer.byteLength(value);
    this.tagged(0xdb, length, 4);
    this.raw(value, length);
  }

  /** Most text is short attribute names, for which a loop beats two calls into native code. */
  private shortAscii(value: string): boolean {
    this.reserve(value.length + 1);
    this.bytes[this.at] = 0xa0 + value.length;
    for (let i = 0; i < value.length; i++) {
      const code = value.charCodeAt(i);
      if (code >= 0x80) return false;
      this.bytes[this.at + 1 + i] = code;
    }
    this.at += value.length + 1;
    return true;
  }

  private raw(value: string, length: number): void {
    this.reserve(length);
    this.at += this.bytes.write(value, this.at);
  }

  private count(count: number, short: number, long: number): void {
    if (count < 16) this.tagged(short + count);
    else this.tagged(long, count, 4);
  }

  private tagged(tag: number, argument = 0, size = 0): void {
    this.reserve(size + 1);
    this.bytes[this.at++] = tag;
    if (size) this.at = this.bytes.writeUIntBE(argument, this.at, size);
  }

  private reserve(size: number): void {
    if (this.at + size <= this.bytes.length) return;
    const grown = Buffer.allocUnsafe(Math.max(this.bytes.length * 2, this.at + size + 1024));
    this.bytes.copy(grown, 0, 0, this.at);
    this.bytes = grown;
  }
}
