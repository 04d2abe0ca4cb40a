// A provider with Bowline's schema that calls nothing and compares nothing: what is left is Terraform's own work.
import {provider} from '../../provider/main.ts';
import type {Resource} from '../../provider/terraform/provider.ts';
import {providerService} from '../../provider/terraform/service.ts';

const idle = ({schema, upgrade}: Resource): Resource => ({
  schema,
  upgrade,
  legacy: true,
  validate: () => undefined,
  read: async (stored) => stored,
  plan: async ({prior, config}) => ({state: prior ?? config}),
  apply: async ({planned}) => ({state: planned}),
  delete: async () => undefined,
});

export async function service() {
  const resources = Object.fromEntries(
    Object.entries(provider.resources).map(([type, load]) => {
      let loaded: Promise<Resource> | undefined;
      return [type, () => (loaded ??= load().then(idle))];
    }),
  );
  return providerService({...provider, resources});
}
