// The lifecycle of a credential that the cluster issues once, and that lives in state alone from then on.
import type {ClusterResource, Session} from '../../provider/engine/session/session.ts';
import {declaredReplacements, planState} from '../../provider/engine/typed/plan/plan.ts';
import {decodePrivateState, encodePrivateState} from '../../provider/engine/typed/private-state.ts';
import {declared} from '../../provider/schema/declared.ts';
import {blockAt, within, type JsonObject, type Kind, type State} from '../../provider/schema/index.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';

/** No object stays behind that could be finalized or owned. */
export const transient = within({finalizers: undefined, ownerReferences: undefined});

/** Gets the expanded plan, and returns it with what the cluster added. */
type Issue = (model: JsonObject, planned: State, session: Session) => Promise<{id: string; model: JsonObject}>;

export function issuedOnce(kind: Kind, issue: Issue): ClusterResource {
  const validated = declared(kind.doc, kind.shape);
  return {
    ...validated,
    legacy: true,
    inStateOnly: true,
    upgrade: (_version, json) => blockFromJson(json, validated.schema.block),
    read: async (stored) => stored,
    delete: async () => undefined,

    async plan({prior, config, private: bytes}, session) {
      const input = {config, prior, privateState: decodePrivateState(bytes) ?? {}, report: session.diagnostics};
      const plan = planState(kind, input);
      // No object is written by an update, so its metadata stays.
      const {resource_version, generation} = blockAt(prior, 'metadata') ?? {};
      if (prior && plan.state !== prior)
        plan.state.metadata = [{...blockAt(plan.state, 'metadata'), resource_version, generation}];
      return {
        state: plan.state,
        replace: declaredReplacements(kind.shape, plan),
        private: encodePrivateState(plan.privateState),
      };
    },

    async apply({prior, planned, private: bytes}, session) {
      const privateState = encodePrivateState({configured: decodePrivateState(bytes)?.configuring ?? []});
      if (prior) return {state: planned, private: privateState};
      const {id, model} = await issue(kind.expand(planned), planned, session);
      return {state: {...kind.flatten(model, {state: planned, planned: true}), id}, private: privateState};
    },
  };
}
