// The provider that the plugin is when it is installed as hashicorp/helm.
import {Fleet} from '../../provider/config/fleet.ts';
import {createProvider, type Registry} from '../../provider/config/registry.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {lookUp} from '../../provider/terraform/calls.ts';
import {lazy} from '../../provider/support/lazy.ts';
import type {Provider} from '../../provider/terraform/provider.ts';
import type {Major} from './layout.ts';
import {ownConfig, providerBlock, settingsOf, warnOfIdleArguments} from './provider-block.ts';

export function createHelmProvider(registry: Registry, major: Major): Provider {
  const fleet = new Fleet();
  const own = createProvider(registry, fleet);
  return {
    block: providerBlock(major),
    validate(config, diagnostics) {
      // The paths are those of the other block.
      own.validate(ownConfig(config, major), new Diagnostics((it) => diagnostics.add({...it, path: undefined})));
    },
    configure(config, diagnostics) {
      fleet.configure(ownConfig(config, major), settingsOf(config, process.env));
      warnOfIdleArguments(config, diagnostics);
    },
    resources: {
      helm_release: lazy(async () =>
        (await import('./release.ts')).asHelmRelease(await lookUp(own.resources, 'kubernetes_helm_release'), major),
      ),
    },
    dataSources: {
      helm_template: lazy(async () =>
        (await import('./template.ts')).asHelmTemplate(
          await lookUp(own.dataSources, 'kubernetes_helm_template'),
          major,
        ),
      ),
    },
    ephemerals: {},
    actions: {},
    functions: {},
  };
}
