// The provider that `--as` has Bowline stand in for.
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import type {Installed} from './places.ts';
import {requireSchemaFor, standInAt, type StandIn} from './stand-in.ts';

/** A source without a host means the first to Terraform and the second to OpenTofu. */
const DEFAULT_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];

const ALIAS = /^(?:([a-z0-9][a-z0-9.-]*)\/)?([a-z0-9][a-z0-9-]*)\/(kubernetes|helm)(?:@v?(\d+\.\d+\.\d+))?$/;

export interface Alias {
  source: string;
  addresses: string[];
  version?: string;
}

export function parseAlias(text: string): Alias {
  const [, host, namespace, type, version] = ALIAS.exec(text.toLowerCase()) ?? [];
  if (!namespace)
    throw new Error(
      `--as takes a source and version such as hashicorp/kubernetes@3.1.99 or hashicorp/helm@3.1.99, not "${text}".`,
    );
  const name = `${namespace}/${type}`;
  return {
    source: host ? `${host}/${name}` : name,
    addresses: (host ? [host] : DEFAULT_HOSTS).map((registry) => `${registry}/${name}`),
    version,
  };
}

/** The addresses and the version under which to install. */
export function targetOf(as: string | undefined): {alias?: Alias; addresses: string[]} & StandIn {
  if (as === undefined) return {addresses: [ADDRESS], ...standInAt(ADDRESS, VERSION)};
  const alias = parseAlias(as);
  if (!alias.version) throw new Error(`--as needs a version that your modules accept, such as ${as}@3.1.99.`);
  const standIn = standInAt(alias.source, alias.version);
  requireSchemaFor(standIn);
  return {alias, addresses: alias.addresses, ...standIn};
}

/** Picks the packages that `uninstall --as` means: all of them without it. */
export function isNamedBy(as: string | undefined): (installed: Installed) => boolean {
  const alias = as === undefined ? undefined : parseAlias(as);
  return ({address, version}) =>
    !alias || (alias.addresses.includes(address) && version === (alias.version ?? version));
}
