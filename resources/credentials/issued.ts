// The lifecycle of a credential that the cluster issues once, and that lives in state alone from then on.
import {recall, remember} from '../../provider/engine/typed/private-state.ts';
import {plan} from '../../provider/engine/typed/plan/plan.ts';
import type {ClusterResource, Session} from '../../provider/engine/common/session.ts';
import {declared} from '../../provider/schema/declared.ts';
import {expand, flatten, within, type JsonObject, type Kind, type State} from '../../provider/schema/index.ts';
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
    upgrade: (_version, json) => blockFromJson(json, validated.schema.block),
    read: async (stored) => stored,
    delete: async () => undefined,

    async plan({prior, config, private: bytes}, session) {
      const {state, replace, memory} = plan(kind, config, prior, recall(bytes) ?? {}, session.diagnostics);
      return {state, replace, private: remember(memory)};
    },

    async apply({prior, planned, private: bytes}, session) {
      const memory = remember({configured: recall(bytes)?.configuring ?? []});
      if (prior) return {state: planned, private: memory};
      const json = expand(kind.shape, planned);
      const {id, model} = await issue(json, planned, session);
      return {state: {...flatten(kind.shape, model, {state: planned, json, planned: true}), id}, private: memory};
    },
  };
}
