// The fields of plugin protocol 6 that this provider reads or writes, by number.
import {bytes, count, entries, flag, message, recursive, repeated, text, type Codec, type Decoded} from './protobuf.ts';

const value = message({msgpack: [1, bytes], json: [2, bytes]});
const identity = message({data: [1, value]});
const rawState = message({json: [1, bytes]});
const path = message({steps: [1, repeated(message({name: [1, text], key: [2, text], index: [3, count]}))]});
const diagnostics = repeated(message({severity: [1, count], summary: [2, text], detail: [3, text], path: [4, path]}));
const client = message({deferralAllowed: [1, flag], writeOnlyAllowed: [2, flag]});
const deferred = message({reason: [1, count]});

export type WireValue = Decoded<typeof value>;
export type WirePath = Decoded<typeof path>;
export type WireDiagnostics = Decoded<typeof diagnostics>;

export interface WireAttribute {
  name?: string;
  type?: string;
  description?: string;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  deprecated?: boolean;
  nested?: {attributes?: WireAttribute[]; nesting?: number};
  writeOnly?: boolean;
}

export interface WireBlock {
  attributes?: WireAttribute[];
  blocks?: {name?: string; block?: WireBlock; nesting?: number; min?: number; max?: number}[];
  description?: string;
  deprecated?: boolean;
}

const attribute: Codec<WireAttribute> = message({
  name: [1, text],
  type: [2, text],
  description: [3, text],
  required: [4, flag],
  optional: [5, flag],
  computed: [6, flag],
  sensitive: [7, flag],
  deprecated: [9, flag],
  nested: [10, message({attributes: [1, repeated(recursive(() => attribute))], nesting: [3, count]})],
  writeOnly: [11, flag],
});

const nestedBlock = message({
  name: [1, text],
  block: [2, recursive(() => block)],
  nesting: [3, count],
  min: [4, count],
  max: [5, count],
});

const block: Codec<WireBlock> = message({
  attributes: [2, repeated(attribute)],
  blocks: [3, repeated(nestedBlock)],
  description: [4, text],
  deprecated: [6, flag],
});

const schema = message({version: [1, count], block: [2, block]});

const functions = entries(
  message({
    parameters: [1, repeated(message({name: [1, text], type: [2, text], description: [5, text]}))],
    returns: [3, message({type: [1, text]})],
    summary: [4, text],
    description: [5, text],
  }),
);

export const schemaResponse = message({
  provider: [1, schema],
  resources: [2, entries(schema)],
  dataSources: [3, entries(schema)],
  capabilities: [
    6,
    message({planDestroy: [1, flag], schemaOptional: [2, flag], moveState: [3, flag], generateConfig: [4, flag]}),
  ],
  functions: [7, functions],
  ephemerals: [8, entries(schema)],
  lists: [9, entries(schema)],
  actions: [11, entries(message({schema: [1, schema]}))],
});

export const functionsResponse = message({functions: [1, functions]});

const identityAttribute = message({name: [1, text], type: [2, text], required: [3, flag], optional: [4, flag]});
export const identitySchemasResponse = message({
  schemas: [1, entries(message({version: [1, count], attributes: [2, repeated(identityAttribute)]}))],
});

export const diagnosticsResponse = message({diagnostics: [1, diagnostics]});

export const validateProviderRequest = message({config: [1, value]});
export const validateProviderResponse = message({diagnostics: [2, diagnostics]});
export const configureRequest = message({config: [2, value], client: [3, client]});
export const validateRequest = message({type: [1, text], config: [2, value]});

export const upgradeRequest = message({type: [1, text], version: [2, count], raw: [3, rawState]});
export const stateResponse = message({state: [1, value], diagnostics: [2, diagnostics]});
export const upgradeIdentityResponse = message({identity: [1, identity], diagnostics: [2, diagnostics]});

export const readRequest = message({type: [1, text], state: [2, value], private: [3, bytes], client: [5, client]});
export const readResponse = message({
  state: [1, value],
  diagnostics: [2, diagnostics],
  private: [3, bytes],
  deferred: [4, deferred],
  identity: [5, identity],
});

export const planRequest = message({
  type: [1, text],
  prior: [2, value],
  config: [4, value],
  private: [5, bytes],
  client: [7, client],
  identity: [8, identity],
});
export const planResponse = message({
  state: [1, value],
  replace: [2, repeated(path)],
  private: [3, bytes],
  diagnostics: [4, diagnostics],
  legacy: [5, flag],
  deferred: [6, deferred],
  identity: [7, identity],
});

export const applyRequest = message({
  type: [1, text],
  prior: [2, value],
  planned: [3, value],
  config: [4, value],
  private: [5, bytes],
});
export const applyResponse = message({
  state: [1, value],
  private: [2, bytes],
  diagnostics: [3, diagnostics],
  legacy: [4, flag],
  identity: [5, identity],
});

export const importRequest = message({type: [1, text], id: [2, text], client: [3, client], identity: [4, identity]});
export const importResponse = message({
  imported: [1, repeated(message({type: [1, text], state: [2, value], private: [3, bytes], identity: [4, identity]}))],
  diagnostics: [2, diagnostics],
  deferred: [3, deferred],
});

export const moveRequest = message({
  sourceProvider: [1, text],
  sourceType: [2, text],
  version: [3, count],
  raw: [4, rawState],
  type: [5, text],
  private: [6, bytes],
});
export const moveResponse = message({
  state: [1, value],
  diagnostics: [2, diagnostics],
  private: [3, bytes],
  identity: [4, identity],
});

export const generateConfigRequest = message({type: [1, text], state: [2, value]});

export const readDataRequest = message({type: [1, text], config: [2, value], client: [4, client]});
export const readDataResponse = message({state: [1, value], diagnostics: [2, diagnostics], deferred: [3, deferred]});

export const openRequest = message({type: [1, text], config: [2, value], client: [3, client]});
export const openResponse = message({diagnostics: [1, diagnostics], state: [3, value], deferred: [5, deferred]});

export const actionRequest = message({type: [1, text], config: [2, value]});
export const actionEvent = message({progress: [1, message({message: [1, text]})], completed: [2, diagnosticsResponse]});

export const callRequest = message({name: [1, text], arguments: [2, repeated(value)]});
export const callResponse = message({result: [1, value], error: [2, message({text: [1, text], argument: [2, count]})]});

export const listRequest = message({type: [1, text], config: [2, value], withState: [3, flag], limit: [4, count]});
export const listEvent = message({
  identity: [1, identity],
  displayName: [2, text],
  state: [3, value],
  diagnostics: [4, diagnostics],
});
