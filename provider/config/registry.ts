import {terraformBlock} from '../schema/terraform-block.ts';
import {validate} from '../schema/validate.ts';
import type {Catalogue, Provider, ProviderFunction, Reader} from '../terraform/provider.ts';
import {providerShape} from './provider-block.ts';
import {Fleet} from './fleet.ts';
import {actionInCluster, readerInCluster, resourceInCluster} from './cluster-argument.ts';
import {keptToItsCluster} from './same-cluster.ts';
import type {ClusterAction, ClusterReader, ClusterResource} from '../engine/session/session.ts';
import {lazy} from '../support/lazy.ts';

/** Everything that the provider offers, by type name. */
export interface Registry {
  resources: Catalogue<ClusterResource>;
  dataSources: Catalogue<ClusterReader>;
  /** Data sources that look at the fleet as a whole, or may need no cluster. */
  fleetDataSources: Catalogue<(fleet: Fleet) => Reader>;
  ephemerals: Catalogue<ClusterReader>;
  actions: Catalogue<ClusterAction>;
  functions: Catalogue<ProviderFunction>;
}

export function createProvider(registry: Registry, fleet = new Fleet()): Provider {
  const bind = <T, R>(catalogue: Catalogue<T>, wrap: (inner: T, fleet: Fleet) => R): Catalogue<R> =>
    Object.fromEntries(
      Object.entries(catalogue).map(([type, load]) => [type, lazy(async () => wrap(await load(), fleet))]),
    );

  return {
    block: terraformBlock(providerShape, 'Manages objects in one Kubernetes cluster, or in a fleet of them.'),
    validate: (config, diagnostics) => validate(providerShape, config, diagnostics),
    configure: (config) => fleet.configure(config),
    resources: bind(registry.resources, (inner) => resourceInCluster(keptToItsCluster(inner, fleet), fleet)),
    dataSources: {
      ...bind(registry.dataSources, readerInCluster),
      ...bind(registry.fleetDataSources, (create) => create(fleet)),
    },
    ephemerals: bind(registry.ephemerals, readerInCluster),
    actions: bind(registry.actions, actionInCluster),
    functions: bind(registry.functions, (inner) => inner),
  };
}
