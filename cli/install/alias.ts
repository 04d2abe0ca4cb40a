// The provider that `--as` has Bowline stand in for.
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import type {Installed} from './places.ts';

/** A source without a host means the first to Terraform and the second to OpenTofu. */
const DEFAULT_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];

const ALIAS = /^(?:([a-z0-9][a-z0-9.-]*)\/)?([a-z0-9][a-z0-9-]*)\/kubernetes(?:@v?(\d+\.\d+\.\d+))?$/;

export interface Alias {
  source: string;
  addresses: string[];
  version?: string;
}

export function parseAlias(text: string): Alias {
  const [, host, namespace, version] = ALIAS.exec(text.toLowerCase()) ?? [];
  if (!namespace)
    throw new Error(`--as takes a source and version such as hashicorp/kubernetes@3.1.99, not "${text}".`);
  const name = `${namespace}/kubernetes`;
  return {
    source: host ? `${host}/${name}` : name,
    addresses: (host ? [host] : DEFAULT_HOSTS).map((registry) => `${registry}/${name}`),
    version,
  };
}

/** The addresses and the version under which to install. */
export function targetOf(as: string | undefined): {alias?: Alias; addresses: string[]; version: string} {
  if (as === undefined) return {addresses: [ADDRESS], version: VERSION};
  const alias = parseAlias(as);
  if (!alias.version) throw new Error(`--as needs a version that your modules accept, such as ${as}@3.1.99.`);
  return {alias, addresses: alias.addresses, version: alias.version};
}

/** Picks the packages that `uninstall --as` means: all of them without it. */
export function isNamedBy(as: string | undefined): (installed: Installed) => boolean {
  const alias = as === undefined ? undefined : parseAlias(as);
  return ({address, version}) =>
    !alias || (alias.addresses.includes(address) && version === (alias.version ?? version));
}
