import {functionsResponse, identitySchemasResponse, schemaResponse} from './messages.ts';
import type {Catalogue, Provider} from './provider.ts';
import {wireBlock, type Schema} from './schema.ts';

/** The encoded answers to the calls that ask what the provider offers. The build computes them once. */
export type Description = Record<'GetProviderSchema' | 'GetResourceIdentitySchemas' | 'GetFunctions', Uint8Array>;

export async function describe(provider: Provider): Promise<Description> {
  const wire = ({version, block}: Schema) => ({version, block: wireBlock(block)});
  const functions = await entries(provider.functions, ({parameters, returns, summary, description}) => ({
    summary,
    description,
    parameters: parameters.map((parameter) => ({...parameter, type: JSON.stringify(parameter.type)})),
    returns: {type: JSON.stringify(returns)},
  }));
  const identities = await entries(
    provider.resources,
    ({identity}) =>
      identity && {
        version: identity.version,
        attributes: Object.entries(identity.attributes).map(([name, need]) => ({name, type: '"string"', [need]: true})),
      },
  );
  return {
    GetProviderSchema: schemaResponse.encode({
      provider: wire({version: 0, block: provider.block}),
      resources: await entries(provider.resources, ({schema}) => wire(schema)),
      dataSources: await entries(provider.dataSources, ({schema}) => wire(schema)),
      ephemerals: await entries(provider.ephemerals, ({schema}) => wire(schema)),
      lists: await entries(provider.resources, ({list}) => list && wire(list.schema)),
      actions: await entries(provider.actions, ({schema}) => ({schema: wire(schema)})),
      functions,
      capabilities: {planDestroy: true, schemaOptional: true, moveState: true, generateConfig: true},
    }),
    GetResourceIdentitySchemas: identitySchemasResponse.encode({schemas: identities}),
    GetFunctions: functionsResponse.encode({functions}),
  };
}

async function entries<T, R>(catalogue: Catalogue<T>, pick: (item: T) => R | undefined) {
  const found: {key: string; value: R}[] = [];
  for (const [key, load] of Object.entries(catalogue)) {
    const value = pick(await load());
    if (value) found.push({key, value});
  }
  return found;
}
