// What every RPC handler shares: finding the type, decoding values, and turning a throw into diagnostics.
import {parseExactly, terraformNumber} from '../support/exact-json.ts';
import {own, type Json} from '../support/json.ts';
import {Diagnostics, Problem} from './diagnostics.ts';
import type {Method} from './grpc.ts';
import type {WireDiagnostics, WireValue} from './messages.ts';
import {decodeValue} from './msgpack-decode.ts';
import {encodeValue} from './msgpack-encode.ts';
import type {Message} from './protobuf.ts';
import type {Call, Catalogue, Identity, Resource} from './provider.ts';
import {impliedType, valueFromJson, type Block} from './schema.ts';
import {isState, type State, type Type, type Value} from './value.ts';

const PROVIDER_CONFIG_UNKNOWN = 2;

/** Makes a unary method whose failure, of whatever kind, fails that one call. */
export function unary<Request extends object, Response extends {diagnostics?: WireDiagnostics}>(
  [request, response]: [Message<Request>, Message<Response>],
  signal: AbortSignal,
  handle: (request: Request, call: Call) => Promise<NoInfer<Response>>,
): Method {
  return async (bytes) => {
    const diagnostics = new Diagnostics();
    const answer = {} as Response & {deferred?: {reason: number}};
    try {
      const decoded: Request & {client?: {deferralAllowed?: boolean}} = request.decode(bytes);
      const defer = () => {
        if (decoded.client?.deferralAllowed) answer.deferred = {reason: PROVIDER_CONFIG_UNKNOWN};
        return answer.deferred !== undefined;
      };
      Object.assign(answer, await handle(decoded, {diagnostics, signal, defer}));
    } catch (error) {
      diagnostics.caught(error);
    }
    answer.diagnostics = diagnostics.toWire();
    return response.encode(answer);
  };
}

export function lookUp<T>(catalogue: Catalogue<T>, name = ''): Promise<T> {
  const load = own(catalogue, name);
  if (!load) throw new Problem('Unknown type', `This provider has no "${name}".`);
  return load();
}

export function valueOf(wire: WireValue | undefined, type: Type): Value {
  if (wire?.msgpack?.length) return decodeValue(wire.msgpack, type);
  return wire?.json?.length ? valueFromJson(parseJson(wire.json), type) : null;
}

export const parseJson = (bytes: Uint8Array): Json => parseExactly(Buffer.from(bytes).toString(), terraformNumber);

export function stateOf(wire: WireValue | undefined, block: Block): State | null {
  const value = valueOf(wire, impliedType(block));
  return isState(value) ? value : null;
}

export const wireState = (state: State | null, block: Block): WireValue => ({
  msgpack: encodeValue(state, impliedType(block)),
});

/** Most reads and plans change nothing, and can answer with the bytes that they were sent. */
export function wireStateSince(sent: WireValue | undefined, before: State | null, state: State | null, block: Block) {
  const isSame = before && state && Object.keys({...before, ...state}).every((name) => before[name] === state[name]);
  return isSame && sent?.msgpack?.length ? {msgpack: sent.msgpack} : wireState(state, block);
}

const identityTypes = new WeakMap<Identity, Type>();

export function identityType(identity: Identity): Type {
  let type = identityTypes.get(identity);
  if (!type) {
    type = ['object', Object.fromEntries(Object.keys(identity.attributes).map((name) => [name, 'string']))];
    identityTypes.set(identity, type);
  }
  return type;
}

export function wireIdentity({identity}: Resource, state: State | null | undefined) {
  const value = state && identity?.of(state);
  return identity && value ? {data: {msgpack: encodeValue(value, identityType(identity))}} : undefined;
}
