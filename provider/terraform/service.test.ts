// What no released CLI can be made to ask: deferral, and a call that throws.
import test from 'ava';
import {provider} from '../main.ts';
import {wireState} from './calls.ts';
import * as wire from './messages.ts';
import {providerService} from './service.ts';
import {UNKNOWN} from './value.ts';

const type = 'kubernetes_config_map_v1';
const {block} = (await provider.resources[type]()).schema;
const state = wireState({id: 'default/web', metadata: [{name: 'web', namespace: 'default'}]}, block);

const broken = async () => ({
  ...(await provider.resources[type]()),
  read: () => Promise.reject(new TypeError('a bug')),
});
const service = providerService({...provider, resources: {...provider.resources, broken}});
await service.ConfigureProvider(wire.configureRequest.encode({config: wireState({host: UNKNOWN}, provider.block)}));

const read = async (request) => wire.readResponse.decode(await service.ReadResource(wire.readRequest.encode(request)));

test('with unknown settings, a read and a plan are deferred where the CLI allows it', async (t) => {
  const client = {deferralAllowed: true};
  t.like(await read({type, state, client}), {deferred: {reason: 2}, diagnostics: undefined});
  const planned = await service.PlanResourceChange(wire.planRequest.encode({type, config: state, client}));
  t.like(wire.planResponse.decode(planned), {deferred: {reason: 2}, diagnostics: undefined});
});

test('an exception fails its own call and no other', async (t) => {
  const [failed, kept] = await Promise.all([read({type: 'broken', state}), read({type, state})]);
  t.like(failed.diagnostics[0], {severity: 1, summary: 'Unexpected error in the provider'});
  t.deepEqual([...kept.state.msgpack], [...state.msgpack]);
});
