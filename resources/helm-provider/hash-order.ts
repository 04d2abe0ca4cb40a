// The order in which hashicorp/helm 2.x reads its `set` blocks. Of two with one name, it decides which wins.
import {gzipSync} from 'node:zlib';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';

/** Early releases of Node 20 have a CRC-32 only as the end of a gzip stream. */
function crc32(text: string): number {
  const packed = gzipSync(text, {level: 0});
  return packed.readUInt32LE(packed.length - 8);
}

const hashOf = (item: State) =>
  String(crc32(['name', 'type', 'value'].map((name) => `${name}:${textAt(item, name) ?? ''};`).join('')));

/** The hashes are compared as text. */
export const inHashOrder = (items: readonly State[]): State[] =>
  items
    .map((item) => ({item, hash: hashOf(item)}))
    .sort((a, b) => Number(a.hash > b.hash) - Number(a.hash < b.hash))
    .map(({item}) => item);
