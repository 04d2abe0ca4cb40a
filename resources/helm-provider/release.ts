// helm_release: kubernetes_helm_release under hashicorp/helm's schema. It only converts what goes in and comes out.
import {ConnectionProblem} from '../../provider/engine/session/failures.ts';
import {textAt, valueAt} from '../../provider/schema/state.ts';
import {objectOf, type Json} from '../../provider/support/json.ts';
import type {Call, Change, Plan, Resource, Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {sameValue, UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {withDefaults} from '../helm/arguments.ts';
import {unread} from '../helm/move.ts';
import {withoutChanges} from '../sets/objects.ts';
import {fromBlocks, toBlocks, type Major} from './layout.ts';
import {withMaskedValues, withNewTextsUnknown, withoutFreeText, withStoredTexts} from './metadata.ts';
import {RELEASE_SCHEMAS} from './release-schema.ts';
import {isRange, plainly, respelled, withoutIdleChanges} from './spelling.ts';

const same = (state: State) => state;

/** The state of any 2.x or 3.x, or Bowline's own under either, in the layout of 3.x. */
function opened(version: number, json: Json): State {
  const stored = blockFromJson(json, RELEASE_SCHEMAS[version < 2 ? 2 : 3].block);
  const state = {...(version < 2 ? fromBlocks(stored) : stored), manifest: null, resources: null};
  return objectOf(json).tracking ? withoutChanges(withDefaults(state)) : unread(state);
}

/** hashicorp/helm stores the version that a range came to. */
const withVersion = (state: State): State =>
  isRange(state.version) ? {...state, version: valueAt(state, 'metadata', 'version')} : state;

/** A new release may be meant for a cluster, or a kubeconfig, that the same apply makes. */
async function planCreate(release: Resource, change: Change, call: Call): Promise<Plan> {
  try {
    return await release.plan(change, call);
  } catch (error) {
    if (!(error instanceof ConnectionProblem)) throw error;
    call.diagnostics.warn('The release was planned without its cluster', error.detail);
    return release.plan({...change, config: {...change.config, cluster: UNKNOWN}}, call);
  }
}

/** Undefined if nothing changes. */
async function planUpdate(release: Resource, stored: State, change: Change, call: Call): Promise<Plan | undefined> {
  const {config} = change;
  const from = async (prior: State) => {
    const plan = await release.plan({...change, prior}, call);
    return sameValue(plan.state, prior) ? undefined : plan;
  };
  const prior = withoutIdleChanges(stored, config);
  const plan = await from(prior);
  const isResolvedAlike = isRange(config.version) && textAt(plan?.state, 'metadata', 'version') === prior.version;
  return isResolvedAlike ? from({...prior, version: config.version}) : plan;
}

export function asHelmRelease(release: Resource, major: Major): Resource {
  const [toNew, toOld] = major === 2 ? [fromBlocks, toBlocks] : [same, same];
  const inward = (state: State) => plainly(toNew(state));
  const storedInward = (state: State) => withoutFreeText(withDefaults(inward(state)));
  const given = (stored: Stored): Stored => ({...stored, state: storedInward(stored.state)});
  /** `sources` are the states that this one was made from. */
  const outward = (state: State, sources: State[], earlier: State | null) =>
    respelled(withVersion(withMaskedValues(state, earlier)), sources);
  const {import: importer, generateConfig} = release;

  return {
    schema: RELEASE_SCHEMAS[major],
    identity: major === 3 ? release.identity : undefined,
    // The state of hashicorp/helm spells some arguments otherwise than the configuration, and a plan keeps that.
    legacy: true,
    validate: (config, diagnostics) => release.validate(inward(config), diagnostics),
    upgrade: (version, json) => toOld(opened(version, json)),

    async read(stored, call) {
      const [before, fresh] = [toNew(stored.state), await release.read(given(stored), call)];
      return fresh && {...fresh, state: toOld(withStoredTexts(outward(fresh.state, [before], before), before))};
    },

    async plan({prior, config, private: bytes}, call) {
      const [before, change] = [prior && toNew(prior), {prior: null, config: inward(config), private: bytes}];
      const plan = await (prior
        ? planUpdate(release, storedInward(prior), change, call)
        : planCreate(release, change, call));
      if (!plan) return {state: prior ?? config, private: bytes};
      return {...plan, state: toOld(withNewTextsUnknown(outward(plan.state, [toNew(config)], before), before))};
    },

    async apply({prior, planned, config, private: bytes}, call) {
      const change = {prior: prior && storedInward(prior), planned: storedInward(planned), config: inward(config)};
      const applied = await release.apply({...change, private: bytes}, call);
      const before = prior && toNew(prior);
      return {...applied, state: toOld(outward(applied.state, [toNew(planned), ...(before ? [before] : [])], before))};
    },

    planDelete: async (stored, call) => release.planDelete?.(given(stored), call),
    delete: (stored, call) => release.delete(given(stored), call),

    import:
      importer &&
      (async (from, call) => {
        const imported = await importer(from, call);
        return {...imported, state: toOld(withMaskedValues(imported.state, null))};
      }),
    generateConfig: generateConfig && ((state) => toOld(generateConfig(toNew(state)))),
  };
}
