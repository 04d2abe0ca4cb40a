// A provider whose ConfigMap calls no cluster, and whose apply returns other than it planned.
import {provider} from '../../provider/main.ts';
import {blockAt} from '../../provider/schema/state.ts';
import type {Resource} from '../../provider/terraform/provider.ts';
import {providerService} from '../../provider/terraform/service.ts';

const inconsistent = ({schema, upgrade}: Resource): Resource => ({
  schema,
  upgrade,
  legacy: true,
  validate: () => undefined,
  read: async (stored) => stored,
  plan: async ({config}) => ({state: config}),
  apply: async ({planned}) => ({
    state: {
      ...planned,
      data: {mode: 'unplanned'},
      immutable: true,
      metadata: [{...blockAt(planned, 'metadata'), resource_version: '2'}],
    },
  }),
  delete: async () => undefined,
});

export async function service() {
  const resources = Object.fromEntries(
    Object.entries(provider.resources).map(([type, load]) => [type, () => load().then(inconsistent)]),
  );
  return providerService({...provider, resources});
}
