import {actionMethods} from './action-methods.ts';
import {lookUp, stateOf, unary, valueOf, wireState} from './calls.ts';
import {Problem} from './diagnostics.ts';
import type {Method, Methods} from './grpc.ts';
import * as wire from './messages.ts';
import {encodeValue} from './msgpack-encode.ts';
import type {Call, Catalogue, Provider, Reader, Validated} from './provider.ts';
import {resourceMethods} from './resource-methods.ts';

const empty: Method = async () => new Uint8Array();

/** The methods of the `tfplugin6.Provider` service, but for those of a `Description`. */
export function providerService(provider: Provider): Methods {
  const stopper = new AbortController();
  const {signal} = stopper;

  const validator = (find: (type?: string) => Promise<Validated | undefined>) =>
    unary([wire.validateRequest, wire.diagnosticsResponse], signal, async ({type, config}, {diagnostics}) => {
      const subject = await find(type);
      subject?.validate(stateOf(config, subject.schema.block) ?? {}, diagnostics);
      return {};
    });

  const reading =
    (readers: Catalogue<Reader>) => async (request: {type?: string; config?: wire.WireValue}, call: Call) => {
      const reader = await lookUp(readers, request.type);
      const {block} = reader.schema;
      return {state: wireState(await reader.read(stateOf(request.config, block) ?? {}, call), block)};
    };

  return {
    ValidateProviderConfig: unary(
      [wire.validateProviderRequest, wire.validateProviderResponse],
      signal,
      async ({config}, {diagnostics}) => {
        provider.validate(stateOf(config, provider.block) ?? {}, diagnostics);
        return {};
      },
    ),
    ConfigureProvider: unary([wire.configureRequest, wire.diagnosticsResponse], signal, async ({config}, call) => {
      provider.configure(stateOf(config, provider.block) ?? {}, call.diagnostics);
      return {};
    }),
    async StopProvider() {
      stopper.abort(new Problem('Interrupted', 'Terraform asked the provider to stop.'));
      return new Uint8Array();
    },

    ValidateResourceConfig: validator((type) => lookUp(provider.resources, type)),
    ValidateDataResourceConfig: validator((type) => lookUp(provider.dataSources, type)),
    ValidateEphemeralResourceConfig: validator((type) => lookUp(provider.ephemerals, type)),
    ValidateListResourceConfig: validator(async (type) => (await lookUp(provider.resources, type)).list),
    ValidateActionConfig: validator((type) => lookUp(provider.actions, type)),

    ...resourceMethods(provider, signal),
    ...actionMethods(provider, signal),

    ReadDataSource: unary([wire.readDataRequest, wire.readDataResponse], signal, reading(provider.dataSources)),
    OpenEphemeralResource: unary([wire.openRequest, wire.openResponse], signal, reading(provider.ephemerals)),
    RenewEphemeralResource: empty,
    CloseEphemeralResource: empty,

    async CallFunction(bytes) {
      const request = wire.callRequest.decode(bytes);
      try {
        const target = await lookUp(provider.functions, request.name);
        const values = target.parameters.map(({type}, i) => valueOf(request.arguments?.[i], type));
        return wire.callResponse.encode({result: {msgpack: encodeValue(target.call(values), target.returns)}});
      } catch (error) {
        return wire.callResponse.encode({error: {text: error instanceof Error ? error.message : String(error)}});
      }
    },
  };
}
