// Steps name an object, its node ports and its addresses by placeholders, so that many can run on one server at once.
import {dig, type Json, type JsonObject} from '../../provider/support/json.ts';

export const NAME = 'the-name';
export const UID = 'the-uid';
export const NODE_PORTS = [30001, 30002, 30003];
export const ADDRESSES = ['127.96.0.11', '127.96.0.12'];
/** The server's own. With another of this family, each dry run of a Service would pick one of them at random. */
export const SERVICE_RANGE = '127.96.0.0/16';
const TOKEN_VOLUME = 'kube-api-access-xxxxx';

/** The server allocates from above node port 30085, which leaves room for this many sets of placeholders. */
export const SLOTS = 27;

let named = 0;

function replacing(json: JsonObject, pairs: Map<string, string>): JsonObject {
  const pattern = new RegExp(`\\b(${[...pairs.keys()].join('|').replaceAll('.', '\\.')})\\b`, 'g');
  return JSON.parse(JSON.stringify(json).replace(pattern, (found) => pairs.get(found) ?? found)) as JsonObject;
}

/** What the placeholders stand for in one object. No two that exist at once may have the same slot. */
export class Placeholders {
  readonly name = `model${named++}`;
  private readonly pairs: [string, string][];

  constructor(slot: number) {
    this.pairs = [
      [NAME, this.name],
      ...NODE_PORTS.map((port): [string, string] => [`${port}`, `${port + slot * NODE_PORTS.length}`]),
      ...ADDRESSES.map((address, i): [string, string] => [address, `127.96.0.${11 + i + slot * ADDRESSES.length}`]),
    ];
  }

  /** What the server drew at random is taken from `live`. */
  fill(json: JsonObject, live?: JsonObject): JsonObject {
    return replacing(json, new Map([...this.pairs, ...drawnFor(live)]));
  }

  restore(object: JsonObject): JsonObject {
    return replacing(object, new Map([...this.pairs, ...drawnFor(object)].map(([from, to]) => [to, from])));
  }
}

function drawnFor(object: Json | undefined): [string, string][] {
  const uid = dig(object, 'metadata', 'uid');
  const [volume] = /kube-api-access-\w{5}/.exec(JSON.stringify(dig(object, 'spec', 'volumes') ?? '')) ?? [];
  const pairs: [string, string][] = typeof uid === 'string' ? [[UID, uid]] : [];
  return volume ? [...pairs, [TOKEN_VOLUME, volume]] : pairs;
}
