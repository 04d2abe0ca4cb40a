import {own} from '../support/json.ts';
import {
  identityType,
  lookUp,
  parseJson,
  stateOf,
  unary,
  valueOf,
  wireIdentity,
  wireState,
  wireStateSince,
} from './calls.ts';
import {Diagnostics, Problem, wirePath} from './diagnostics.ts';
import type {Method} from './grpc.ts';
import * as wire from './messages.ts';
import {encodeValue} from './msgpack-encode.ts';
import type {Provider, Resource, Stored} from './provider.ts';
import {valueFromJson} from './schema.ts';
import {isState, type State} from './value.ts';
import {refuseNewer} from './stored.ts';

/** The RPCs of a managed resource's life. */
export function resourceMethods({resources}: Provider, signal: AbortSignal): Record<string, Method> {
  const answer = (resource: Resource, stored: Stored | null, sent?: wire.WireValue, before: State | null = null) => ({
    state: wireStateSince(sent, before, stored?.state ?? null, resource.schema.block),
    private: stored?.private,
    identity: wireIdentity(resource, stored?.state),
  });

  return {
    UpgradeResourceState: unary([wire.upgradeRequest, wire.stateResponse], signal, async ({type, version = 0, raw}) => {
      const resource = await lookUp(resources, type);
      refuseNewer('schema', version, resource.schema.version);
      return {state: wireState(resource.upgrade(version, storedJson(raw)), resource.schema.block)};
    }),

    UpgradeResourceIdentity: unary([wire.upgradeRequest, wire.upgradeIdentityResponse], signal, async (request) => {
      const {identity} = await lookUp(resources, request.type);
      if (!identity) return {};
      refuseNewer('identity', request.version ?? 0, identity.version);
      const value = request.raw?.json?.length ? valueFromJson(storedJson(request.raw), identityType(identity)) : null;
      return {identity: {data: {msgpack: encodeValue(value, identityType(identity))}}};
    }),

    MoveResourceState: unary([wire.moveRequest, wire.moveResponse], signal, async (request) => {
      const {type, sourceType = '', version = 0} = request;
      const resource = await lookUp(resources, type);
      const source = await own(resources, sourceType)?.();
      if (source) refuseNewer('schema', version, source.schema.version);
      const state = await resource.move?.(sourceType, version, storedJson(request.raw));
      if (!state) throw new Problem('Cannot move this resource', `The state of ${sourceType} does not fit ${type}.`);
      return answer(resource, {state, private: request.private});
    }),

    ReadResource: unary([wire.readRequest, wire.readResponse], signal, async (request, call) => {
      const resource = await lookUp(resources, request.type);
      const state = stateOf(request.state, resource.schema.block);
      const fresh = state && (await resource.read({state, private: request.private}, call));
      return answer(resource, fresh, request.state, state);
    }),

    PlanResourceChange: unary([wire.planRequest, wire.planResponse], signal, async (request, call) => {
      const resource = await lookUp(resources, request.type);
      const {schema, legacy} = resource;
      const prior = stateOf(request.prior, schema.block);
      const config = stateOf(request.config, schema.block);
      if (!config) {
        if (prior) await resource.planDelete?.({state: prior, private: request.private}, call);
        return {state: wireState(null, schema.block), private: request.private, legacy};
      }
      const plan = await resource.plan({prior, config, private: request.private}, call);
      return {
        state: wireStateSince(request.prior, prior, plan.state, schema.block),
        private: plan.private,
        replace: plan.replace?.map(wirePath),
        identity: prior ? request.identity : undefined,
        legacy,
      };
    }),

    ApplyResourceChange: unary([wire.applyRequest, wire.applyResponse], signal, async (request, call) => {
      const resource = await lookUp(resources, request.type);
      const [prior = null, planned, config] = [request.prior, request.planned, request.config].map((value) =>
        stateOf(value, resource.schema.block),
      );
      const before = prior && {state: prior, private: request.private};
      let after: Stored | null = null;
      try {
        if (planned && config) after = await resource.apply({prior, planned, config, private: request.private}, call);
        else if (before) await resource.delete(before, call);
      } catch (error) {
        call.diagnostics.caught(error);
        after = before;
      }
      return {...answer(resource, after), legacy: resource.legacy};
    }),

    ImportResourceState: unary([wire.importRequest, wire.importResponse], signal, async (request, call) => {
      const {type, id = ''} = request;
      const resource = await lookUp(resources, type);
      if (!resource.import) throw new Problem('Cannot import', `${type} is not an object that can be imported.`);
      const identity = resource.identity && valueOf(request.identity?.data, identityType(resource.identity));
      const stored = await resource.import(!id && isState(identity) ? {identity} : {id}, call);
      return {imported: [{type, ...answer(resource, stored)}]};
    }),

    GenerateResourceConfig: unary([wire.generateConfigRequest, wire.stateResponse], signal, async (request) => {
      const resource = await lookUp(resources, request.type);
      const state = stateOf(request.state, resource.schema.block);
      return {state: wireState(state && (resource.generateConfig?.(state) ?? state), resource.schema.block)};
    }),

    async *ListResource(bytes) {
      const {type, config, withState, limit} = wire.listRequest.decode(bytes);
      const diagnostics = new Diagnostics();
      let sent = 0;
      const unsent = () => diagnostics.toWire().slice(sent);
      try {
        const resource = await lookUp(resources, type);
        if (!resource.list) throw new Problem('Cannot list', `${type} cannot be listed.`);
        const filters = stateOf(config, resource.list.schema.block) ?? {};
        let left = limit || Infinity;
        for await (const {displayName, state} of resource.list.find(filters, {
          diagnostics,
          signal,
          defer: () => false,
        })) {
          const event = wire.listEvent.encode({
            displayName,
            identity: wireIdentity(resource, state),
            state: withState ? wireState(state, resource.schema.block) : undefined,
            // Terraform stops reading at its limit, so a warning cannot wait for the end.
            diagnostics: unsent(),
          });
          sent = diagnostics.all.length;
          yield event;
          if (--left === 0) break;
        }
      } catch (error) {
        diagnostics.caught(error);
      }
      if (unsent().length) yield wire.listEvent.encode({diagnostics: unsent()});
    },
  };
}

function storedJson(raw: {json?: Uint8Array} | undefined) {
  if (raw?.json?.length) return parseJson(raw.json);
  throw new Problem(
    'State is in the format of Terraform 0.11',
    'Apply once with Terraform 0.12 or later and the provider that wrote it, then switch.',
  );
}
