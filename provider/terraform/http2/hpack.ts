// Header compression (RFC 7541), as far as a gRPC server needs it: the path of a request, and literal answers.

/** The printable characters by the length of their Huffman code, which is canonical. gRPC headers have no others. */
const CHARACTERS_BY_LENGTH: Record<number, string> = {
  5: '012aceiost',
  6: ' %-./3456789=A_bdfghlmnpru',
  7: ':BCDEFGHIJKLMNOPQRSTUVWYjkqvwxyz',
  8: '&*,;XZ',
  10: '!"()?',
  11: "'+|",
  12: '#>',
  13: '\0$@[]~',
  14: '^}',
  15: '<`{',
  19: '\\',
};
const LONGEST_CODE = 19;

const STATIC_ENTRIES = 61;
const STATIC_PATHS: Record<number, string> = {4: '/', 5: '/index.html'};
/** A table of the default size holds no more. An entry that the client has evicted is never named, so it may stay. */
const MOST_ENTRIES = 4096 / 32;

export function decodeHuffman(bytes: Uint8Array): string {
  let text = '';
  // `offset` counts from the first code of the current length.
  let [offset, length] = [0, 0];
  for (const byte of bytes) {
    for (let bit = 7; bit >= 0; bit--) {
      offset = offset * 2 + ((byte >> bit) & 1);
      const characters = CHARACTERS_BY_LENGTH[++length] ?? '';
      if (offset < characters.length) {
        text += characters.charAt(offset);
        offset = length = 0;
      } else if (length === LONGEST_CODE) throw new Error('A header has a character that is not printable.');
      else offset -= characters.length;
    }
  }
  return text;
}

/** Reads the header blocks of one connection, in their order. */
export class PathReader {
  /** The dynamic table, newest first: the value of each entry that is a path, and undefined for the others. */
  private readonly table: (string | undefined)[] = [];
  private block: Buffer = Buffer.alloc(0);
  private at = 0;

  pathIn(block: Buffer): string | undefined {
    this.block = block;
    this.at = 0;
    let path: string | undefined;
    while (this.at < block.length) path = this.field() ?? path;
    return path;
  }

  private field(): string | undefined {
    const first = this.block.readUInt8(this.at);
    if (first & 0x80) return this.entry(this.integer(7));
    const indexed = (first & 0x40) !== 0;
    const isSizeUpdate = !indexed && (first & 0x20) !== 0;
    if (isSizeUpdate) return void this.integer(5);
    const index = this.integer(indexed ? 6 : 4);
    const isPath = index ? this.entry(index) !== undefined : this.text(true) === ':path';
    const path = this.text(isPath);
    if (indexed && this.table.unshift(path) > MOST_ENTRIES) this.table.pop();
    return path;
  }

  private entry(index: number): string | undefined {
    return index > STATIC_ENTRIES ? this.table[index - STATIC_ENTRIES - 1] : STATIC_PATHS[index];
  }

  private integer(prefixBits: number): number {
    const most = (1 << prefixBits) - 1;
    let value = this.block.readUInt8(this.at++) & most;
    for (let scale = 1, more = value === most; more; scale *= 128) {
      const byte = this.block.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      more = byte > 0x7f;
    }
    return value;
  }

  private text(wanted: boolean): string | undefined {
    const compressed = this.block.readUInt8(this.at) > 0x7f;
    const length = this.integer(7);
    const bytes = this.block.subarray(this.at, (this.at += length));
    if (!wanted) return undefined;
    return compressed ? decodeHuffman(bytes) : bytes.toString('latin1');
  }
}

function literal(text: string): Buffer {
  const length = [Math.min(text.length, 0x7f)];
  for (let rest = text.length - 0x7f; rest >= 0; rest = rest > 0x7f ? rest >> 7 : -1)
    length.push(rest > 0x7f ? 0x80 | (rest & 0x7f) : rest);
  return Buffer.concat([Buffer.from(length), Buffer.from(text, 'latin1')]);
}

/** A header block that leaves the client's table alone, so that it can be built once and sent any number of times. */
export const headerBlock = (headers: Record<string, string>): Buffer =>
  Buffer.concat(Object.entries(headers).flatMap(([name, value]) => [Buffer.of(0), literal(name), literal(value)]));
